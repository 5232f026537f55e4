/*
 * The adapter through which C uses a stream that is written in Python.
 *
 * In the default dialect a subclass of IOBase follows MicroPython's protocol. readinto() and
 * write() get a bytearray, and return how many bytes they handled, or a negated errno. If it has
 * ioctl(), that is how it is flushed and closed.
 */
#include "stdlib/io/stream.h"

#include "object/number/int.h"

enum { READ_AHEAD_SIZE = 8192, IOCTL_FLUSH = 1, IOCTL_CLOSE = 4 };

typedef struct adapter {
    mpy__stream stream;
    mpy__obj object;
    mpy__text unread;
    mpy__obj unread_owner;
    bool is_binary;
    bool is_buffer; /* It belongs to a TextIOWrapper, so it reads ahead and writes `bytes`. */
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
        mpy__raise_os_error(vm, MPY__EAGAIN);
    int64_t count = mpy__expect_clamped_int(vm, result);
    if (count < 0)
        mpy__raise_os_error(vm, count < -INT32_MAX ? MPY__EIO : (int)-count);
    if ((uint64_t)count > size)
        mpy__raise_os_error(vm, MPY__EIO);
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

static mpy__obj read_ahead(mpy_vm *vm, mpy__obj object)
{
    mpy__obj name = mpy__find_attr(vm, object, MPY_QSTR_read1) ? MPY_QSTR_read1 : MPY_QSTR_read;
    if (!mpy__find_attr(vm, object, name))
        return read_one_byte(vm, object);
    mpy__view data =
        mpy__expect_view(vm, call_required(vm, object, name, MPY__SMALL(READ_AHEAD_SIZE)));
    return mpy__bytes_new(vm, (mpy__text){ (const char *)data.bytes, data.size });
}

/* Nothing can be put back into the object, so as a rule it is asked for one byte at a time. */
static mpy__text adapter_peek(mpy_vm *vm, mpy__stream *stream, MPY__UNUSED size_t wanted)
{
    adapter *self = (adapter *)stream;
    if (self->unread.size == 0) {
        MPY__STORE(vm, self->unread_owner,
                   (self->is_buffer ? read_ahead : read_one_byte)(vm, self->object));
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
            mpy__raise_os_error(vm, MPY__EIO);
        data = (mpy__text){ data.bytes + count, data.size - count };
    }
}

static int64_t adapter_seek(mpy_vm *vm, mpy__stream *stream, int64_t offset, mpy__whence whence)
{
    adapter *self = (adapter *)stream;
    int64_t ahead = whence == MPY__SEEK_CUR ? (int64_t)self->unread.size : 0;
    if (whence != MPY__SEEK_CUR || offset != 0) {
        mpy__obj argv[] = { mpy__int_new(vm, offset - ahead), mpy__small(whence) };
        mpy__call_method(vm, self->object, MPY_QSTR_seek, MPY__COUNT(argv), argv);
        self->unread.size = 0;
    }
    mpy__obj position = mpy__call_method(vm, self->object, MPY_QSTR_tell, 0, NULL);
    return mpy__expect_clamped_int(vm, position) - (int64_t)self->unread.size;
}

static void adapter_truncate(mpy_vm *vm, mpy__stream *stream, int64_t size)
{
    call_required(vm, ((adapter *)stream)->object, MPY_QSTR_truncate, mpy__int_new(vm, size));
}

static bool adapter_is_able(mpy_vm *vm, mpy__stream *stream, mpy__ability ability)
{
    static const mpy__obj names[] = { [MPY__READABLE] = MPY_QSTR_readable,
                                      [MPY__WRITABLE] = MPY_QSTR_writable,
                                      [MPY__SEEKABLE] = MPY_QSTR_seekable,
                                      [MPY__INTERACTIVE] = MPY_QSTR_isatty };
    mpy__obj method = mpy__find_attr(vm, ((adapter *)stream)->object, names[ability]);
    return method && mpy__is_true(vm, mpy__call(vm, method, 0, NULL));
}

static size_t adapter_write(mpy_vm *vm, mpy__stream *stream, mpy__text data)
{
    const adapter *self = (adapter *)stream;
    if (self->unread.size > 0 && adapter_is_able(vm, stream, MPY__SEEKABLE))
        adapter_seek(vm, stream, adapter_seek(vm, stream, 0, MPY__SEEK_CUR), MPY__SEEK_SET);
    if (self->is_buffer)
        call_required(vm, self->object, MPY_QSTR_write, mpy__bytes_new(vm, data));
    else if (self->is_binary)
        write_bytes(vm, self->object, data);
    else
        call_required(vm, self->object, MPY_QSTR_write, mpy__stream_str(vm, stream, data));
    return data.size;
}

static bool follows_board_protocol(mpy_vm *vm, mpy__obj object)
{
    return mpy__dialect_has_board_stream_protocol(vm->dialect) &&
           mpy__is_instance(object, &mpy__type_IOBase) &&
           !mpy__find_attr(vm, object, MPY_QSTR__takes_str);
}

static void control(mpy_vm *vm, mpy__obj object, int request, mpy__obj method_name)
{
    mpy__obj ioctl =
        follows_board_protocol(vm, object) ? mpy__find_attr(vm, object, MPY_QSTR_ioctl) : MPY__NULL;
    if (!ioctl) {
        call_optional(vm, object, method_name);
        return;
    }
    mpy__obj result = mpy__call(vm, ioctl, 2, (mpy__obj[]){ mpy__small(request), MPY__SMALL(0) });
    if (result != MPY__NONE)
        checked_count(vm, result, SIZE_MAX);
}

static void adapter_flush(mpy_vm *vm, mpy__stream *stream)
{
    control(vm, ((adapter *)stream)->object, IOCTL_FLUSH, MPY_QSTR_flush);
}

static void adapter_close(mpy_vm *vm, mpy__stream *stream)
{
    control(vm, ((adapter *)stream)->object, IOCTL_CLOSE, MPY_QSTR_close);
}

static const mpy__stream_operations adapter_operations = {
    .peek = adapter_peek,
    .consume = adapter_consume,
    .write = adapter_write,
    .seek = adapter_seek,
    .truncate = adapter_truncate,
    .is_able = adapter_is_able,
    .flush = adapter_flush,
    .close = adapter_close,
};

static bool takes_bytes(mpy_vm *vm, mpy__obj object)
{
    if (mpy__is_instance(object, &mpy__type_stream))
        return !((const mpy__stream *)mpy__pointer(object))->operations->is_text;
    return follows_board_protocol(vm, object);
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
    self->is_binary = is_binary || takes_bytes(vm, object);
    self->stream.allows_surrogates = true;
    return &self->stream;
}

mpy__stream *mpy__stream_of_buffer(mpy_vm *vm, mpy__obj object)
{
    mpy__stream *stream = mpy__stream_of(vm, object, true);
    if (MPY__OBJ(stream) != object)
        ((adapter *)stream)->is_buffer = true;
    return stream;
}
