/* Any value as a container, as memory, and as text. */
#include "object/class/lookup.h"
#include "object/class/special.h"
#include "object/class/type_hint.h"
#include "object/number/int.h"
#include "object/text/str.h"
#include "runtime/identity.h"

void mpy__raise_unable(mpy_vm *vm, mpy__obj value, const char *complaint)
{
    mpy__raise(vm, &mpy__type_TypeError, "'%s' object %s", mpy__type_name_of(vm, value), complaint);
}

void mpy__raise_no_length(mpy_vm *vm, mpy__obj value)
{
    mpy__raise(vm, &mpy__type_TypeError, "object of type '%s' has no len()",
               mpy__type_name_of(vm, value));
}

uint64_t mpy__length(mpy_vm *vm, mpy__obj value)
{
    const mpy__type *type = mpy__type_of(value);
    if (!type->length)
        mpy__raise_no_length(vm, value);
    return type->length(vm, value);
}

mpy__obj mpy__len_function(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__int_new(vm, (int64_t)mpy__length(vm, argv[0]));
}

bool mpy__contains_by_iterating(mpy_vm *vm, mpy__obj container, mpy__obj item)
{
    mpy__cursor cursor = mpy__cursor_start(vm, container);
    for (mpy__obj candidate; (candidate = mpy__cursor_next(vm, &cursor));)
        if (mpy__equal(vm, candidate, item))
            return true;
    return false;
}

bool mpy__contains(mpy_vm *vm, mpy__obj container, mpy__obj item)
{
    const mpy__type *type = mpy__type_of(container);
    return type->contains ? type->contains(vm, container, item)
                          : mpy__contains_by_iterating(vm, container, item);
}

mpy__obj mpy__get_item_of_class(mpy_vm *vm, mpy__obj container, mpy__obj key)
{
    if (!mpy__is_type(container))
        mpy__raise_unable(vm, container, "is not subscriptable");
    const mpy__type *type = mpy__pointer(container);
    if (type == &mpy__type_type) /* A method of `type` would make every class subscriptable. */
        return mpy__generic_alias_new(vm, container, key);
    mpy__obj found = mpy__type_find(vm, type, MPY_QSTR___class_getitem__);
    if (found == MPY__NULL || found == MPY__NONE)
        mpy__raise(vm, &mpy__type_TypeError, "type '%s' is not subscriptable",
                   mpy__type_name(vm, type));
    return mpy__method_call(vm, mpy__bind(vm, found, MPY__NULL, type),
                            &(mpy__args){ .count = 1, .values = &key });
}

mpy__obj mpy__get_item(mpy_vm *vm, mpy__obj container, mpy__obj key)
{
    const mpy__type *type = mpy__type_of(container);
    return type->get_item ? type->get_item(vm, container, key)
                          : mpy__get_item_of_class(vm, container, key);
}

void mpy__raise_no_set_item(mpy_vm *vm, mpy__obj container, mpy__obj value)
{
    mpy__raise_unable(vm, container,
                      value ? "does not support item assignment" : "doesn't support item deletion");
}

void mpy__set_item(mpy_vm *vm, mpy__obj container, mpy__obj key, mpy__obj value)
{
    const mpy__type *type = mpy__type_of(container);
    if (!type->set_item)
        mpy__raise_no_set_item(vm, container, value);
    type->set_item(vm, container, key, value);
}

bool mpy__try_view(mpy_vm *vm, mpy__obj value, mpy__view *view)
{
    const mpy__type *type = mpy__type_of(value);
    return type->view && type->view(vm, value, view);
}

mpy__view mpy__expect_view(mpy_vm *vm, mpy__obj value)
{
    mpy__view view;
    if (!mpy__try_view(vm, value, &view))
        mpy__raise(vm, &mpy__type_TypeError, "a bytes-like object is required, not '%s'",
                   mpy__type_name_of(vm, value));
    return view;
}

mpy__view mpy__expect_writable_view(mpy_vm *vm, mpy__obj value)
{
    mpy__view view = mpy__expect_view(vm, value);
    if (!view.writable)
        mpy__raise(vm, &mpy__type_TypeError, "a read-write bytes-like object is required, not '%s'",
                   mpy__type_name_of(vm, value));
    return view;
}

void mpy__print_address(mpy_vm *vm, mpy__obj value, mpy__writer *out)
{
    mpy__write_byte(out, '<');
    mpy__write_type_name(vm, mpy__type_of(value), out);
    mpy__write_format(out, " object at %s%zx>",
                      mpy__dialect_prints_objects_as_cpython(vm->dialect) ? "0x" : "",
                      (size_t)mpy__identity(vm, value));
}

void mpy__print(mpy_vm *vm, mpy__obj value, mpy__print_style style, mpy__writer *out)
{
    const mpy__type *type = mpy__type_of(value);
    mpy__check_stack(vm);
    mpy__charge(vm, 1);
    if (type->print)
        type->print(vm, value, style, out);
    else if (mpy__dialect_prints_objects_as_cpython(vm->dialect))
        mpy__print_address(vm, value, out);
    else
        mpy__write_format(out, "<%s>", mpy__type_name(vm, type));
}

mpy__obj mpy__to_str(mpy_vm *vm, mpy__obj value, mpy__print_style style)
{
    if (style == MPY__PRINT_STR && mpy__is_exact_str(value))
        return value;
    mpy__writer out;
    mpy__writer_start(vm, &out);
    mpy__print(vm, value, style, &out);
    return mpy__writer_str(&out);
}

typedef struct mpy__printing {
    const struct mpy__printing *outer;
    mpy__obj container;
} printing;

void mpy__print_once(mpy_vm *vm, mpy__obj self, mpy__writer *out, const char *placeholder,
                     void (*body)(mpy_vm *vm, mpy__obj self, mpy__writer *out))
{
    for (const printing *outer = vm->printing; outer; outer = outer->outer)
        if (outer->container == self) {
            mpy__write_string(out, placeholder);
            return;
        }
    printing entry = { vm->printing, self };
    vm->printing = &entry;
    body(vm, self, out);
    vm->printing = entry.outer;
}
