program_settings = {'install': installs_everything, 'build_by_default': installs_everything}

if is_windows
  manifest = import('windows').compile_resources(
    'common/windows.rc',
    depend_files: 'common/windows.manifest',
    include_directories: include_directories('common'),
  )
  # Only libmpy's own libraries are DLLs, and the stack is as large as on Linux.
  program_settings += {'sources': manifest, 'link_args': ['-static', '-Wl,--stack,8388608']}
endif

if is_wasm
  # For Node, with its files. The package in javascript/ is linked in another way.
  program_settings += {
    'link_args': [
      '-O1',
      '-sNODERAWFS',
      '-sEXIT_RUNTIME',
      '-sALLOW_MEMORY_GROWTH',
      '-sSTACK_SIZE=4MB',
      '-sEXPORTED_FUNCTIONS=_main,_emscripten_stack_get_current',
      '--pre-js=' + meson.project_source_root() / 'tools/wasm/environment.js',
    ],
  }
endif

example_support = static_library(
  'example_support',
  files('common/command_line.c', 'common/paths.c', 'common/process.c', 'common/support.c'),
  is_windows ? 'common/windows.c' : 'common/posix.c',
  c_args: '-D_GNU_SOURCE',
  dependencies: libmpy_dep,
  build_by_default: false,
)

# mpyc carries this source as a C string, and runs it when it is given a manifest.
manifest_functions = import('fs').read('mpyc/manifest_functions.py')
foreach escape : [['\\', '\\\\'], ['"', '\\"'], ['\r', ''], ['\n', '\\n']]
  manifest_functions = manifest_functions.replace(escape[0], escape[1])
endforeach
configure_file(
  output: 'manifest_functions.h',
  configuration: {'MANIFEST_FUNCTIONS': '"' + manifest_functions + '"'},
)

mpyc = executable(
  'mpyc',
  files(
    'mpyc/image.c',
    'mpyc/imports.c',
    'mpyc/main.c',
    'mpyc/module_set.c',
    'mpyc/options.c',
    'mpyc/plan.c',
    'mpyc/run.c',
    'mpyc/safety.c',
    'mpyc/text.c',
  ),
  has_vm ? files('mpyc/library_modules.c', 'mpyc/manifest.c') : files('mpyc/without_vm.c'),
  dependencies: [libmpy_dep, is_wasm ? [] : dependency('threads')],
  link_with: example_support,
  kwargs: program_settings,
)

mpydump = executable(
  'mpydump',
  files('mpydump/image.c', 'mpydump/main.c', 'mpydump/module.c', 'mpydump/options.c'),
  dependencies: libmpy_dep,
  link_with: example_support,
  kwargs: program_settings,
)

mpyld = executable(
  'mpyld',
  files('mpyld/inputs.c', 'mpyld/main.c', 'mpyld/options.c'),
  dependencies: libmpy_dep,
  link_with: example_support,
  kwargs: program_settings,
)

meson.override_find_program('mpyc', mpyc)
if installs_everything
  install_man('../doc/mpyc.1', '../doc/mpydump.1', '../doc/mpyld.1')
endif

if not has_vm
  subdir_done()
endif

adapter_python = custom_target(
  output: 'adapter_python.c',
  command: [
    python,
    files('mpyrun/dap/embed.py'),
    '@OUTPUT@',
    '--adapter_files',
    files(
      'mpyrun/dap/breakpoints.py',
      'mpyrun/dap/launch.py',
      'mpyrun/dap/output.py',
      'mpyrun/dap/session.py',
      'mpyrun/dap/wire.py',
    ),
    # These run in this order.
    '--inspector_files',
    files('mpyrun/dap/values.py', 'mpyrun/dap/variables.py', 'mpyrun/dap/inspector.py'),
  ],
)

libedit = dependency('libedit', required: get_option('libedit'))
mpyrun = executable(
  'mpyrun',
  files(
    'mpyrun/console.c',
    libedit.found() ? 'mpyrun/editor_libedit.c' : 'mpyrun/editor_none.c',
    'mpyrun/help.c',
    'mpyrun/main.c',
    'mpyrun/mounts.c',
    'mpyrun/names.c',
    'mpyrun/options.c',
    'mpyrun/prompt.c',
    'mpyrun/dap/adapter.c',
    'mpyrun/dap/host.c',
    'mpyrun/dap/inspector.c',
    'mpyrun/observe/coverage.c',
    'mpyrun/observe/observers.c',
    'mpyrun/observe/profile.c',
    'mpyrun/observe/sources.c',
    'mpyrun/observe/system.c',
    'mpyrun/observe/table.c',
  ),
  adapter_python,
  dependencies: [
    libmpy_dep,
    # The prompt loads libedit itself.
    libedit.partial_dependency(compile_args: true, includes: true),
    cc.find_library('dl', required: false),
  ],
  link_with: example_support,
  kwargs: program_settings,
)

if installs_everything
  install_man('../doc/mpyrun.1')
endif

if is_wasm
  subdir('javascript')
  subdir_done()
endif

# The short examples. tests/examples holds what each prints.
short_examples = [
  'build',
  'call',
  'compile',
  'extend',
  'gc',
  'hello',
  'module',
  'qstr',
  'sandbox',
  'service',
  'slices',
]

example_programs = {}
foreach name : short_examples
  example_programs += {
    name: executable(name, name + '.c', dependencies: libmpy_dep, build_by_default: false),
  }
endforeach

if not meson.is_cross_build()
  frozen_example = custom_target(
    input: ['frozen/greeting.py', 'frozen/greeting.txt'],
    output: 'frozen.c',
    command: [mpyc, '-q', '--for-libmpy', '-s', '', '--c-array=frozen', '-o', '@OUTPUT@', '@INPUT@'],
  )
  example_programs += {
    'freeze': executable(
      'freeze',
      ['freeze.c', frozen_example],
      dependencies: libmpy_dep,
      build_by_default: false,
    ),
  }
endif

if not meson.is_subproject() and add_languages('cpp', required: false, native: false)
  foreach name : ['game', 'threads']
    example_programs += {
      name: executable(
        name,
        name + '.cpp',
        dependencies: [libmpy_dep, dependency('threads')],
        override_options: ['cpp_std=c++17'],
        build_by_default: false,
      ),
    }
  endforeach
endif
