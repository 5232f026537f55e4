/*
 * The type memoryview: a row of elements at equal distances. It holds the buffer that it was made
 * from, so after a bytearray has moved to another buffer it shows the old contents.
 */
#include "object/buffer/array.h"
#include "object/class/type_hint.h"
#include "object/container/sequence.h"
#include "object/number/number.h"
#include "object/text/string_methods.h"

MPY__INLINE bool is_memoryview(mpy__obj value)
{
    const mpy__type *type = mpy__type_of(value);
    return type == &mpy__type_memoryview ||
           (type->flags & MPY__TYPE_CLASS && mpy__is_subtype(type, &mpy__type_memoryview));
}

static const mpy__export *export_new(mpy_vm *vm, mpy__export fields)
{
    mpy__export *export = mpy__new(vm, sizeof *export);
    *export = fields;
    return export;
}

/*
 * Only uctypes.bytearray_at() makes a buffer with more elements than a view can count. The view
 * has the first MAX_COUNT, and as on a board a slice of it cannot start beyond MAX_START.
 */
#define MAX_COUNT ((size_t)MPY__MIN((UINT64_C(1) << 54) - 1, MPY__MAX_COUNT))
#define MAX_START ((INT64_C(1) << 56) - 1)

MPY__INLINE mpy__obj memoryview_new(mpy_vm *vm, const mpy__type *type, mpy__memoryview fields)
{
    mpy__memoryview *self = mpy__object_new(vm, type, sizeof *self);
    fields.type = type;
    fields.was_hashed = false;
    *self = fields;
    return MPY__OBJ(self);
}

MPY__INLINE mpy__memoryview fields_of_view(mpy_vm *vm, mpy__obj object, const mpy__view *view,
                                           const mpy__tuple *shape)
{
    return (mpy__memoryview){
        .bytes = view->bytes,
        .count = MPY__MIN(mpy__elements_of_view(view).count, MAX_COUNT),
        .writable = view->writable,
        .typecode = (uint8_t)view->typecode,
        .export = export_new(vm, (mpy__export){ object, view->owner, 1, shape }),
    };
}

mpy__obj mpy__memoryview_new(mpy_vm *vm, const mpy__view *view)
{
    return memoryview_new(vm, &mpy__type_memoryview, fields_of_view(vm, MPY__NONE, view, NULL));
}

static mpy__obj memoryview_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    static const mpy__signature signature = { 1, 0, 1, { MPY_QSTR_object } };
    mpy__obj object;
    if (MPY__LIKELY(args->count == 1 && args->keyword_count == 0))
        object = args->values[0];
    else
        mpy__bind_args(vm, args, &signature, &object);
    if (is_memoryview(object))
        return memoryview_new(vm, type, *mpy__expect_memoryview(vm, object));
    mpy__view view = mpy__expect_data_view(vm, object);
    return memoryview_new(vm, type, fields_of_view(vm, object, &view, NULL));
}

static bool is_contiguous(const mpy__memoryview *self)
{
    return self->export->step == 1 || self->count <= 1;
}

/* The same elements side by side, in memory of their own. */
static mpy__elements gathered(mpy_vm *vm, const mpy__elements *elements)
{
    mpy__elements copy = *elements;
    copy.bytes = mpy__new_bytes(vm, MPY__MAX(copy.count * copy.width, 1));
    copy.stride = (ptrdiff_t)copy.width;
    mpy__elements_copy(vm, &copy, elements);
    return copy;
}

/* What reads a buffer needs adjacent elements, so for one with a step it gets a read-only copy. */
static bool memoryview_view(mpy_vm *vm, mpy__obj value, mpy__view *view)
{
    const mpy__memoryview *self = mpy__expect_memoryview(vm, value);
    *view = (mpy__view){
        .bytes = self->bytes,
        .size = self->count * mpy__element_size((char)self->typecode),
        .owner = self->export->owner,
        .typecode = (char)self->typecode,
        .writable = self->writable,
    };
    if (MPY__UNLIKELY(!is_contiguous(self))) {
        mpy__elements elements = mpy__elements_of(vm, value);
        view->owner = view->bytes = gathered(vm, &elements).bytes;
        view->writable = false;
    }
    return true;
}

