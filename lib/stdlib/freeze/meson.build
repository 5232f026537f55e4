# Compiles ../python/ with a compiler for the build machine, and makes constant data of the result.
if meson.is_cross_build()
  # This config.h is found before the host's. The build machine need not have GMP.
  build_config = configuration_data()
  build_config.merge_from(config)
  foreach feature : ['ASSERTIONS', 'HAVE_GMP', 'HAVE_ZLIB', 'HAVE_PCRE2', 'HAVE_LIBMD']
    build_config.set10('MPY__' + feature, false)
  endforeach
  configure_file(output: 'config.h', configuration: build_config)

  frozen_compiler = executable(
    'compile',
    ['compile.c', portable_compiler_sources, build_machine_stack_source],
    c_args: ['-D_GNU_SOURCE', exact_float_args, x87_args.get(build_machine.cpu_family(), [])],
    dependencies: build_cc.find_library('m', required: false),
    include_directories: [public_include, private_include],
    override_options: ['b_sanitize=none', 'b_coverage=false', 'optimization=0', 'debug=false'],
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
    zlib.found() ? ['--deflate'] : [],
  ],
)
