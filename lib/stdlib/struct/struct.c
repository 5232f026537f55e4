/*
 * The module struct. Each function is also a method of Struct, and takes a format or a Struct as
 * its first argument.
 */
#include "object/container/dict.h"
#include "object/number/int.h"
#include "stdlib/modules.h"
#include "stdlib/struct/layout.h"
#include "stdlib/support.h"

enum { LOCAL_FIELDS = 32 };

typedef struct struct_object {
    const mpy__type *type;
    mpy__obj format;
    mpy__struct_layout layout;
} struct_object;

static const mpy__type struct_type;

/* A copy, so that Python code which calls a Struct's __init__ again cannot change it under us. */
MPY__INLINE mpy__struct_layout layout_of(mpy_vm *vm, mpy__obj format, mpy__struct_field *room,
                                         size_t room_count)
{
    if (!mpy__is_str(format) && mpy__is_instance(format, &struct_type))
        return ((const struct_object *)mpy__pointer(format))->layout;
    return mpy__struct_read(vm, format, room, room_count);
}

/* The `size` bytes at `offset`, which counts from the end if it is negative. */
static uint8_t *locate(mpy_vm *vm, mpy__view view, int64_t offset, size_t size, const char *verb)
{
    uint64_t start = offset < 0 ? view.size + (uint64_t)offset : (uint64_t)offset;
    if (start <= view.size && size <= view.size - start)
        return view.bytes + start;
    if (offset < 0 && start > view.size)
        mpy__raise(vm, mpy__struct_error(vm), "offset %lld out of range for %zu-byte buffer",
                   (long long)offset, view.size);
    if (offset < 0)
        mpy__raise(vm, mpy__struct_error(vm), "%s to %s %zu bytes at offset %lld",
                   *verb == 'p' ? "no space" : "not enough data", verb, size, (long long)offset);
    mpy__raise(vm, mpy__struct_error(vm),
               "%s_%s requires a buffer of at least %llu bytes for %sing %zu bytes at offset %lld "
               "(actual buffer size is %zu)",
               verb, *verb == 'p' ? "into" : "from", (unsigned long long)start + size, verb, size,
               (long long)offset, view.size);
}

static mpy__obj struct_calcsize(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__struct_field room[LOCAL_FIELDS];
    return mpy__small((int64_t)layout_of(vm, argv[0], room, LOCAL_FIELDS).size);
}

static mpy__obj struct_pack(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__struct_field room[LOCAL_FIELDS];
    mpy__struct_layout layout = layout_of(vm, argv[0], room, LOCAL_FIELDS);
    mpy__string *result = mpy__bytes_allocate(vm, layout.size);
    mpy__struct_pack(vm, &layout, argc - 1, argv + 1, result->bytes);
    return MPY__OBJ(result);
}

/* pack_into(format, buffer, offset, *values). If it fails, the buffer is unchanged. */
static mpy__obj struct_pack_into(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__struct_field room[LOCAL_FIELDS];
    mpy__struct_layout layout = layout_of(vm, argv[0], room, LOCAL_FIELDS);
    if (argc < 3)
        mpy__raise(vm, mpy__struct_error(vm), "pack_into expected %s argument",
                   argc == 1 ? "buffer" : "offset");
    size_t size = layout.size;
    int64_t offset = mpy__expect_int(vm, argv[2]);
    locate(vm, mpy__expect_writable_view(vm, argv[1]), offset, size, "pack");
    mpy__writer staging;
    mpy__writer_start(vm, &staging);
    char *packed = memset(mpy__writer_extend(&staging, size), 0, size);
    mpy__struct_pack(vm, &layout, argc - 3, argv + 3, packed);
    memcpy(locate(vm, mpy__expect_writable_view(vm, argv[1]), offset, size, "pack"), packed, size);
    return MPY__NONE;
}

/* On a board it is another name for unpack_from(). */
static mpy__obj struct_unpack(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    bool is_exact = !mpy__dialect_struct_ignores_counts(vm->dialect);
    if (is_exact)
        mpy__check_args(vm, &(mpy__args){ .count = argc }, 2, 2);
    mpy__struct_field room[LOCAL_FIELDS];
    mpy__struct_layout layout = layout_of(vm, argv[0], room, LOCAL_FIELDS);
    int64_t offset = argc > 2 ? mpy__expect_int(vm, argv[2]) : 0;
    mpy__view view = mpy__expect_data_view(vm, argv[1]);
    if (view.size < layout.size || (is_exact && view.size != layout.size))
        mpy__raise(vm, mpy__struct_error(vm), "unpack requires a buffer of %zu bytes", layout.size);
    return mpy__struct_unpack(vm, &layout, locate(vm, view, offset, layout.size, "unpack"));
}

static mpy__obj struct_unpack_from(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { 2, 0, 3, { 0, MPY_QSTR_buffer, MPY_QSTR_offset } };
    mpy__obj values[] = { MPY__NULL, MPY__NULL, MPY__SMALL(0) };
    mpy__bind_args(vm, args, &signature, values);
    mpy__struct_field room[LOCAL_FIELDS];
    mpy__struct_layout layout = layout_of(vm, values[0], room, LOCAL_FIELDS);
    int64_t offset = mpy__expect_int(vm, values[2]);
    mpy__view view = mpy__expect_data_view(vm, values[1]);
    return mpy__struct_unpack(vm, &layout, locate(vm, view, offset, layout.size, "unpack"));
}

