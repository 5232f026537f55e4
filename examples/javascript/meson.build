# The npm package, which is put together in this folder of the build for `npm pack`.
node = find_program('node')
add_frames = [node, files('../../tools/wasm/frames.mjs')]
add_frames_parts = files(
  '../../tools/wasm/binary.mjs',
  '../../tools/wasm/flow.mjs',
  '../../tools/wasm/instructions.mjs',
)

# Emscripten links a program as a script and a module beside it, which is changed in place.
foreach program : [mpyc, mpydump, mpyld, mpyrun]
  module = import('fs').replace_suffix(program.full_path(), '.wasm')
  custom_target(
    input: program,
    output: program.name() + '.framed',
    command: [add_frames, module, module],
    capture: true,
    depend_files: add_frames_parts,
    build_by_default: true,
  )
endforeach

# What src/ calls, besides the functions of bridge/.
common_exports = '''malloc free emscripten_stack_get_current mpy_version
  mpy_error_free mpy_error_kind mpy_error_message mpy_error_report mpy_error_file mpy_error_line
  mpy_error_column mpy_error_end_column mpy_error_exit_code mpy_error_frame_count
  mpy_error_frame_file mpy_error_frame_function mpy_error_frame_line
  mpy_module_read mpy_module_free
'''
exports = {
  'compiler': '''mpy_arch_name mpy_module_write mpy_module_show mpy_module_verify
    mpy_module_check_target mpy_image_builder_new mpy_image_builder_free
    mpy_image_builder_add_file mpy_image_builder_write''',
  'vm': '''mpy_vm_compile mpy_vm_load mpy_vm_get_global mpy_vm_set_global
    mpy_vm_define_module mpy_vm_add_file mpy_vm_add_path mpy_vm_mount_image mpy_vm_mount_memory
    mpy_vm_set_steps mpy_vm_steps_used mpy_vm_heap_used mpy_vm_raise_value
    mpy_vm_answer_later mpy_vm_next_ready_task mpy_promise_resolve mpy_promise_reject
    mpy_task_new mpy_task_resume mpy_task_cancel mpy_task_timeout mpy_task_get_state
    mpy_value_release
    mpy_value_call mpy_value_get_attr mpy_value_set_attr mpy_value_str mpy_value_new_exception
    mpy_value_set_userdata mpy_value_get_userdata''',
}

foreach name, own_exports : exports
  linked = executable(
    name + '-linked',
    files('bridge' / name + '.c', 'bridge/output.c'),
    name_suffix: 'wasm',
    dependencies: libmpy_dep,
    link_args: [
      '--no-entry',
      '-O2',
      # Else Binaryen merges code into huge functions, which an engine takes long to optimise.
      '-sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=100',
      '-sALLOW_MEMORY_GROWTH',
      '-sINITIAL_HEAP=1MB',
      '-sSTACK_SIZE=512KB',
      '-sEXPORTED_FUNCTIONS=_' + ',_'.join((common_exports + own_exports).split()),
    ],
  )
  custom_target(
    input: linked,
    output: name + '.wasm',
    command: [add_frames, name == 'vm' ? [] : '--no-roots', '@INPUT@', '@OUTPUT@'],
    depend_files: add_frames_parts,
    build_by_default: true,
  )
endforeach

foreach file : ['package.json', 'README.md', '../../LICENSE']
  import('fs').copyfile(file)
endforeach
subdir('src')
subdir('page')
