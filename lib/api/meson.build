sources += files(
  'entry.c',
  'function.c',
  'handles.c',
  'operations.c',
  'run.c',
  'task.c',
  'values.c',
  'vm.c',
)
cold_sources += files(
  'collect.c',
  'debug.c',
  'extend.c',
  'frame.c',
  'namespace.c',
  'operators.c',
  'file_system.c',
  'mounts.c',
  'report.c',
  'system.c',
)
subdir('transfer')
