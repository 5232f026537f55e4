/* What a script can learn about its functions, their code and their frames. */
#pragma once

#include "vm/frame.h"

/* Code */

mpy__obj mpy__code_qualified_name(mpy_vm *vm, const mpy__code *code);

/* The names of all its locals, by their numbers in the bytecode. Without details, a guess. */
const struct mpy__tuple *mpy__code_local_names(mpy_vm *vm, const mpy__code *code);

/* Whether a local is the compiler's own. Those have names that no identifier can be. */
bool mpy__is_hidden_name(mpy_vm *vm, mpy__obj name);

mpy__obj mpy__code_get_attr(mpy_vm *vm, mpy__obj self, mpy__obj name);

/* Functions */

mpy__obj mpy__function_name(const mpy__function *function);
mpy__obj mpy__function_qualified_name(mpy_vm *vm, const mpy__function *function);

/* Made at first use. */
mpy__function_extras *mpy__function_extras_of(mpy_vm *vm, mpy__function *function);

mpy__obj mpy__function_get_attr(mpy_vm *vm, mpy__obj self, mpy__obj name);
mpy__obj mpy__function_dir(mpy_vm *vm, size_t argc, const mpy__obj *argv);
bool mpy__function_set_attr(mpy_vm *vm, mpy__obj self, mpy__obj name, mpy__obj value);

/* Annotations */

/* The __annotate__ of a function whose code has MPY__CODE_ANNOTATED, or else None. */
mpy__obj mpy__annotate_from_code(mpy_vm *vm, const mpy__function *function);

/* The intrinsics. */
mpy__obj mpy__attach_annotator(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__annotate_body(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__reach_annotation(mpy_vm *vm, size_t argc, const mpy__obj *argv);

/* Frames */

/* Whether a function that loads a global or a method of this name probably reads its own locals. */
bool mpy__name_reads_locals(mpy__obj name);

/*
 * A new dict of the variables of a function's frame, running or suspended. It is empty for the body
 * of a module or class, and for code without details. Unless the code has `clears_locals`, a
 * variable that only some paths bind, and that nothing then reads, is left out.
 */
mpy__dict *mpy__frame_locals(mpy_vm *vm, mpy__frame *frame);

/* Clears the locals of a live frame that could hold anything, so that all can be read and set. */
void mpy__frame_clear_unbound(mpy_vm *vm, struct mpy__frame_object *object);

/* False if the function of a live frame has no such variable. */
bool mpy__frame_set_local(mpy_vm *vm, struct mpy__frame_object *object, mpy__obj name,
                          mpy__obj value);

/* What locals() gives. A function of a board's module has no names, and gives the globals. */
mpy__dict *mpy__current_locals(mpy_vm *vm);

/* What super() without arguments stands for in the running frame. Raises RuntimeError. */
void mpy__implicit_super_arguments(mpy_vm *vm, mpy__obj arguments[2]);

/* For the local that the running instruction has found unbound. */
MPY__RAISES void mpy__raise_unbound(mpy_vm *vm);
