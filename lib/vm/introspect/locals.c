/*
 * The variables of a frame, by name.
 *
 * A call does not clear its registers, so one that has not been set holds anything. A function that
 * seems to read its own locals has them all cleared. For any other, the analysis of its flow is run
 * again to find which are safe to read. Either way, calls of other functions pay nothing.
 */
#include "format/instruction.h"
#include "format/verify/flow.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/text/str.h"
#include "vm/debug/frame_object.h"
#include "vm/introspect/introspect.h"

bool mpy__name_reads_locals(mpy__obj name)
{
    return name == MPY_QSTR_locals || name == MPY_QSTR_vars || name == MPY_QSTR_dir ||
           name == MPY_QSTR_eval || name == MPY_QSTR_exec || name == MPY_QSTR__getframe ||
           name == MPY_QSTR_currentframe;
}

static void find_initialised(mpy_vm *vm, const mpy__code *code, uint32_t offset, bool *locals,
                             size_t count)
{
    mpy__charge(vm, code->raw->bytes.size);
    mpy__arena arena = { .allocator = mpy__gc_allocator(&vm->heap) };
    bool is_done = mpy__flow_initialised_locals(code->loaded->module, code->raw, code->free_count,
                                                offset, &arena, locals, count);
    mpy__arena_clear(&arena);
    if (!is_done)
        mpy__raise_memory_error(vm);
}

/* Those that the prologue has cleared so far, which needs no analysis. */
static void find_cleared(const mpy__frame *frame, bool *locals, size_t count)
{
    const mpy__code *code = frame->function->code;
    for (const mpy__instruction *each = code->entry; each < frame->pc; each++) {
        size_t local = code->free_count + (each->a - sizeof *frame) / sizeof(mpy__obj);
        if (each->op == MPY__I_CONSTANT && local < count)
            locals[local] = true;
    }
}

/* For each of `count` locals, whether its register holds a value or MPY__NULL. */
static const bool *readable_locals(mpy_vm *vm, const mpy__frame *frame, size_t count)
{
    const mpy__code *code = frame->function->code;
    bool *is_readable =
        mpy__allocate_or_raise(vm, count + 1, MPY_GC_NO_POINTERS | MPY__GC_IGNORES_LOCK);
    const mpy__frame_object *object = mpy__existing_frame_object(frame);
    if (object && object->is_cleared)
        return memset(is_readable, true, count);
    bool is_at_start =
        frame->pc == code->entry || code->sites[frame->pc - code->entry - 1].block == MPY__PROLOGUE;
    size_t first = is_at_start || !code->clears_locals ? 0 : code->local_count;
    first = MPY__MAX(first, (size_t)mpy__parameter_count(&code->raw->prelude));
    memset(is_readable, true, MPY__MIN(first, count));
    if (is_at_start)
        find_cleared(frame, is_readable, count);
    else if (first < count)
        find_initialised(vm, code, mpy__frame_site(frame).offset, is_readable, count);
    return is_readable;
}

/* The value of a local that is readable, or MPY__NULL. */
static mpy__obj value_of(const mpy__frame *frame, size_t local)
{
    const mpy__code *code = frame->function->code;
    bool is_free = local < code->free_count;
    mpy__obj value =
        is_free ? frame->function->cells[local] : frame->registers[local - code->free_count];
    bool is_cell = value != MPY__NULL && mpy__is_exactly(value, &mpy__type_cell) &&
                   (is_free || mpy__prelude_has_cell(&code->raw->prelude, local));
    return is_cell ? ((const mpy__cell *)mpy__pointer(value))->value : value;
}

/* The scope of the frame's code, where its variables can be read. Otherwise that of a module. */
static mpy__scope_kind scope_of(const mpy__frame *frame)
{
    const mpy__raw_code *raw = frame ? frame->function->code->raw : NULL;
    return raw && raw->details && raw->kind == MPY_CODE_BYTECODE ? raw->details->scope
                                                                 : MPY__SCOPE_OF_MODULE;
}