typedef struct unpack_iterator {
    const mpy__type *type;
    mpy__struct_layout layout;
    mpy__view rest;
} unpack_iterator;

static mpy__obj iterator_next(mpy_vm *vm, mpy__obj value)
{
    unpack_iterator *self = mpy__pointer(value);
    if (self->rest.size == 0)
        return MPY__NULL;
    mpy__obj values = mpy__struct_unpack(vm, &self->layout, self->rest.bytes);
    self->rest.bytes += self->layout.size;
    self->rest.size -= self->layout.size;
    return values;
}

static const mpy__type iterator_type;

static mpy__obj iterator_length_hint(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const unpack_iterator *self = mpy__expect(vm, argv[0], &iterator_type);
    return mpy__small((int64_t)(self->rest.size / self->layout.size));
}

static const mpy__builtin iterator_methods[] = {
    MPY__METHOD(MPY_QSTR___length_hint__, iterator_length_hint, 1, 1),
    { 0 },
};

static const mpy__type iterator_type = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_unpack_iterator,
    .methods = iterator_methods,
    .next = iterator_next,
};

static mpy__obj struct_iter_unpack(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__struct_layout layout = layout_of(vm, argv[0], NULL, 0);
    mpy__view view = mpy__expect_data_view(vm, argv[1]);
    if (layout.size == 0)
        mpy__raise(vm, mpy__struct_error(vm),
                   "cannot iteratively unpack with a struct of length 0");
    if (view.size % layout.size != 0)
        mpy__raise(vm, mpy__struct_error(vm),
                   "iterative unpacking requires a buffer of a multiple of %zu bytes", layout.size);
    unpack_iterator *self = mpy__object_new(vm, &iterator_type, sizeof *self);
    self->layout = layout;
    self->rest = view;
    return MPY__OBJ(self);
}

static mpy__obj struct_make(mpy_vm *vm, const mpy__type *type, MPY__UNUSED const mpy__args *args)
{
    struct_object *self = mpy__object_new(vm, type, sizeof *self);
    self->format = MPY__EMPTY_STR;
    return MPY__OBJ(self);
}

static void struct_init(mpy_vm *vm, mpy__obj value, const mpy__args *args)
{
    static const mpy__signature signature = { 1, 0, 1, { MPY_QSTR_format } };
    mpy__obj format;
    mpy__bind_args(vm, args, &signature, &format);
    mpy__struct_layout layout = mpy__struct_read(vm, format, NULL, 0);
    struct_object *self = mpy__pointer(value);
    MPY__STORE(vm, self->format, mpy__str_new(vm, mpy__str_text(vm, format)));
    MPY__STORE(vm, self->layout, layout);
}

static void struct_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                         mpy__writer *out)
{
    mpy__write_format(out, "%s(", mpy__type_name_of(vm, self));
    mpy__print(vm, ((const struct_object *)mpy__pointer(self))->format, MPY__PRINT_REPR, out);
    mpy__write_byte(out, ')');
}

static mpy__obj struct_get_attr(MPY__UNUSED mpy_vm *vm, mpy__obj value, mpy__obj name)
{
    const struct_object *self = mpy__pointer(value);
    if (name == MPY_QSTR_size)
        return mpy__small((int64_t)self->layout.size);
    return name == MPY_QSTR_format ? self->format : MPY__NULL;
}

static const mpy__builtin struct_methods[] = {
    MPY__METHOD(MPY_QSTR_iter_unpack, struct_iter_unpack, 2, 2),
    MPY__METHOD(MPY_QSTR_pack, struct_pack, 1, MPY__ANY_COUNT),
    MPY__METHOD(MPY_QSTR_pack_into, struct_pack_into, 1, MPY__ANY_COUNT),
    MPY__METHOD(MPY_QSTR_unpack, struct_unpack, 2, 2),
    MPY__KEYWORD_METHOD(MPY_QSTR_unpack_from, struct_unpack_from, 1, 3),
    { 0 },
};

static const mpy__type struct_type = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_Struct,
    .flags = MPY__TYPE_SUBCLASSABLE,
    .methods = struct_methods,
    .make = struct_make,
    .init = struct_init,
    .print = struct_print,
    .get_attr = struct_get_attr,
};

static const mpy__builtin functions[] = {
    MPY__FUNCTION(MPY_QSTR_calcsize, struct_calcsize, 1, 1),
    MPY__FUNCTION(MPY_QSTR_iter_unpack, struct_iter_unpack, 2, 2),
    MPY__FUNCTION(MPY_QSTR_pack, struct_pack, 1, MPY__ANY_COUNT),
    MPY__FUNCTION(MPY_QSTR_pack_into, struct_pack_into, 1, MPY__ANY_COUNT),
    MPY__FUNCTION(MPY_QSTR_unpack, struct_unpack, 2, 3),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_unpack_from, struct_unpack_from, 1, 3),
    { 0 },
};

static void add_classes(mpy_vm *vm, mpy__dict *globals)
{
    mpy__dict_set(vm, globals, MPY_QSTR_Struct, MPY__OBJ(&struct_type));
    mpy__dict_set(vm, globals, MPY_QSTR_error, MPY__OBJ(mpy__struct_error(vm)));
}

const mpy__module_definition mpy__module_struct = {
    .name = MPY_QSTR_struct,
    .functions = functions,
    .add_members = add_classes,
};
