sources += files(
  'allocate.c',
  'area.c',
  'collect.c',
  'home.c',
  'inspect.c',
  'mark.c',
  'pace.c',
  'stack.c',
  'standalone.c',
  'step.c',
)
