sources += files(
  'entry.c',
  'handles.c',
  'operations.c',
  'run.c',
  'values.c',
  'vm.c',
)
cold_sources += files(
  'cbor_decode.c',
  'cbor_encode.c',
  'extend.c',
  'report.c',
)
