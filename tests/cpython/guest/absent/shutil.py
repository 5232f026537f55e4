"""What the fixtures of tests use of shutil."""

import os


def rmtree(path, ignore_errors=False):
    for name in os.listdir(path):
        entry = f"{path}/{name}"
        try:
            os.unlink(entry)
        except OSError:
            rmtree(entry)
    os.rmdir(path)
