sources += files(
  'posix/clock.c',
  'posix/code_memory.c',
  'posix/directory.c',
  'posix/entropy.c',
  'posix/environment.c',
  'posix/file.c',
  'posix/stack.c',
)
