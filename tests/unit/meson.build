# Each test_NAME.c is one cmocka program on the public API.
unit_tests = [
  'assembler',
  'builder',
  'edit',
  'extend',
  'compile',
  'compile_memory',
  'compile_stack',
  'completeness',
  'gc',
  'gc_model',
  'image',
  'inspect',
  'limits',
  'link',
  'longevity',
  'module',
  'mounts',
  'native',
  'native_run',
  'network',
  'qstr',
  'sandbox',
  'slices',
  'sections',
  'stdlib',
  'collector',
  'debug',
  'devices',
  'host_classes',
  'tasks',
  'steps',
  'growth',
  'system',
  'threads',
  'transfer',
  'value',
  'verify',
  'vm',
]
unit_tests += has_gmp ? 'gmp' : []
suites = {'longevity': 'slow', 'mounts': 'threads', 'system': 'threads', 'threads': 'threads'}

foreach name : unit_tests
  program = executable(
    'test_' + name,
    'test_' + name + '.c',
    dependencies: [libmpy_dep, cmocka, gmp, dependency('threads')],
    kwargs: test_settings,
  )
  test(name, program, suite: suites.get(name, 'unit'), timeout: 300)
endforeach

foreach name, flags : has_gmp ? {'limbs': [], 'limbs_narrow': ['-U__SIZEOF_INT128__']} : {}
  program = executable(
    'test_' + name,
    ['test_limbs.c', portable_mpn_sources],
    c_args: test_settings['c_args'] + flags,
    include_directories: [public_include, private_include],
    dependencies: [cmocka, gmp],
  )
  test(name, program, suite: 'unit')
endforeach

test_power = executable(
  'test_power',
  ['test_power.c', power_sources],
  c_args: test_settings['c_args'] + library_args,
  include_directories: [public_include, private_include],
  dependencies: [cmocka, libm],
)
test('power', test_power, suite: 'unit')