MPY__INLINE const mpy__tuple *shape_of(mpy_vm *vm, mpy__obj self)
{
    return mpy__expect_memoryview(vm, self)->export->shape;
}

static void check_one_dimension(mpy_vm *vm, mpy__obj self)
{
    if (MPY__UNLIKELY(shape_of(vm, self)))
        mpy__raise(vm, &mpy__type_NotImplementedError, "this needs a memoryview of one dimension");
}

static uint64_t memoryview_length(mpy_vm *vm, mpy__obj value)
{
    const mpy__memoryview *self = mpy__expect_memoryview(vm, value);
    const mpy__tuple *shape = self->export->shape;
    if (shape && shape->count == 0)
        mpy__raise(vm, &mpy__type_TypeError, "0-dim memory has no length");
    return shape ? (size_t)mpy__small_value(shape->items[0]) : self->count;
}

static mpy__obj memoryview_iter(mpy_vm *vm, mpy__obj self)
{
    check_one_dimension(vm, self);
    return mpy__elements_iter(vm, self);
}

/* The elements that a slice selects. */
MPY__INLINE mpy__elements select_elements(mpy_vm *vm, mpy__obj self, mpy__obj slice)
{
    check_one_dimension(vm, self);
    mpy__slice_indices span = mpy__slice_convert(vm, slice);
    mpy__elements elements = mpy__elements_of(vm, self);
    if (MPY__UNLIKELY(elements.count == MAX_COUNT) && span.step > 0 && span.start > MAX_START)
        mpy__raise(vm, &mpy__type_OverflowError, "memoryview offset too large");
    mpy__slice_indices_resolve(&span, elements.count);
    if (span.count != 0)
        elements.bytes = mpy__element_place(&elements, (size_t)span.start);
    if (span.count > 1) /* Otherwise the step is of no use, and may be huge. */
        elements.stride *= span.step;
    elements.count = span.count;
    return elements;
}

static mpy__obj get_slice(mpy_vm *vm, mpy__obj self, mpy__obj slice)
{
    mpy__elements elements = select_elements(vm, self, slice);
    mpy__memoryview part = *(const mpy__memoryview *)mpy__pointer(self);
    part.bytes = elements.bytes;
    part.count = elements.count;
    if (elements.stride != part.export->step * (ptrdiff_t)elements.width) {
        ptrdiff_t step = elements.stride / (ptrdiff_t)elements.width;
        part.export =
            export_new(vm, (mpy__export){ part.export->object, part.export->owner, step, NULL });
    }
    return memoryview_new(vm, &mpy__type_memoryview, part);
}

/* A key may be a tuple with an item for each dimension. */
MPY__INLINE mpy__obj flat_key(mpy_vm *vm, mpy__obj self, mpy__obj key)
{
    const mpy__tuple *shape = shape_of(vm, self);
    if (MPY__UNLIKELY(shape))
        return mpy__view_shape_locate(vm, shape, key);
    if (MPY__LIKELY(!mpy__is_tuple(key)))
        return key;
    const mpy__tuple *tuple = mpy__pointer(key);
    if (tuple->count == 1)
        return tuple->items[0];
    bool is_slicing =
        tuple->count > 1 && mpy__is_slice(tuple->items[0]) && mpy__is_slice(tuple->items[1]);
    mpy__raise(vm, is_slicing ? &mpy__type_NotImplementedError : &mpy__type_TypeError,
               "cannot index 1-dimension view with %zu-element tuple", tuple->count);
}

