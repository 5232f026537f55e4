/* The type frame. Once its frame has ended, an object still knows the function and the line. */
#include "vm/debug/frame_object.h"

#include "object/class/special.h"
#include "object/container/dict.h"
#include "object/text/str.h"
#include "runtime/identity.h"
#include "vm/introspect/introspect.h"
#include "vm/translate/sections.h"
#include "vm/variables.h"

typedef mpy__frame_object frame_object;

static frame_object *object_new(mpy_vm *vm, const mpy__traced_function *function)
{
    frame_object *self = mpy__new_internal(vm, sizeof *self);
    self->type = &mpy__type_frame;
    self->function = function;
    return self;
}

static uint32_t offset_in(const mpy__frame *frame)
{
    return frame->function->code->native ? 0 : mpy__frame_site(frame).offset;
}

frame_object *mpy__frame_object_for(mpy_vm *vm, mpy__frame *frame)
{
    MPY__ASSERT(!(frame->exit & MPY__EXIT_CONTINUATION));
    frame_object *self = mpy__existing_frame_object(frame);
    if (self)
        return self;
    self = object_new(vm, mpy__traced(mpy__shown_function(frame)));
    self->frame = frame;
    if (frame->exit & MPY__EXIT_GENERATOR)
        self->generator = mpy__frame_generator(frame);
    self->is_cleared = self->generator != NULL; /* A generator's memory starts as zeros. */
    frame->exit |= MPY__EXIT_WATCHED;
    MPY__STORE(vm, frame->object, self);
    return self;
}

void mpy__frame_object_end(frame_object *self)
{
    self->offset = offset_in(self->frame);
    self->frame = NULL;
    self->generator = NULL;
}

static frame_object *nearest_object(mpy_vm *vm, mpy__frame *frame)
{
    frame = mpy__python_frame(frame);
    return frame ? mpy__frame_object_for(vm, frame) : NULL;
}

static mpy__obj or_none(const frame_object *self)
{
    return self ? MPY__OBJ(self) : MPY__NONE;
}

mpy__obj mpy__frame_object_at(mpy_vm *vm, int64_t depth)
{
    mpy__frame *frame = mpy__python_frame(vm->frame);
    for (; frame && depth > 0; depth--, frame = mpy__python_frame(frame->caller))
        mpy__charge(vm, 1);
    return or_none(nearest_object(vm, frame));
}

mpy__obj mpy__frame_object_of(mpy_vm *vm, const mpy__traceback *entry)
{
    frame_object *self = object_new(vm, entry->function);
    self->entry = entry;
    self->offset = entry->offset;
    return MPY__OBJ(self);
}

const mpy__traced_function *mpy__frame_object_function(mpy_vm *vm, mpy__obj value)
{
    return ((const frame_object *)mpy__expect(vm, value, &mpy__type_frame))->function;
}

mpy__frame *mpy__live_frame(const frame_object *self)
{
    return self->generator && self->generator->state == MPY__GENERATOR_FINISHED ? NULL
                                                                                : self->frame;
}

frame_object *mpy__frame_object_caller(mpy_vm *vm, const frame_object *self)
{
    if (!self->frame)
        return self->caller;
    bool has_caller = !self->generator || (self->generator->state == MPY__GENERATOR_RUNNING &&
                                           !self->frame->function->code->native);
    return has_caller ? nearest_object(vm, self->frame->caller) : NULL;
}

static uint32_t offset_of(const frame_object *self)
{
    return mpy__live_frame(self) ? offset_in(self->frame) : self->offset;
}

uint32_t mpy__frame_object_line(mpy_vm *vm, const frame_object *self)
{
    const mpy__origin *origin = self->function->origin;
    if (self->is_starting && self->line != 0) /* It is resumed where it yielded. */
        return self->line;
    if (self->is_starting)
        return (uint32_t)mpy__small_value(
            mpy__code_get_attr(vm, MPY__OBJ(origin), MPY_QSTR_co_firstlineno));
    const mpy__frame *frame = mpy__live_frame(self);
    if (frame && self->line != 0 && frame->pc == frame->function->code->entry + self->unit)
        return self->line;
    mpy__charge_bytes(vm, origin->prelude ? origin->prelude->line_table.size : 0);
    return mpy__origin_line(origin, offset_of(self));
}

mpy__obj mpy__frame_object_locals(mpy_vm *vm, const frame_object *self)
{
    mpy__frame *frame = mpy__live_frame(self);
    if (!frame)
        return self->locals ? mpy__names_mapping(self->locals) : MPY__OBJ(mpy__dict_new(vm, 0));
    return frame->function->code->uses_names ? mpy__names_mapping(mpy__frame_names(frame))
                                             : MPY__OBJ(mpy__frame_locals(vm, frame));
}

