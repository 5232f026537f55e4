/* The parts of reading that do not depend on the format. */
#include "api/transfer/input.h"

#include "object/buffer/bytes.h"

void mpy__input_refuse(const mpy__input *in, const uint8_t *place, const char *fault)
{
    mpy__writer message;
    mpy__writer_start(in->vm, &message);
    mpy__write_format(&message, "bad encoding at offset %zu: %s%c", (size_t)(place - in->start),
                      fault, '\0');
    mpy__refuse(in->vm, MPY_ERR_DAMAGED, message.bytes);
}

void mpy__input_check_utf8(const mpy__input *in, mpy__text text)
{
    size_t valid = mpy__bulk_valid_prefix(in->vm, text, false);
    if (valid != text.size)
        mpy__input_refuse(in, (const uint8_t *)text.bytes + valid, "the text is not UTF-8");
}

mpy__obj mpy__input_str(const mpy__input *in, mpy__text text)
{
    mpy__input_check_utf8(in, text);
    return mpy__str_new(in->vm, text);
}

mpy__obj mpy__input_key(mpy__input *in, mpy__text text)
{
    enum { LONGEST_KEY = 64 };
    if (text.size > LONGEST_KEY)
        return mpy__input_str(in, text);
    mpy__obj *key = &in->keys[mpy__text_hash(text) % MPY__INPUT_KEY_COUNT];
    if (*key == MPY__NULL || !mpy__text_equal(mpy__str_text(in->vm, *key), text))
        *key = mpy__input_str(in, text);
    return *key;
}

mpy__obj mpy__input_bytearray(const mpy__input *in, mpy__text contents)
{
    return in->flags & MPY_TRANSFER_NO_BYTEARRAYS ? mpy__bytes_new(in->vm, contents)
                                                  : mpy__bytearray_new(in->vm, contents);
}

mpy__obj mpy__input_handle(const mpy__input *in, const uint8_t *place, mpy_value handle)
{
    if (!(in->flags & MPY_TRANSFER_HANDLES))
        mpy__input_refuse(in, place, "a handle needs MPY_TRANSFER_HANDLES");
    return mpy__handle_object(in->vm, handle);
}
