sources += files(
  'entry.c',
  'handles.c',
  'operations.c',
  'run.c',
  'values.c',
  'vm.c',
)
cold_sources += files(
  'extend.c',
  'report.c',
)
subdir('transfer')