static mpy__obj memoryview_get_item(mpy_vm *vm, mpy__obj self, mpy__obj key)
{
    return mpy__is_slice(key) ? get_slice(vm, self, key)
                              : mpy__elements_get(vm, self, flat_key(vm, self, key));
}

static void assign_slice(mpy_vm *vm, mpy__obj self, mpy__obj slice, mpy__obj value)
{
    mpy__elements target = select_elements(vm, self, slice);
    mpy__view view = mpy__expect_view(vm, value);
    mpy__elements source = mpy__elements_of_view(&view);
    bool is_alike = mpy__dialect_array_takes_raw_bytes(vm->dialect)
                        ? source.width == target.width
                        : source.typecode == target.typecode;
    if (source.count != target.count || !is_alike)
        mpy__raise(vm, &mpy__type_ValueError,
                   "memoryview assignment: lvalue and rvalue have different structures");
    if (target.stride != source.stride)
        source = gathered(vm, &source); /* They may overlap. */
    mpy__elements_copy(vm, &target, &source);
}

static mpy__element element_for(mpy_vm *vm, char typecode, mpy__obj value)
{
    if (!mpy__dialect_keeps_low_bits(vm->dialect) && mpy__typecode_is_integer(typecode)) {
        value = mpy__expect_index(vm, value);
        if (!mpy__typecode_holds(typecode, mpy__element_size(typecode), value))
            mpy__raise(vm, &mpy__type_ValueError, "memoryview: invalid value for format '%c'",
                       typecode);
    }
    return mpy__element_convert(vm, typecode, value);
}

static void memoryview_set_item(mpy_vm *vm, mpy__obj self, mpy__obj key, mpy__obj value)
{
    const mpy__memoryview *view = mpy__expect_memoryview(vm, self);
    if (value == MPY__NULL || !view->writable)
        mpy__raise(vm, &mpy__type_TypeError, "cannot %s memory",
                   view->writable ? "delete" : "modify read-only");
    if (mpy__is_slice(key)) {
        assign_slice(vm, self, key, value);
        return;
    }
    int64_t index = mpy__index_convert(vm, self, flat_key(vm, self, key));
    mpy__element element = element_for(vm, (char)view->typecode, value);
    mpy__elements elements = mpy__elements_of(vm, self);
    mpy__element_put(&elements, mpy__index_resolve(vm, self, index, elements.count), element);
}

static bool is_released(mpy__obj value)
{
    return is_memoryview(value) && !((const mpy__memoryview *)mpy__pointer(value))->export;
}

static bool have_same_shape(mpy_vm *vm, mpy__obj self, mpy__obj other)
{
    const mpy__tuple *ours = shape_of(vm, self);
    const mpy__tuple *theirs = is_memoryview(other) ? shape_of(vm, other) : NULL;
    return ours && theirs ? mpy__equal(vm, MPY__OBJ(ours), MPY__OBJ(theirs)) : ours == theirs;
}

static mpy__obj memoryview_compare(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    if (op != MPY__OP_EQUAL && op != MPY__OP_NOT_EQUAL)
        return mpy__compare_raw_bytes(vm, op, self, other);
    if (is_released(self) || is_released(other))
        return mpy__bool((self == other) == (op == MPY__OP_EQUAL));
    mpy__view view;
    if (!mpy__try_data_view(vm, other, &view))
        return MPY__NOT_IMPLEMENTED;
    if (!have_same_shape(vm, self, other))
        return mpy__bool(op == MPY__OP_NOT_EQUAL);
    mpy__elements left = mpy__elements_of(vm, self);
    mpy__elements right = mpy__elements_of_view(&view);
    return mpy__bool(mpy__elements_compare(vm, op, &left, &right));
}

