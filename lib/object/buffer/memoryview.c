/*
 * The type memoryview: a run of adjacent elements. It holds the buffer that it was made from, not
 * the object, so after a bytearray has moved to another buffer it shows the old contents.
 */
#include "object/buffer/array.h"
#include "object/container/sequence.h"
#include "object/text/string_methods.h"

static mpy__obj memoryview_of_type(mpy_vm *vm, const mpy__type *type, const mpy__view *view)
{
    mpy__memoryview *self = mpy__object_new(vm, type, sizeof *self);
    self->bytes = view->bytes;
    self->count = mpy__elements_of_view(view).count;
    self->writable = view->writable;
    self->typecode = (uint8_t)view->typecode;
    self->owner = view->owner;
    return MPY__OBJ(self);
}

mpy__obj mpy__memoryview_new(mpy_vm *vm, const mpy__view *view)
{
    return memoryview_of_type(vm, &mpy__type_memoryview, view);
}

static mpy__obj memoryview_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    mpy__check_args(vm, args, 1, 1);
    mpy__view view = mpy__expect_view(vm, args->values[0]);
    return memoryview_of_type(vm, type, &view);
}

static mpy__view view_of(mpy_vm *vm, mpy__obj value)
{
    const mpy__memoryview *self = mpy__expect(vm, value, &mpy__type_memoryview);
    return (mpy__view){
        .bytes = self->bytes,
        .size = self->count * mpy__element_size((char)self->typecode),
        .owner = self->owner,
        .typecode = (char)self->typecode,
        .writable = self->writable,
    };
}

static bool memoryview_view(mpy_vm *vm, mpy__obj self, mpy__view *view)
{
    *view = view_of(vm, self);
    return true;
}

static mpy__view view_of_slice(mpy_vm *vm, mpy__obj self, mpy__obj slice)
{
    mpy__slice_indices span = mpy__slice_convert(vm, slice);
    if (span.step != 1)
        mpy__raise(vm, &mpy__type_NotImplementedError,
                   "only slices with step=1 (aka None) are supported");
    mpy__view view = view_of(vm, self);
    mpy__elements elements = mpy__elements_of_view(&view);
    mpy__slice_indices_resolve(&span, elements.count);
    view.bytes += (size_t)span.start * elements.width;
    view.size = span.count * elements.width;
    return view;
}

static mpy__obj memoryview_get_item(mpy_vm *vm, mpy__obj self, mpy__obj key)
{
    if (!mpy__is_slice(key))
        return mpy__elements_get(vm, self, key);
    mpy__view view = view_of_slice(vm, self, key);
    return mpy__memoryview_new(vm, &view);
}

static void assign_slice(mpy_vm *vm, mpy__obj self, mpy__obj slice, mpy__obj value)
{
    mpy__view target = view_of_slice(vm, self, slice);
    mpy__view source = mpy__expect_view(vm, value);
    if (source.size != target.size ||
        mpy__element_size(source.typecode) != mpy__element_size(target.typecode))
        mpy__raise(vm, &mpy__type_ValueError, "lhs and rhs should be compatible");
    mpy__charge_bytes(vm, source.size);
    memmove(target.bytes, source.bytes, source.size);
}

static void memoryview_set_item(mpy_vm *vm, mpy__obj self, mpy__obj key, mpy__obj value)
{
    const mpy__memoryview *view = mpy__pointer(self);
    if (value == MPY__NULL || !view->writable)
        mpy__raise(vm, &mpy__type_TypeError, "'memoryview' object doesn't support item %s",
                   value ? "assignment" : "deletion");
    if (mpy__is_slice(key)) {
        assign_slice(vm, self, key, value);
        return;
    }
    int64_t index = mpy__index_convert(vm, self, key);
    mpy__element element = mpy__element_convert(vm, (char)view->typecode, value);
    mpy__elements elements = mpy__elements_of(vm, self);
    mpy__element_put(&elements, mpy__index_resolve(vm, self, index, elements.count), element);
}

