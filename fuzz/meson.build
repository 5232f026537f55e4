# Each harness, and the folders of corpus/ that seed it.
harnesses = {
  'compile': ['source'],
  'read': ['mpy'],
  'disassemble': ['mpy', 'source'],
  'run_source': ['source'],
  'run_module': ['mpy', 'source'],
  'parsers': ['parsers'],
  'qstr_calls': ['calls'],
  'gc_calls': ['calls'],
  'vm_calls': ['calls'],
}
take_mpy_files = ['read', 'disassemble', 'run_module']

harness_support = static_library(
  'harness_support',
  ['harness.c', 'sandbox.c'],
  include_directories: public_include,
  build_by_default: false,
)

foreach name, corpora : harnesses
  if get_option('fuzzers')
    executable(
      'fuzz_' + name,
      [name + '.c'] + (name in take_mpy_files ? ['mutator.c'] : []),
      c_args: '-D_GNU_SOURCE',
      include_directories: public_include,
      link_with: [harness_support, libmpy.get_static_lib()],
      link_args: fuzzing_engine,
      link_language: 'cpp',
    )
  endif

  if cmocka.found()
    replay = executable(
      'replay_' + name,
      [name + '.c', 'replay.c'],
      include_directories: include_directories('../examples/common'),
      dependencies: libmpy_dep,
      link_with: [harness_support, example_support],
      build_by_default: false,
    )
    folders = []
    foreach corpus : corpora
      folders += meson.current_source_dir() / 'corpus' / corpus
    endforeach
    test('replay-' + name, replay, args: folders, suite: 'fuzz', timeout: 300)
  endif
endforeach