mpy__dict *mpy__frame_object_globals(mpy_vm *vm, const frame_object *self)
{
    return self->function->globals ? self->function->globals : mpy__dict_new(vm, 0);
}

static mpy__obj frame_get_attr(mpy_vm *vm, mpy__obj object, mpy__obj name)
{
    const frame_object *self = mpy__pointer(object);
    const mpy__traced_function *function = self->function;
    switch (name) {
    case MPY_QSTR_f_code:
        return function->origin->type ? MPY__OBJ(function->origin) : MPY__NONE;
    case MPY_QSTR_f_globals:
        return MPY__OBJ(mpy__frame_object_globals(vm, self));
    case MPY_QSTR_f_builtins:
        return mpy__builtins_of(vm, function->globals ? function->globals : vm->roots.main_globals);
    case MPY_QSTR_f_lineno:
        return mpy__small(mpy__frame_object_line(vm, self));
    case MPY_QSTR_f_lasti:
        return mpy__small(offset_of(self));
    case MPY_QSTR_f_back:
        return or_none(mpy__frame_object_caller(vm, self));
    case MPY_QSTR_f_locals:
        return mpy__frame_object_locals(vm, self);
    case MPY_QSTR_f_trace:
        return self->trace ? self->trace : MPY__NONE;
    case MPY_QSTR_f_trace_lines:
        return mpy__bool(!self->skips_lines);
    default:
        return MPY__NULL;
    }
}

static bool frame_set_attr(mpy_vm *vm, mpy__obj object, mpy__obj name, mpy__obj value)
{
    frame_object *self = mpy__pointer(object);
    if (name == MPY_QSTR_f_trace)
        MPY__STORE(vm, self->trace, value == MPY__NONE ? MPY__NULL : value);
    else if (name == MPY_QSTR_f_trace_lines && value != MPY__NULL)
        self->skips_lines = !mpy__is_true(vm, value);
    else
        return false;
    return true;
}

static mpy__obj identity_of(mpy__obj object)
{
    const frame_object *self = mpy__pointer(object);
    return self->entry ? MPY__OBJ(self->entry) : object;
}

static mpy__obj frame_compare(MPY__UNUSED mpy_vm *vm, mpy__binary_op op, mpy__obj self,
                              mpy__obj other)
{
    if ((op != MPY__OP_EQUAL && op != MPY__OP_NOT_EQUAL) ||
        !mpy__is_exactly(other, &mpy__type_frame))
        return MPY__NOT_IMPLEMENTED;
    return mpy__bool((identity_of(self) == identity_of(other)) == (op == MPY__OP_EQUAL));
}

static int64_t frame_hash(mpy_vm *vm, mpy__obj self)
{
    return mpy__identity_hash(vm, identity_of(self));
}

static void frame_print(mpy_vm *vm, mpy__obj object, MPY__UNUSED mpy__print_style style,
                        mpy__writer *out)
{
    const frame_object *self = mpy__pointer(object);
    mpy__write_format(out, "<frame at 0x%zx, file ", (size_t)mpy__identity(vm, object));
    mpy__print(vm, self->function->origin->file, MPY__PRINT_REPR, out);
    mpy__write_format(out, ", line %u, code ", (unsigned)mpy__frame_object_line(vm, self));
    mpy__write(out, mpy__str_text(vm, self->function->origin->name));
    mpy__write_byte(out, '>');
}

/* A traceback holds no variables, so there is nothing to let go of. */
static mpy__obj frame_clear(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const frame_object *self = mpy__expect(vm, argv[0], &mpy__type_frame);
    if (self->generator && self->generator->state == MPY__GENERATOR_FRESH)
        mpy__call_special(vm, MPY__OBJ(self->generator), MPY_QSTR___del__, 0, NULL);
    else if (mpy__live_frame(self))
        mpy__raise(vm, &mpy__type_RuntimeError, "cannot clear an executing frame");
    return MPY__NONE;
}

static const mpy__builtin frame_methods[] = {
    MPY__METHOD(MPY_QSTR_clear, frame_clear, 1, 1),
    { 0 },
};

const mpy__type mpy__type_frame = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_frame,
    .methods = frame_methods,
    .print = frame_print,
    .hash = frame_hash,
    .compare = frame_compare,
    .get_attr = frame_get_attr,
    .set_attr = frame_set_attr,
};
