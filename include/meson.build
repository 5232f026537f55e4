public_include = include_directories('.')

public_headers = files(
  'libmpy/compile.h',
  'libmpy/core.h',
  'libmpy/debug.h',
  'libmpy/edit.h',
  'libmpy/extend.h',
  'libmpy/gc.h',
  'libmpy/image.h',
  'libmpy/inspect.h',
  'libmpy/libmpy.h',
  'libmpy/link.h',
  'libmpy/module.h',
  'libmpy/qstr.h',
  'libmpy/transfer.h',
  'libmpy/task.h',
  'libmpy/system.h',
  'libmpy/value.h',
  'libmpy/vm.h',
)
if installs_everything
  install_headers(public_headers, subdir: 'libmpy')
endif
