# Each test_NAME.c is one cmocka program on the public API.
unit_tests = [
  'assembler',
  'builder',
  'edit',
  'extend',
  'compile',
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
  'native',
  'native_run',
  'network',
  'qstr',
  'sandbox',
  'slices',
  'sections',
  'stdlib',
  'debug',
  'devices',
  'host_classes',
  'tasks',
  'steps',
  'threads',
  'transfer',
  'value',
  'verify',
  'vm',
]
suites = {'longevity': 'slow', 'threads': 'threads'}

foreach name : unit_tests
  program = executable(
    'test_' + name,
    'test_' + name + '.c',
    dependencies: [libmpy_dep, cmocka, gmp, dependency('threads')],
    kwargs: test_settings,
  )
  test(name, program, suite: suites.get(name, 'unit'), timeout: 300)
endforeach
