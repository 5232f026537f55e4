system_sources = {
  'posix': files(
    'posix/beneath.c',
    'posix/clock.c',
    'posix/code_memory.c',
    'posix/directory.c',
    'posix/entropy.c',
    'posix/environment.c',
    'posix/file.c',
    'posix/socket.c',
  ),
  'windows': files(
    'windows/beneath.c',
    'windows/clock.c',
    'windows/code_memory.c',
    'windows/directory.c',
    'windows/entropy.c',
    'windows/environment.c',
    'windows/file.c',
    'windows/handle.c',
    'windows/socket.c',
    'windows/system.c',
  ),
}

# This is all that the compiler needs of a system.
stack_sources = {'posix': files('posix/stack.c'), 'windows': files('windows/stack.c')}
build_machine_stack_source = stack_sources[build_machine.system() == 'windows' ? 'windows' : 'posix']

system = is_windows ? 'windows' : 'posix'
compact_sources += stack_sources[system]
compact_sources += system_sources[system] + files('errors.c', 'socket.c')
