# Suites: "slow" and "packaging" add nothing under a sanitizer, and "threads" is for that of threads.
test_settings = {
  'override_options': ['werror=false'],
  'c_args': ['-Wno-unused-parameter'],
}

runs_x64_code = host_machine.cpu_family() == 'x86_64' and host_machine.system() == 'linux'

subdir('unit')

test(
  'native-identity',
  python,
  args: ['-B', files('reference/native_identity.py'), mpyc],
  suite: 'reference',
  timeout: 600,
)

test(
  'builtin-calls',
  python,
  args: ['-B', files('reference/builtin_calls.py'), mpyrun],
  protocol: 'tap',
  suite: 'reference',
  timeout: 600,
)

foreach name, program : meson.is_cross_build() ? {} : example_programs
  test(
    'example-' + name,
    python,
    args: [files('expect.py', 'examples' / name + '.exp'), program],
    suite: name == 'threads' ? 'threads' : 'examples',
  )
endforeach

test(
  'example-thermostat',
  python,
  args: [
    files('expect.py', 'examples/thermostat.exp'),
    mpyrun,
    '-X',
    'board',
    files('../examples/thermostat.py'),
  ],
  suite: 'examples',
)

# Files that the mpyc of release 1.0 wrote. Never compile them again.
old_files = ['language', 'language.stripped']
if runs_x64_code
  old_files += ['language.x64', 'machine_code.x64']
endif
foreach name : old_files
  expected = 'release-1.0' / name.split('.')[0] + '.exp'
  test(
    'release-1.0-' + name,
    python,
    args: [files('expect.py', expected), mpyrun, files('release-1.0' / name + '.mpy')],
    suite: 'programs',
  )
endforeach

test(
  'python/test_mpydump.py',
  python,
  args: files('python/test_mpydump.py'),
  env: {'MPYDUMP': mpydump.full_path()},
  depends: mpydump,
  suite: 'programs',
  timeout: 300,
)

test(
  'python/test_mpyld.py',
  python,
  args: files('python/test_mpyld.py'),
  env: {'MPYLD': mpyld.full_path()},
  depends: mpyld,
  suite: 'programs',
)

test(
  'python/test_projects.py',
  python,
  args: files('python/test_projects.py'),
  env: {'MPYC': mpyc.full_path(), 'MPYDUMP': mpydump.full_path()},
  depends: [mpyc, mpydump],
  suite: 'programs',
  timeout: 300,
)

if runs_x64_code
  test(
    'python/test_c_modules.py',
    python,
    args: files('python/test_c_modules.py'),
    env: {
      'MPYC': mpyc.full_path(),
      'MPYDUMP': mpydump.full_path(),
      'MPYLD': mpyld.full_path(),
      'MPYRUN': mpyrun.full_path(),
    },
    depends: [mpyc, mpydump, mpyld, mpyrun],
    suite: 'programs',
    timeout: 600,
  )
endif

test(
  'options-in-the-manual',
  python,
  args: [files('../tools/options'), 'check', mpyc, mpydump, mpyld, mpyrun],
  suite: 'programs',
)

foreach script, suite : {
  'python/test_mpyc.py': 'programs',
  'reference/test_assembler.py': 'reference',
  'reference/test_compiler.py': 'reference',
  'reference/test_shipping.py': 'reference',
  'reference/test_older_firmware.py': 'reference',
}
  test(
    script,
    python,
    args: files(script),
    env: {'MPYC': mpyc.full_path(), 'PYTHONDONTWRITEBYTECODE': '1'},
    depends: mpyc,
    suite: suite,
    timeout: 600,
  )
endforeach

if not meson.is_cross_build()
  subdir('bench')
endif

missing_modules = runs_x64_code ? [] : ['x64']
foreach name, library : {'deflate': zlib, 'hashlib': libmd, 're': pcre2}
  missing_modules += library.found() ? [] : name
endforeach
if get_option('frozen').disabled()
  # A folder without an __init__.py only extends a module that is written in C.
  frozen_names = run_command(
    python,
    '-c',
    'import pathlib, sys; top = pathlib.Path(sys.argv[1]); '
    + 'print(*[p.stem for p in top.glob("*.py")], *[p.parent.name for p in top.glob("*/__init__.py")])',
    meson.project_source_root() / 'lib/stdlib/python',
    check: true,
  )
  missing_modules += frozen_names.stdout().split()
else
  test(
    'cpython',
    python,
    args: ['-B', files('cpython/run.py'), mpyrun, '--ci', '-j2'],
    suite: 'slow',
    timeout: 3600,
  )
endif

# The set and the way, as run_programs.py takes them, and the suite.
foreach run : [
  ['programs', 'source', 'programs'],
  ['programs', 'mpy', 'programs'],
  ['programs', 'gcstress', 'programs'],
  ['programs', 'gccheck', 'programs'],
  ['programs', 'reference', 'reference'],
  ['properties', 'source', 'programs'],
  ['ordinary', 'source', 'stress'],
  ['excessive', 'source', 'stress'],
  ['bench', 'source', 'programs'],
  ['properties', 'native', 'programs'],
  ['bench', 'to-micropython', 'slow'],
  ['bench', 'from-mpy-cross', 'slow'],
]
  test(
    run[0] + '-' + run[1],
    python,
    args: [files('run_programs.py'), mpyrun, mpyc, run[0], run[1], '--without', missing_modules],
    protocol: 'tap',
    suite: run[2],
    timeout: 600,
  )
endforeach

on_small_thread = executable(
  'on_small_thread',
  'stress/on_small_thread.c',
  include_directories: include_directories('../examples/common'),
  dependencies: [libmpy_dep, dependency('threads')],
  link_with: example_support,
  kwargs: test_settings,
)
foreach name : ['ordinary', 'excessive']
  test(
    name + '-small-thread',
    python,
    args: [files('run_programs.py'), on_small_thread, mpyc, name],
    protocol: 'tap',
    suite: 'slow',
    timeout: 600,
  )
endforeach

script_environment = environment({
  'LIBMPY_LIBRARY': libmpy.get_shared_lib().full_path(),
  'LIBMPY_STATIC_LIBRARY': libmpy.get_static_lib().full_path(),
  'HAS_LIBEDIT': libedit.found() ? '1' : '',
  'HAS_SIZE_BUDGET': (
    get_option('buildtype') == 'release' and get_option('b_sanitize') == 'none'
    and cc.get_id() == 'gcc' and host_machine.cpu_family() == 'x86_64'
  ) ? '1' : '',
  'MPYC': mpyc.full_path(),
  'MPYRUN': mpyrun.full_path(),
  'PYTHONPATH': meson.project_source_root() / 'examples/python',
})
foreach script, suite : {
  'dap/run.py': 'programs',
  'packaging/test_abi_check.py': 'packaging',
  'packaging/test_consumers.py': 'packaging',
  'packaging/test_layers.py': 'packaging',
  'packaging/test_library.py': 'packaging',
  'packaging/test_release.py': 'packaging',
  'python/test_mpyrun.py': 'programs',
  'python/test_package.py': 'packaging',
  'python/test_package_debug.py': 'packaging',
  'python/test_package_system.py': 'packaging',
  'python/test_package_tasks.py': 'packaging',
  'python/test_package_values.py': 'packaging',
  'python/test_prompt.py': 'programs',
  'python/test_reports.py': 'programs',
}
  test(
    script,
    python,
    args: files(script),
    env: script_environment,
    depends: [libmpy.get_shared_lib(), libmpy.get_static_lib(), mpyc, mpyrun],
    suite: suite,
    timeout: 1800,
  )
endforeach
