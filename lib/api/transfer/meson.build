cold_sources += files(
  'cbor_read.c',
  'cbor_write.c',
  'encode.c',
  'input.c',
  'output.c',
  'pickle_read.c',
  'pickle_write.c',
  'transfer.c',
)
