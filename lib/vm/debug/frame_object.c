/*
 * A frame object only points at a frame, so that calls pay nothing for it. Once the frame has
 * returned, the object still knows its function and line, but neither its variables nor its caller.
 */
#include "vm/debug/frame_object.h"

#include "object/class/special.h"
#include "object/container/dict.h"
#include "object/text/str.h"
#include "vm/introspect/introspect.h"
#include "vm/variables.h"

typedef struct frame_object {
    const mpy__type *type;
    const mpy__traced_function *function;
    const mpy__frame *frame; /* Only compared, until it is known to be alive. */
    mpy__generator *generator;
    uint32_t offset;
} frame_object;

static frame_object *object_new(mpy_vm *vm, const mpy__traced_function *function, uint32_t offset)
{
    frame_object *self = mpy__object_new(vm, &mpy__type_frame, sizeof *self);
    self->function = function;
    self->offset = offset;
    return self;
}

static uint32_t offset_in(const mpy__frame *frame)
{
    return frame->function->code->native ? 0 : mpy__frame_site(frame).offset;
}

static mpy__obj object_for(mpy_vm *vm, mpy__frame *frame)
{
    frame = mpy__python_frame(frame);
    if (!frame)
        return MPY__NONE;
    frame_object *self = object_new(vm, mpy__traced(frame->function), offset_in(frame));
    self->frame = frame;
    return MPY__OBJ(self);
}

mpy__obj mpy__frame_object_at(mpy_vm *vm, int64_t depth)
{
    mpy__frame *frame = mpy__python_frame(vm->frame);
    for (; frame && depth > 0; depth--, frame = mpy__python_frame(frame->caller))
        mpy__charge(vm, 1);
    return object_for(vm, frame);
}

mpy__obj mpy__frame_object_of(mpy_vm *vm, const mpy__traceback *entry)
{
    return MPY__OBJ(object_new(vm, entry->function, entry->offset));
}

mpy__obj mpy__frame_object_of_generator(mpy_vm *vm, mpy__generator *generator)
{
    mpy__obj object = object_for(vm, mpy__generator_frame(generator));
    ((frame_object *)mpy__pointer(object))->generator = generator;
    return object;
}

const mpy__traced_function *mpy__frame_object_function(mpy_vm *vm, mpy__obj value)
{
    return ((const frame_object *)mpy__expect(vm, value, &mpy__type_frame))->function;
}

/* The frame, if it is on the stack. */
static mpy__frame *running_frame(mpy_vm *vm, const frame_object *self)
{
    size_t count = 0;
    mpy__frame *frame = self->frame ? vm->frame : NULL;
    for (; frame && frame != self->frame; frame = frame->caller)
        count++;
    mpy__charge(vm, count / 16);
    return frame && mpy__traced(frame->function) == self->function ? frame : NULL;
}

static mpy__frame *live_frame(mpy_vm *vm, const frame_object *self)
{
    if (self->generator && self->generator->state != MPY__GENERATOR_FINISHED)
        return mpy__generator_frame(self->generator);
    return running_frame(vm, self);
}

static mpy__obj line_of(mpy_vm *vm, frame_object *self)
{
    const mpy__frame *frame = live_frame(vm, self);
    const mpy__origin *origin = self->function->origin;
    if (frame)
        self->offset = offset_in(frame);
    mpy__charge_bytes(vm, origin->prelude ? origin->prelude->line_table.size : 0);
    return mpy__small(mpy__origin_line(origin, self->offset));
}

static mpy__obj frame_get_attr(mpy_vm *vm, mpy__obj object, mpy__obj name)
{
    frame_object *self = mpy__pointer(object);
    const mpy__traced_function *function = self->function;
    mpy__frame *frame;
    switch (name) {
    case MPY_QSTR_f_code:
        return function->origin->type ? MPY__OBJ(function->origin) : MPY__NONE;
    case MPY_QSTR_f_globals:
        return MPY__OBJ(function->globals ? function->globals : mpy__dict_new(vm, 0));
    case MPY_QSTR_f_builtins:
        return mpy__builtins_of(vm, function->globals ? function->globals : vm->roots.main_globals);
    case MPY_QSTR_f_lineno:
        return line_of(vm, self);
    case MPY_QSTR_f_lasti:
        return mpy__small(self->offset);
    case MPY_QSTR_f_back:
        frame = running_frame(vm, self);
        return object_for(vm, frame ? frame->caller : NULL);
    case MPY_QSTR_f_locals:
        frame = live_frame(vm, self);
        if (frame && frame->function->code->uses_names)
            return mpy__names_mapping(mpy__frame_names(frame));
        return MPY__OBJ(frame ? mpy__frame_locals(vm, frame) : mpy__dict_new(vm, 0));
    case MPY_QSTR_f_trace:
        return MPY__NONE;
    default:
        return MPY__NULL;
    }
}

/* Each look at a frame makes a new object, so two are compared by the frame that they point at. */
static mpy__obj frame_compare(MPY__UNUSED mpy_vm *vm, mpy__binary_op op, mpy__obj self,
                              mpy__obj other)
{
    if ((op != MPY__OP_EQUAL && op != MPY__OP_NOT_EQUAL) ||
        !mpy__is_exactly(other, &mpy__type_frame))
        return MPY__NOT_IMPLEMENTED;
    const frame_object *left = mpy__pointer(self);
    const frame_object *right = mpy__pointer(other);
    bool is_same = left->function == right->function && left->frame == right->frame;
    return mpy__bool(is_same == (op == MPY__OP_EQUAL));
}

static int64_t frame_hash(MPY__UNUSED mpy_vm *vm, mpy__obj self)
{
    return mpy__identity_hash(MPY__OBJ(((const frame_object *)mpy__pointer(self))->function));
}

static void frame_print(mpy_vm *vm, mpy__obj object, MPY__UNUSED mpy__print_style style,
                        mpy__writer *out)
{
    frame_object *self = mpy__pointer(object);
    mpy__write_format(out, "<frame at 0x%zx, file ", (size_t)object);
    mpy__print(vm, self->function->origin->file, MPY__PRINT_REPR, out);
    mpy__write_format(out, ", line %lld, code ", (long long)mpy__small_value(line_of(vm, self)));
    mpy__write(out, mpy__str_text(vm, self->function->origin->name));
    mpy__write_byte(out, '>');
}

/* A traceback holds no variables, so there is nothing to let go of. */
static mpy__obj frame_clear(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const frame_object *self = mpy__expect(vm, argv[0], &mpy__type_frame);
    if (self->generator && self->generator->state == MPY__GENERATOR_FRESH)
        mpy__call_special(vm, MPY__OBJ(self->generator), MPY_QSTR___del__, 0, NULL);
    else if (live_frame(vm, self))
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
};
