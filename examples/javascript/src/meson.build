foreach file : [
  'cbor.js',
  'compiler.d.ts',
  'compiler.js',
  'error.d.ts',
  'error.js',
  'functions.js',
  'machine.js',
  'runtime.js',
  'services.js',
  'tasks.js',
  'vm.d.ts',
  'vm.js',
]
  import('fs').copyfile(file)
endforeach