/* In CPython's order, which has the free variables last. */
static void add_variables(mpy_vm *vm, const mpy__frame *frame, mpy__dict *variables)
{
    const mpy__code *code = frame->function->code;
    const mpy__tuple *names = mpy__code_local_names(vm, code);
    const bool *is_readable = readable_locals(vm, frame, names->count);
    mpy__charge(vm, names->count);
    for (size_t i = 0; i < names->count; i++) {
        size_t local = (code->free_count + i) % names->count;
        mpy__obj value = is_readable[local] ? value_of(frame, local) : MPY__NULL;
        if (value != MPY__NULL && !mpy__is_hidden_name(vm, names->items[local]))
            mpy__dict_set(vm, variables, names->items[local], value);
    }
}

mpy__dict *mpy__frame_locals(mpy_vm *vm, mpy__frame *frame)
{
    mpy__dict *variables = mpy__dict_new(vm, 0);
    if (scope_of(frame) > MPY__SCOPE_OF_CLASS)
        add_variables(vm, frame, variables);
    return variables;
}

void mpy__frame_clear_unbound(mpy_vm *vm, mpy__frame_object *object)
{
    mpy__frame *frame = object->frame;
    const mpy__code *code = frame->function->code;
    if (object->is_cleared || code->native)
        return;
    const bool *is_readable = readable_locals(vm, frame, code->local_count);
    /* After the prologue a cell is there, whether or not anything will read it. */
    bool has_cells = mpy__frame_site(frame).block != MPY__PROLOGUE;
    for (size_t local = code->free_count; local < code->local_count; local++)
        if (!is_readable[local] &&
            !(has_cells && mpy__prelude_has_cell(&code->raw->prelude, local)))
            frame->registers[local - code->free_count] = MPY__NULL;
    object->is_cleared = true;
}

static size_t local_named(mpy_vm *vm, const mpy__code *code, mpy__obj name)
{
    const mpy__tuple *names = mpy__code_local_names(vm, code);
    size_t count = mpy__is_hidden_name(vm, name) ? 0 : MPY__MIN(names->count, code->local_count);
    mpy__charge(vm, count);
    for (size_t local = 0; local < count; local++)
        if (mpy__str_equal(vm, names->items[local], name))
            return local;
    return SIZE_MAX;
}

bool mpy__frame_set_local(mpy_vm *vm, mpy__frame_object *object, mpy__obj name, mpy__obj value)
{
    mpy__frame *frame = object->frame;
    const mpy__code *code = frame->function->code;
    size_t local = scope_of(frame) > MPY__SCOPE_OF_CLASS ? local_named(vm, code, name) : SIZE_MAX;
    if (local == SIZE_MAX)
        return false;
    mpy__frame_clear_unbound(vm, object);
    bool is_free = local < code->free_count;
    mpy__obj *place = is_free ? (mpy__obj *)&frame->function->cells[local]
                              : &frame->registers[local - code->free_count];
    if ((is_free || mpy__prelude_has_cell(&code->raw->prelude, local)) && *place &&
        mpy__is_exactly(*place, &mpy__type_cell))
        place = &((mpy__cell *)mpy__pointer(*place))->value;
    else if (is_free)
        return false;
    MPY__STORE(vm, *place, value);
    return true;
}

/* To Python, a comprehension is part of the code around it, whose frame is the one that called. */
static mpy__dict *visible_variables(mpy_vm *vm, mpy__frame *frame)
{
    if (scope_of(frame) != MPY__SCOPE_OF_COMPREHENSION || !frame->caller ||
        frame->caller->function->code->raw != frame->function->code->raw->details->parent)
        return mpy__frame_locals(vm, frame);
    mpy__check_stack(vm);
    bool is_top_level = frame->caller->function->code->raw->details->parent == NULL;
    mpy__dict *variables = is_top_level ? mpy__dict_copy(vm, mpy__frame_names(frame->caller))
                                        : visible_variables(vm, frame->caller);
    add_variables(vm, frame, variables);
    return variables;
}

