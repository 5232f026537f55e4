/* Small services that several built-in modules share. */
#include "stdlib/support.h"

#include "base/utf8.h"
#include "object/class/class.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/text/codec/codec.h"

mpy__text mpy__expect_data(mpy_vm *vm, mpy__obj value)
{
    if (mpy__is_str(value))
        return mpy__str_text(vm, value);
    mpy__view view = mpy__expect_view(vm, value);
    return (mpy__text){ (const char *)view.bytes, view.size };
}

mpy__obj mpy__plain_path(mpy_vm *vm, mpy__obj value)
{
    if (mpy__is_str(value) || mpy__is_bytes(value))
        return value;
    mpy__obj path = mpy__call_special(vm, value, MPY_QSTR___fspath__, 0, NULL);
    if (path == MPY__NULL)
        mpy__raise(vm, &mpy__type_TypeError, "expected str, bytes or os.PathLike object, not %s",
                   mpy__type_name_of(vm, value));
    if (!mpy__is_str(path) && !mpy__is_bytes(path))
        mpy__raise(vm, &mpy__type_TypeError,
                   "expected %s.__fspath__() to return str or bytes, not %s",
                   mpy__type_name_of(vm, value), mpy__type_name_of(vm, path));
    return path;
}

const char *mpy__expect_path(mpy_vm *vm, mpy__obj value)
{
    value = mpy__plain_path(vm, value);
    mpy__writer encoded;
    mpy__writer_start(vm, &encoded);
    if (mpy__is_str(value))
        mpy__codec_encode(&(mpy__codec){ MPY__UTF8, MPY_QSTR_surrogateescape }, value, &encoded);
    mpy__text text = mpy__is_str(value) ? mpy__writer_text(&encoded) : mpy__expect_data(vm, value);
    mpy__charge_bytes(vm, text.size);
    if (mpy__bulk_find(vm, text, 0))
        mpy__raise(vm, &mpy__type_ValueError, "embedded null byte");
    return memcpy(mpy__new_bytes(vm, text.size + 1), text.bytes, text.size);
}

size_t mpy__skip_characters(mpy_vm *vm, mpy__text text, size_t offset, size_t count)
{
    for (; count > 0 && offset < text.size; count--) {
        mpy__pace(vm, count);
        do
            offset++;
        while (offset < text.size && mpy__utf8_is_continuation(text.bytes[offset]));
    }
    return offset;
}

void mpy__write_hex(mpy__writer *out, mpy__text data)
{
    static const char digits[] = "0123456789abcdef";
    char *next = mpy__writer_extend(out, 2 * data.size);
    for (size_t i = 0; i < data.size; i++) {
        mpy__pace(out->vm, i);
        *next++ = digits[(uint8_t)data.bytes[i] >> 4];
        *next++ = digits[data.bytes[i] & 15];
    }
}

static mpy__obj record_class_new(mpy_vm *vm, const mpy__record *record)
{
    mpy__dict *members = mpy__dict_new(vm, record->count);
    for (size_t i = 0; i < record->count; i++)
        mpy__dict_set(vm, members, record->fields[i], mpy__tuple_field_new(vm, i));
    mpy__obj base = MPY__OBJ(&mpy__type_tuple);
    return MPY__OBJ(mpy__class_new(vm, record->name, mpy__tuple_new(vm, 1, &base), members));
}

mpy__obj mpy__record_new(mpy_vm *vm, const mpy__record *record, const mpy__obj *items)
{
    mpy__obj *class = mpy__vm_state(vm, record, sizeof *class);
    if (*class == MPY__NULL)
        MPY__STORE(vm, *class, record_class_new(vm, record));
    mpy__obj tuple = mpy__tuple_new(vm, record->count, items);
    return mpy__type_tuple.make(vm, mpy__pointer(*class), &(mpy__args){ 1, &tuple, 0, NULL });
}

const mpy__type *mpy__error_class_of(mpy_vm *vm, const mpy__error_class *error)
{
    bool is_value_error = mpy__dialect_modules_raise_value_error(vm->dialect);
    if (is_value_error && !error->init)
        return &mpy__type_ValueError;
    const mpy__type **class = mpy__vm_state(vm, error, sizeof(const mpy__type *));
    if (*class)
        return *class;
    mpy__dict *members = mpy__dict_new(vm, 2);
    mpy__dict_set(vm, members, MPY_QSTR___module__,
                  is_value_error ? MPY_QSTR_builtins : error->module);
    if (error->init)
        mpy__dict_set(vm, members, MPY_QSTR___init__, MPY__OBJ(error->init));
    mpy__obj bases = mpy__tuple_new(vm, 1, &(mpy__obj){ MPY__OBJ(error->base) });
    MPY__STORE(
        vm, *class,
        mpy__class_new(vm, is_value_error ? MPY_QSTR_ValueError : error->name, bases, members));
    return *class;
}