static mpy__obj memoryview_compare(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    mpy__view view;
    if ((op != MPY__OP_EQUAL && op != MPY__OP_NOT_EQUAL) || !mpy__try_view(vm, other, &view))
        return MPY__NOT_IMPLEMENTED;
    mpy__elements left = mpy__elements_of(vm, self);
    mpy__elements right = mpy__elements_of_view(&view);
    return mpy__bool(mpy__elements_compare(vm, op, &left, &right));
}

/* It hashes as the bytes that it equals. */
static int64_t memoryview_hash(mpy_vm *vm, mpy__obj self)
{
    mpy__view view = view_of(vm, self);
    if (view.writable || mpy__element_size(view.typecode) != 1)
        mpy__raise(vm, &mpy__type_ValueError, "only a read-only memoryview of bytes is hashable");
    mpy__charge_bytes(vm, view.size);
    return mpy__text_hash(mpy__view_text(view));
}

static void memoryview_print(MPY__UNUSED mpy_vm *vm, MPY__UNUSED mpy__obj self,
                             MPY__UNUSED mpy__print_style style, mpy__writer *out)
{
    mpy__write_string(out, "<memoryview>");
}

static mpy__obj memoryview_get_attr(mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    mpy__view view = view_of(vm, self);
    switch (name) {
    case MPY_QSTR_itemsize:
        return mpy__small((int64_t)mpy__element_size(view.typecode));
    case MPY_QSTR_nbytes:
        return mpy__small((int64_t)view.size);
    case MPY_QSTR_readonly:
        return mpy__bool(!view.writable);
    case MPY_QSTR_format:
        return mpy__str_of_ascii((uint8_t)view.typecode);
    default:
        return MPY__NULL;
    }
}

static mpy__obj memoryview_cast(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__view view = view_of(vm, argv[0]);
    view.typecode = mpy__expect_typecode(vm, argv[1]);
    if (view.size % mpy__element_size(view.typecode) != 0)
        mpy__raise(vm, &mpy__type_TypeError, "length is not a multiple of itemsize");
    return mpy__memoryview_new(vm, &view);
}

static mpy__obj memoryview_toreadonly(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__view view = view_of(vm, argv[0]);
    view.writable = false;
    return mpy__memoryview_new(vm, &view);
}

static mpy__obj memoryview_enter(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return MPY__OBJ(mpy__expect(vm, argv[0], &mpy__type_memoryview));
}

/* Lets go of the buffer, which leaves an empty view. */
static mpy__obj memoryview_release(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__memoryview *self = mpy__expect(vm, argv[0], &mpy__type_memoryview);
    self->bytes = (uint8_t *)self;
    self->owner = self;
    self->count = 0;
    return MPY__NONE;
}

static const mpy__builtin memoryview_methods[] = {
    MPY__KEYWORD_METHOD(MPY_QSTR_hex, mpy__bytes_hex, 1, 3),
    MPY__METHOD(MPY_QSTR_tobytes, mpy__elements_tobytes, 1, 1),
    MPY__METHOD(MPY_QSTR_tolist, mpy__elements_tolist, 1, 1),
    MPY__METHOD(MPY_QSTR_cast, memoryview_cast, 2, 2),
    MPY__METHOD(MPY_QSTR_toreadonly, memoryview_toreadonly, 1, 1),
    MPY__METHOD(MPY_QSTR_release, memoryview_release, 1, 1),
    MPY__METHOD(MPY_QSTR___enter__, memoryview_enter, 1, 1),
    MPY__METHOD(MPY_QSTR___exit__, memoryview_release, 4, 4),
    { 0 },
};

const mpy__type mpy__type_memoryview = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_memoryview,
    .flags = MPY__TYPE_SUBCLASSABLE,
    .methods = memoryview_methods,
    .make = memoryview_make,
    .print = memoryview_print,
    .hash = memoryview_hash,
    .compare = memoryview_compare,
    .length = mpy__elements_length,
    .contains = mpy__elements_contains,
    .get_item = memoryview_get_item,
    .set_item = memoryview_set_item,
    .iter = mpy__elements_iter,
    .view = memoryview_view,
    .get_attr = memoryview_get_attr,
};