mpy__dict *mpy__current_locals(mpy_vm *vm)
{
    mpy__frame *frame = mpy__python_frame(vm->frame);
    bool has_variables = scope_of(frame) > MPY__SCOPE_OF_CLASS &&
                         frame->function->code->loaded->module->is_for_libmpy;
    return has_variables ? visible_variables(vm, frame) : mpy__current_names(vm);
}

static mpy__obj class_cell_of(mpy_vm *vm, const mpy__function *function)
{
    const mpy__tuple *names = mpy__code_local_names(vm, function->code);
    for (size_t i = 0; i < MPY__MIN(names->count, (size_t)function->code->free_count); i++)
        if (names->items[i] == MPY_QSTR___class__)
            return function->cells[i];
    mpy__raise(vm, &mpy__type_RuntimeError, "super(): __class__ cell not found");
}

void mpy__implicit_super_arguments(mpy_vm *vm, mpy__obj arguments[2])
{
    const mpy__frame *frame = mpy__python_frame(vm->frame);
    while (scope_of(frame) == MPY__SCOPE_OF_COMPREHENSION)
        frame = mpy__python_frame(frame->caller);
    const mpy__code *code = scope_of(frame) > MPY__SCOPE_OF_CLASS ? frame->function->code : NULL;
    if (!code || code->raw->prelude.positional_count == code->free_count)
        mpy__raise(vm, &mpy__type_RuntimeError, "super(): no arguments");
    arguments[1] = value_of(frame, code->free_count);
    if (arguments[1] == MPY__NULL)
        mpy__raise(vm, &mpy__type_RuntimeError, "super(): arg[0] deleted");
    arguments[0] = ((const mpy__cell *)mpy__pointer(class_cell_of(vm, frame->function)))->value;
    if (arguments[0] == MPY__NULL)
        mpy__raise(vm, &mpy__type_RuntimeError, "super(): empty __class__ cell");
    if (!mpy__is_type(arguments[0]))
        mpy__raise(vm, &mpy__type_RuntimeError, "super(): __class__ is not a type (%s)",
                   mpy__type_name_of(vm, arguments[0]));
}

/* The local that the running instruction uses, if it has a name. Otherwise SIZE_MAX. */
static size_t local_in_use(const mpy__frame *frame)
{
    const mpy__code *code = frame->function->code;
    mpy__input input = mpy__input_over(code->raw->prelude.instructions);
    mpy__input_text(&input, code->sites[frame->pc - code->entry].offset);
    mpy__decoded_instruction decoded = mpy__decode(&input);
    bool is_named =
        mpy__opcodes[mpy__opcode_general(decoded.opcode)].operand == MPY__OPERAND_LOCAL &&
        code->raw->details && decoded.operand < code->raw->details->local_count;
    return is_named ? (size_t)decoded.operand : SIZE_MAX;
}

void mpy__raise_unbound(mpy_vm *vm)
{
    const mpy__code *code = vm->frame->function->code;
    size_t local = local_in_use(vm->frame);
    if (local == SIZE_MAX)
        mpy__raise(vm, &mpy__type_UnboundLocalError, "local variable referenced before assignment");
    const char *name = mpy__str_c_string(vm, mpy__code_local_names(vm, code)->items[local]);
    if (local < code->free_count && scope_of(vm->frame) != MPY__SCOPE_OF_COMPREHENSION)
        mpy__raise(vm, &mpy__type_NameError,
                   "cannot access free variable '%s' where it is not associated with a value in "
                   "enclosing scope",
                   name);
    mpy__raise(vm, &mpy__type_UnboundLocalError,
               "cannot access local variable '%s' where it is not associated with a value", name);
}
