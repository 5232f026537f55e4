project(
  'libmpy',
  'c',
  version: '1.1.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=release'],
)

cc = meson.get_compiler('c')
is_windows = host_machine.system() == 'windows'
is_wasm = host_machine.system() == 'emscripten'
python = find_program('python3')

# A parent project installs only what its programs need in order to run.
installs_everything = not meson.is_subproject()

# Whoever names an engine also supplies its instrumentation, in CFLAGS.
if get_option('fuzzers')
  add_languages('cpp', native: false)
  engine_query = run_command(python, '-c', 'import os; print(os.getenv("LIB_FUZZING_ENGINE", ""))', check: true)
  fuzzing_engine = engine_query.stdout().split()
  has_own_engine = fuzzing_engine != []
  if not has_own_engine
    fuzzing_engine = ['-fsanitize=fuzzer']
    # Tracing comparisons takes half of the time, and nearly all of them only test the tag of a value.
    add_project_arguments('-fsanitize=fuzzer-no-link', '-fno-sanitize-coverage=trace-cmp', language: 'c')
    add_project_link_arguments('-fsanitize=fuzzer-no-link', language: 'c')
  endif
endif

if is_wasm
  # longjmp() as an exception of WebAssembly's own. The default goes through JavaScript.
  add_project_arguments('-sSUPPORT_LONGJMP=wasm', language: 'c')
  add_project_link_arguments('-sSUPPORT_LONGJMP=wasm', language: 'c')
endif

subdir('include')
subdir('lib')
subdir('examples')

if not has_vm or is_wasm
  subdir_done()
endif

wants_tests = get_option('tests').disable_auto_if(meson.is_subproject())
if meson.is_cross_build() and wants_tests.enabled()
  cmocka = declare_dependency(include_directories: 'tests/unit/portable')
else
  cmocka = dependency('cmocka', required: wants_tests)
endif
if cmocka.found()
  subdir('tests')
endif
subdir('fuzz')