/* It hashes as the bytes that it equals. One that is a key in a dict can still be released. */
static int64_t memoryview_hash(mpy_vm *vm, mpy__obj value)
{
    mpy__memoryview *self = mpy__pointer(value);
    if (is_released(value) && self->was_hashed)
        return (int64_t)self->count;
    if (mpy__expect_memoryview(vm, value)->writable)
        mpy__raise(vm, &mpy__type_ValueError, "cannot hash writable memoryview object");
    if (mpy__element_size((char)self->typecode) != 1)
        mpy__raise(vm, &mpy__type_ValueError,
                   "memoryview: hashing is restricted to formats 'B', 'b' or 'c'");
    mpy__text text = mpy__binary_text(vm, value);
    mpy__charge_bytes(vm, text.size);
    self->was_hashed = true;
    return mpy__text_hash(text);
}

static void memoryview_print(MPY__UNUSED mpy_vm *vm, mpy__obj self,
                             MPY__UNUSED mpy__print_style style, mpy__writer *out)
{
    mpy__write_string(out, is_released(self) ? "<released memoryview>" : "<memoryview>");
}

static mpy__obj one_tuple(mpy_vm *vm, int64_t number)
{
    return mpy__tuple_new(vm, 1, &(mpy__obj){ mpy__small(number) });
}

static mpy__obj strides_of(mpy_vm *vm, mpy__obj self)
{
    mpy__elements elements = mpy__elements_of(vm, self);
    const mpy__tuple *shape = shape_of(vm, self);
    return shape ? mpy__view_shape_strides(vm, shape, elements.width)
                 : one_tuple(vm, elements.stride);
}

static mpy__obj memoryview_get_attr(mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    switch (name) {
    case MPY_QSTR_itemsize:
        return mpy__small((int64_t)mpy__elements_of(vm, self).width);
    case MPY_QSTR_nbytes:
        return mpy__small(
            (int64_t)(mpy__elements_length(vm, self) * mpy__elements_of(vm, self).width));
    case MPY_QSTR_readonly:
        return mpy__bool(!mpy__expect_memoryview(vm, self)->writable);
    case MPY_QSTR_format:
        return mpy__str_of_ascii(mpy__expect_memoryview(vm, self)->typecode);
    case MPY_QSTR_obj:
        return mpy__expect_memoryview(vm, self)->export->object;
    case MPY_QSTR_shape:
        return shape_of(vm, self) ? MPY__OBJ(shape_of(vm, self))
                                  : one_tuple(vm, (int64_t)mpy__elements_length(vm, self));
    case MPY_QSTR_strides:
        return strides_of(vm, self);
    case MPY_QSTR_ndim:
        return mpy__small(shape_of(vm, self) ? (int64_t)shape_of(vm, self)->count : 1);
    case MPY_QSTR_suboffsets:
        mpy__expect_memoryview(vm, self);
        return MPY__OBJ(&mpy__empty_tuple);
    case MPY_QSTR_contiguous:
    case MPY_QSTR_c_contiguous:
        return mpy__bool(is_contiguous(mpy__expect_memoryview(vm, self)));
    case MPY_QSTR_f_contiguous:
        return mpy__bool(!shape_of(vm, self) && is_contiguous(mpy__pointer(self)));
    default:
        return MPY__NULL;
    }
}

static char expect_format(mpy_vm *vm, mpy__obj value)
{
    mpy__text text = mpy__expect_str(vm, value);
    size_t prefix = text.size == 2 && text.bytes[0] == '@';
    if (text.size != prefix + 1 || !text.bytes[prefix] ||
        !strchr("cbB?hHiIlLqQnNefdP", text.bytes[prefix]))
        mpy__raise(vm, &mpy__type_ValueError,
                   "memoryview: destination format must be a native single character format "
                   "prefixed with an optional '@'");
    return text.bytes[prefix];
}

