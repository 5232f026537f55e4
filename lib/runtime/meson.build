sources += files(
  'attribute.c',
  'bulk.c',
  'call.c',
  'iteration.c',
  'key.c',
  'operators.c',
  'protocol.c',
  'singleton.c',
  'state.c',
  'weak.c',
  'writer.c',
  'exception/exception.c',
  'exception/raise.c',
  'exception/traceback.c',
  'exception/types.c',
)
cold_sources += files(
  'exception/attributes.c',
  'exception/group.c',
  'exception/os_error.c',
  'exception/report.c',
  'exception/warning.c',
)
