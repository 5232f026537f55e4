sources += files(
  'attribute.c',
  'call.c',
  'exception.c',
  'iteration.c',
  'key.c',
  'operators.c',
  'protocol.c',
  'raise.c',
  'singleton.c',
  'state.c',
  'traceback.c',
  'writer.c',
)
