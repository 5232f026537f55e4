sources += files(
  'posix/clock.c',
  'posix/code_memory.c',
  'posix/directory.c',
  'posix/entropy.c',
  'posix/environment.c',
  'posix/file.c',
  'posix/socket.c',
)
# The compiler needs this one, also where it is linked alone to freeze modules.
compact_sources += files('posix/stack.c')
