sources += files(
  'arguments.c',
  'caches.c',
  'call.c',
  'code.c',
  'frame.c',
  'function.c',
  'generator.c',
  'interpret.c',
  'intrinsics.c',
  'match.c',
  'poll.c',
  'slow_paths.c',
  'spread.c',
  'unwind.c',
  'debug/frame_object.c',
  'import/finder.c',
  'import/frozen.c',
  'import/import.c',
  'import/load.c',
  'native/call.c',
  'native/entries.c',
  'native/load.c',
  'native/x64.c',
  'translate/control.c',
  'translate/emit.c',
  'translate/operator.c',
  'translate/stack.c',
  'translate/translate.c',
)

if host_machine.cpu_family() == 'x86_64' and host_machine.system() == 'linux'
  sources += files('native/x64_crossings.S')
endif
