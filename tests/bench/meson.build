# The helpers of run.py.
executable('measure', 'measure.c', kwargs: test_settings)
executable('pauses', 'pauses.c', dependencies: libmpy_dep, kwargs: test_settings)

lua = dependency('lua5.4', required: false)
if lua.found()
  executable('embedding', 'embedding.c', dependencies: [libmpy_dep, lua], kwargs: test_settings)
endif

step_audit = executable(
  'step_audit',
  'steps/meter.c',
  c_args: ['-Wno-unused-parameter', '-DAUDIT_FOLDER="@0@"'.format(meson.current_source_dir() / 'steps')],
  link_args: ['-Wl,--wrap=mpy__refuel', '-Wl,--wrap=mpy__gc_collect'],
  link_with: libmpy.get_static_lib(),
  include_directories: [public_include, private_include, include_directories('../../lib/qstr')],
  build_by_default: false,
)
