/*
 * Streams written in Python: their base class IOBase, and the adapter through which C uses them.
 *
 * A subclass of IOBase follows MicroPython's protocol. readinto() and write() get a bytearray, and
 * return how many bytes they handled, or a negated errno.
 */
#include "stdlib/io/stream.h"

#include "object/number/int.h"

typedef struct adapter {
    mpy__stream stream;
    mpy__obj object;
    mpy__text unread;
    mpy__obj unread_owner;
    bool is_binary;
} adapter;

static MPY__RAISES void raise_unsupported(mpy_vm *vm)
{
    mpy__raise(vm, &mpy__type_OSError, "stream operation not supported");
}

static mpy__obj call_required(mpy_vm *vm, mpy__obj object, mpy__obj name, mpy__obj argument)
{
    mpy__obj method = mpy__find_attr(vm, object, name);
    if (method == MPY__NULL)
        raise_unsupported(vm);
    return mpy__call(vm, method, 1, &argument);
}

static void call_optional(mpy_vm *vm, mpy__obj object, mpy__obj name)
{
    mpy__obj method = mpy__find_attr(vm, object, name);
    if (method != MPY__NULL)
        mpy__call(vm, method, 0, NULL);
}

/* What readinto() or write() returned, when it was offered `size` bytes. */
static size_t checked_count(mpy_vm *vm, mpy__obj result, size_t size)
{
    if (result == MPY__NONE)
        mpy__raise_os_error(vm, EAGAIN);
    int64_t count = mpy__expect_clamped_int(vm, result);
    if (count < 0)
        mpy__raise_os_error(vm, count < -INT32_MAX ? EIO : (int)-count);
    if ((size_t)count > size)
        mpy__raise_os_error(vm, EIO);
    return (size_t)count;
}

static mpy__obj read_one_byte(mpy_vm *vm, mpy__obj object)
{
    mpy__obj readinto = mpy__find_attr(vm, object, MPY_QSTR_readinto);
    if (readinto == MPY__NULL) {
        mpy__obj data = call_required(vm, object, MPY_QSTR_read, MPY__SMALL(1));
        return mpy__bytes_new(vm, mpy__expect_data(vm, data));
    }
    mpy__obj buffer = mpy__bytearray_new(vm, MPY__TEXT("\0"));
    size_t count = checked_count(vm, mpy__call(vm, readinto, 1, &buffer), 1);
    mpy__text data = mpy__expect_data(vm, buffer);
    return mpy__bytes_new(vm, (mpy__text){ data.bytes, MPY__MIN(count, data.size) });
}

/* Nothing can be put back into the object, so it is asked for one byte at a time. */
static mpy__text adapter_peek(mpy_vm *vm, mpy__stream *stream, MPY__UNUSED size_t wanted)
{
    adapter *self = (adapter *)stream;
    if (self->unread.size == 0) {
        self->unread_owner = read_one_byte(vm, self->object);
        self->unread = mpy__expect_data(vm, self->unread_owner);
    }
    return self->unread;
}

static void adapter_consume(mpy__stream *stream, size_t size)
{
    adapter *self = (adapter *)stream;
    self->unread.bytes += size;
    self->unread.size -= size;
}

static void write_bytes(mpy_vm *vm, mpy__obj object, mpy__text data)
{
    while (data.size > 0) {
        mpy__charge(vm, 1 + data.size / 64);
        mpy__obj result = call_required(vm, object, MPY_QSTR_write, mpy__bytearray_new(vm, data));
        size_t count = result == MPY__NONE ? data.size : checked_count(vm, result, data.size);
        if (count == 0)
            mpy__raise_os_error(vm, EIO);
        data = (mpy__text){ data.bytes + count, data.size - count };
    }
}

static size_t adapter_write(mpy_vm *vm, mpy__stream *stream, mpy__text data)
{
    const adapter *self = (adapter *)stream;
    if (self->is_binary)
        write_bytes(vm, self->object, data);
    else
        call_required(vm, self->object, MPY_QSTR_write, mpy__str_decode(vm, data));
    return data.size;
}

static void adapter_flush(mpy_vm *vm, mpy__stream *stream)
{
    call_optional(vm, ((adapter *)stream)->object, MPY_QSTR_flush);
}

static void adapter_close(mpy_vm *vm, mpy__stream *stream)
{
    call_optional(vm, ((adapter *)stream)->object, MPY_QSTR_close);
}

static const mpy__stream_operations adapter_operations = {
    .peek = adapter_peek,
    .consume = adapter_consume,
    .write = adapter_write,
    .flush = adapter_flush,
    .close = adapter_close,
};

static bool takes_bytes(mpy__obj object)
{
    if (mpy__is_instance(object, &mpy__type_stream))
        return !((const mpy__stream *)mpy__pointer(object))->operations->is_text;
    return mpy__is_instance(object, &mpy__type_IOBase);
}

mpy__stream *mpy__stream_of(mpy_vm *vm, mpy__obj object, bool is_binary)
{
    if (mpy__is_plain_stream(object))
        return mpy__pointer(object);
    if (!mpy__find_attr(vm, object, MPY_QSTR_write) && !mpy__find_attr(vm, object, MPY_QSTR_read) &&
        !mpy__find_attr(vm, object, MPY_QSTR_readinto))
        raise_unsupported(vm);
    adapter *self = mpy__stream_new(vm, &mpy__type_stream, sizeof *self, &adapter_operations);
    self->object = object;
    self->is_binary = is_binary || takes_bytes(object);
    return &self->stream;
}

static mpy__obj iobase_make(mpy_vm *vm, const mpy__type *type, MPY__UNUSED const mpy__args *args)
{
    /* IOBase.__new__(StringIO) must not make a stream without operations. */
    if (mpy__is_subtype(type, &mpy__type_stream))
        mpy__raise(vm, &mpy__type_TypeError, "can't create '%s' instances",
                   mpy__type_name(vm, type));
    return MPY__OBJ(mpy__object_new(vm, type, sizeof(mpy__object)));
}

static mpy__obj iobase_enter(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    if (mpy__is_instance(argv[0], &mpy__type_stream))
        mpy__stream_check_open(vm, mpy__pointer(argv[0]));
    return argv[0];
}

static mpy__obj iobase_exit(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    call_optional(vm, argv[0], MPY_QSTR_close);
    return MPY__NONE;
}

static const mpy__builtin iobase_methods[] = {
    MPY__METHOD(MPY_QSTR___enter__, iobase_enter, 1, 1),
    MPY__METHOD(MPY_QSTR___exit__, iobase_exit, 1, 4),
    { 0 },
};

const mpy__type mpy__type_IOBase = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_IOBase,
    .flags = MPY__TYPE_SUBCLASSABLE,
    .methods = iobase_methods,
    .make = iobase_make,
};
