# Compiles ../python/ with a compiler for the build machine, and makes constant data of the result.
if meson.is_cross_build()
  frozen_compiler = executable(
    'compile',
    ['compile.c', compiler_sources, compact_sources],
    c_args: ['-D_GNU_SOURCE', '-ffp-contract=off'],
    dependencies: [
      dependency('gmp', native: true),
      dependency('libxxhash', native: true),
      meson.get_compiler('c', native: true).find_library('m', required: false),
    ],
    include_directories: [public_include, private_include],
    override_options: ['b_sanitize=none', 'b_coverage=false'],
    native: true,
  )
else
  frozen_compiler = executable(
    'compile',
    'compile.c',
    link_with: [compiler, compact],
    include_directories: public_include,
  )
endif

sources += custom_target(
  output: 'frozen_modules.c',
  depfile: 'frozen_modules.d',
  command: [
    python,
    files('freeze.py'),
    frozen_compiler,
    meson.project_source_root() / 'lib/stdlib/python',
    '@OUTPUT@',
    '@DEPFILE@',
  ],
)
