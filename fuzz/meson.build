# Each harness, and the folders of corpus/ that seed it.
harnesses = {
  'compile': ['source'],
  'read': ['mpy'],
  'disassemble': ['mpy', 'source'],
  'image': ['images'],
  'mount_image': ['images'],
  'edit': ['mpy', 'source'],
  'builder_calls': ['calls'],
  'link': ['objects'],
  'run_source': ['source'],
  'run_module': ['mpy', 'source'],
  'parsers': ['parsers'],
  'framebuf': ['devices'],
  'uctypes': ['devices'],
  'transfer': ['values'],
  'qstr_calls': ['calls'],
  'gc_calls': ['calls'],
  'system_calls': ['calls'],
  'vm_calls': ['calls'],
}
take_mpy_files = ['read', 'disassemble', 'edit', 'run_module']

harness_support = static_library(
  'harness_support',
  ['harness.c', 'rewrite.c', 'sandbox.c'],
  c_args: '-DCHECKS_WORK=@0@'.format(get_option('fuzzers').to_int()),
  include_directories: public_include,
  build_by_default: false,
)

# A fuzzer for another engine is run elsewhere, where our dependencies are not installed.
if get_option('fuzzers')
  fuzzer_dependencies = linked_dependencies
  if has_own_engine
    fuzzer_dependencies = [libm]
    foreach name, library : {'gmp': gmp, 'zlib': zlib, 'libpcre2-8': pcre2, 'libmd': libmd}
      fuzzer_dependencies += library.found() ? dependency(name, static: true) : []
    endforeach
  endif
endif

foreach name, corpora : harnesses
  parts = [name + '.c'] + (name == 'vm_calls' ? ['vm_calls_host.c'] : [])
  if get_option('fuzzers')
    executable(
      'fuzz_' + name,
      parts + (name in take_mpy_files ? ['mutator.c'] : []),
      c_args: '-D_GNU_SOURCE',
      include_directories: public_include,
      objects: libmpy.extract_all_objects(recursive: true),
      dependencies: fuzzer_dependencies,
      link_with: harness_support,
      link_args: fuzzing_engine,
      link_language: 'cpp',
    )
  endif

  if cmocka.found()
    replay = executable(
      'replay_' + name,
      parts + ['replay.c'],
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
