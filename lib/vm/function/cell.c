/* The cells of closures, as scripts see them through __closure__. */
#include "runtime/identity.h"
#include "vm/code.h"

static mpy__cell *cell_of(mpy__obj self)
{
    return mpy__pointer(self);
}

/* cell([contents]) */
static mpy__obj cell_make(mpy_vm *vm, MPY__UNUSED const mpy__type *type, const mpy__args *args)
{
    mpy__check_args(vm, args, 0, 1);
    return mpy__cell_new(vm, args->count != 0 ? args->values[0] : MPY__NULL);
}

static void cell_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                       mpy__writer *out)
{
    mpy__obj value = cell_of(self)->value;
    mpy__write_format(out, "<cell at 0x%zx: ", (size_t)mpy__identity(vm, self));
    if (value == MPY__NULL)
        mpy__write_string(out, "empty>");
    else
        mpy__write_format(out, "%s object at 0x%zx>", mpy__type_name_of(vm, value),
                          (size_t)mpy__identity(vm, value));
}

/* By their contents. An empty cell comes before any other. */
static mpy__obj cell_compare(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    if (!mpy__is_exactly(other, &mpy__type_cell))
        return MPY__NOT_IMPLEMENTED;
    mpy__obj left = cell_of(self)->value, right = cell_of(other)->value;
    if (left != MPY__NULL && right != MPY__NULL)
        return mpy__binary(vm, op, left, right);
    return mpy__bool(mpy__order_satisfies(op, (left != MPY__NULL) - (right != MPY__NULL)));
}

static mpy__obj cell_get_attr(mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    if (name != MPY_QSTR_cell_contents)
        return MPY__NULL;
    if (cell_of(self)->value == MPY__NULL)
        mpy__raise(vm, &mpy__type_ValueError, "Cell is empty");
    return cell_of(self)->value;
}

static bool cell_set_attr(mpy_vm *vm, mpy__obj self, mpy__obj name, mpy__obj value)
{
    if (name != MPY_QSTR_cell_contents)
        return false;
    MPY__STORE(vm, cell_of(self)->value, value);
    return true;
}

const mpy__type mpy__type_cell = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_cell,
    .flags = MPY__TYPE_UNHASHABLE,
    .make = cell_make,
    .print = cell_print,
    .compare = cell_compare,
    .get_attr = cell_get_attr,
    .set_attr = cell_set_attr,
};
