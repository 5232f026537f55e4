# This comes last, because it reads the sources that the chosen features put into the library.
qstr_names = custom_target(
  input: sources + cold_sources + files('../runtime/exception/types.h'),
  output: 'qstr_names.txt',
  command: [python, files('collect.py'), '@OUTPUT@', '@INPUT@'],
)

qstr_generator = executable(
  'generate',
  ['generate.c', '../base/hash.c'],
  dependencies: xxhash,
  include_directories: [public_include, private_include],
  override_options: ['b_sanitize=none', 'b_coverage=false'],
  native: true,
)

sources += files('pool.c')
static_qstrs = custom_target(
  input: qstr_names,
  output: ['static_qstrs.h', 'static_qstrs.c'],
  command: [qstr_generator, '@INPUT@', '@OUTPUT@'],
)
sources += static_qstrs
