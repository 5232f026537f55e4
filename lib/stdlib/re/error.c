/* re.PatternError. It derives from ValueError, which is what MicroPython raises in its place. */
#include "stdlib/re/re.h"

#include "object/class/class.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/number/int.h"

typedef struct details {
    mpy__obj message;
    mpy__obj source;
    mpy__obj position;
    mpy__obj line;
    mpy__obj column;
} details;

/* Finds the line and the column, and returns the message with them added. */
static mpy__obj locate(mpy_vm *vm, details *self)
{
    self->line = self->column = MPY__NONE;
    if (self->source == MPY__NONE || self->position == MPY__NONE)
        return self->message;
    int64_t position = mpy__expect_clamped_int(vm, self->position);
    mpy__obj newline =
        mpy__is_str(self->source) ? mpy__str_of_ascii('\n') : mpy__bytes_new(vm, MPY__TEXT("\n"));
    mpy__obj before[] = { newline, MPY__SMALL(0), self->position };
    mpy__obj lines_before = mpy__call_method(vm, self->source, MPY_QSTR_count, 3, before);
    mpy__obj line_start = mpy__call_method(vm, self->source, MPY_QSTR_rfind, 3, before);
    MPY__STORE(vm, self->line, mpy__binary(vm, MPY__OP_ADD, lines_before, MPY__SMALL(1)));
    MPY__STORE(vm, self->column, mpy__binary(vm, MPY__OP_SUBTRACT, self->position, line_start));

    mpy__writer out;
    mpy__writer_start(vm, &out);
    mpy__print(vm, self->message, MPY__PRINT_STR, &out);
    mpy__write_format(&out, " at position %lld", (long long)position);
    if (mpy__contains(vm, self->source, newline))
        mpy__write_format(&out, " (line %lld, column %lld)",
                          (long long)mpy__expect_int(vm, self->line),
                          (long long)mpy__expect_int(vm, self->column));
    return mpy__writer_str(&out);
}

static void describe(mpy_vm *vm, mpy__obj error, details *self)
{
    mpy__obj arguments[] = { error, locate(vm, self) };
    mpy__call_method(vm, MPY__OBJ(&mpy__type_ValueError), MPY_QSTR___init__, 2, arguments);
    mpy__set_attr(vm, error, MPY_QSTR_msg, self->message);
    mpy__set_attr(vm, error, MPY_QSTR_pattern, self->source);
    mpy__set_attr(vm, error, MPY_QSTR_pos, self->position);
    mpy__set_attr(vm, error, MPY_QSTR_lineno, self->line);
    mpy__set_attr(vm, error, MPY_QSTR_colno, self->column);
}

/* PatternError(msg, pattern=None, pos=None) */
static mpy__obj error_init(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = {
        2, 0, 4, { 0, MPY_QSTR_msg, MPY_QSTR_pattern, MPY_QSTR_pos }
    };
    mpy__obj values[] = { MPY__NULL, MPY__NULL, MPY__NONE, MPY__NONE };
    mpy__bind_args(vm, args, &signature, values);
    describe(vm, values[0],
             &(details){ .message = values[1], .source = values[2], .position = values[3] });
    return MPY__NONE;
}

static const mpy__builtin init_method = MPY__KEYWORD_METHOD(MPY_QSTR___init__, error_init, 1, 4);

mpy__obj mpy__re_error_class(mpy_vm *vm)
{
    mpy__obj base = MPY__OBJ(&mpy__type_ValueError);
    if (mpy__dialect_re_error_is_value_error(vm->dialect))
        return base;
    mpy__obj *class = mpy__vm_state(vm, &init_method, sizeof *class);
    if (*class == MPY__NULL) {
        mpy__dict *members = mpy__dict_new(vm, 2);
        mpy__dict_set(vm, members, MPY_QSTR___module__, MPY_QSTR_re);
        mpy__dict_set(vm, members, MPY_QSTR___init__, MPY__OBJ(&init_method));
        mpy__obj bases = mpy__tuple_new(vm, 1, &base);
        MPY__STORE(vm, *class, MPY__OBJ(mpy__class_new(vm, MPY_QSTR_PatternError, bases, members)));
    }
    return *class;
}

void mpy__re_raise(mpy_vm *vm, mpy__obj message, mpy__obj source, mpy__obj position)
{
    mpy__obj error = mpy__call(vm, mpy__re_error_class(vm), 1, &message);
    describe(vm, error, &(details){ .message = message, .source = source, .position = position });
    mpy__throw(vm, error);
}

void mpy__re_raise_too_large(mpy_vm *vm)
{
    mpy__obj message = mpy__str_new(vm, MPY__TEXT("regular expression is too large"));
    mpy__re_raise(vm, message, MPY__NONE, MPY__NONE);
}