/* cast(format, shape=None) */
static mpy__obj memoryview_cast(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { 2, 0, 3, { 0, MPY_QSTR_format, MPY_QSTR_shape } };
    mpy__obj values[3] = { MPY__NULL };
    mpy__bind_args(vm, args, &signature, values);
    mpy__obj object = mpy__expect_memoryview(vm, values[0])->export->object;
    if (!is_contiguous(mpy__pointer(values[0])))
        mpy__raise(vm, &mpy__type_TypeError,
                   "memoryview: casts are restricted to C-contiguous views");
    mpy__view view = mpy__expect_view(vm, values[0]);
    view.typecode = expect_format(vm, values[1]);
    if (view.size % mpy__element_size(view.typecode) != 0)
        mpy__raise(vm, &mpy__type_TypeError, "memoryview: length is not a multiple of itemsize");
    size_t count = mpy__elements_of_view(&view).count;
    const mpy__tuple *shape = values[2] ? mpy__view_shape_from(vm, values[2], count) : NULL;
    return memoryview_new(vm, &mpy__type_memoryview, fields_of_view(vm, object, &view, shape));
}

/* tobytes(order="C"). With one dimension, all orders are the same. */
static mpy__obj memoryview_tobytes(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { 1, 0, 2, { 0, MPY_QSTR_order } };
    mpy__obj values[] = { MPY__NULL, MPY__NONE };
    mpy__bind_args(vm, args, &signature, values);
    mpy__text order = values[1] == MPY__NONE ? MPY__TEXT("C") : mpy__expect_str(vm, values[1]);
    if (order.size != 1 || !memchr("CFA", order.bytes[0], 3))
        mpy__raise(vm, &mpy__type_ValueError, "order must be 'C', 'F' or 'A'");
    if (order.bytes[0] == 'F')
        check_one_dimension(vm, values[0]);
    return mpy__elements_tobytes(vm, 1, values);
}

static mpy__obj memoryview_tolist(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    const mpy__tuple *shape = shape_of(vm, argv[0]);
    mpy__obj list = mpy__elements_tolist(vm, argc, argv);
    return shape ? mpy__view_shape_nest(vm, shape, list) : list;
}

static mpy__obj memoryview_toreadonly(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__memoryview fields = *mpy__expect_memoryview(vm, argv[0]);
    fields.writable = false;
    return memoryview_new(vm, &mpy__type_memoryview, fields);
}

static mpy__obj memoryview_enter(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return MPY__OBJ(mpy__expect_memoryview(vm, argv[0]));
}

static mpy__obj memoryview_release(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__memoryview *self = mpy__expect(vm, argv[0], &mpy__type_memoryview);
    if (self->was_hashed)
        self->count = (uint32_t)memoryview_hash(vm, argv[0]);
    self->bytes = NULL;
    self->export = NULL;
    return MPY__NONE;
}

static const mpy__builtin memoryview_methods[] = {
    MPY__KEYWORD_METHOD(MPY_QSTR_hex, mpy__bytes_hex, 1, 3),
    MPY__KEYWORD_METHOD(MPY_QSTR_tobytes, memoryview_tobytes, 1, 2),
    MPY__METHOD(MPY_QSTR_tolist, memoryview_tolist, 1, 1),
    MPY__METHOD(MPY_QSTR_count, mpy__elements_count, 2, 2),
    MPY__METHOD(MPY_QSTR_index, mpy__elements_index, 2, 4),
    MPY__KEYWORD_METHOD(MPY_QSTR_cast, memoryview_cast, 1, 3),
    MPY__METHOD(MPY_QSTR_toreadonly, memoryview_toreadonly, 1, 1),
    MPY__METHOD(MPY_QSTR_release, memoryview_release, 1, 1),
    MPY__METHOD(MPY_QSTR___enter__, memoryview_enter, 1, 1),
    MPY__METHOD(MPY_QSTR___exit__, memoryview_release, 4, 4),
    MPY__GENERIC_TYPE_METHOD,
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
    .length = memoryview_length,
    .contains = mpy__elements_contains,
    .get_item = memoryview_get_item,
    .set_item = memoryview_set_item,
    .iter = memoryview_iter,
    .view = memoryview_view,
    .get_attr = memoryview_get_attr,
};
