compact_sources += files(
  'posix/beneath.c',
  'posix/clock.c',
  'posix/code_memory.c',
  'posix/directory.c',
  'posix/entropy.c',
  'posix/environment.c',
  'posix/file.c',
  'posix/result.c',
  'posix/socket.c',
  'posix/stack.c',
)

# All that the compiler needs of a system.
build_machine_stack_source = files('posix/stack.c')
