"""Stands in for test.support.script_helper, all of which starts CPython's executable."""

from . import skipping

assert_python_ok = assert_python_failure = skipping("it needs another process")
spawn_python = kill_python = run_python_until_end = assert_python_ok
