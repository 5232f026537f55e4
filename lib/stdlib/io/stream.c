/* The methods that all built-in streams share. */
#include "stdlib/io/stream.h"

#include "base/utf8.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/number/int.h"

enum { LINE_SIZE_HINT = 256 };

void *mpy__stream_new(mpy_vm *vm, const mpy__type *type, size_t size,
                      const mpy__stream_operations *operations)
{
    mpy__stream *stream = mpy__object_new(vm, type, size);
    stream->operations = operations;
    return stream;
}

void mpy__stream_check_open(mpy_vm *vm, const mpy__stream *stream)
{
    if (MPY__LIKELY(!stream->is_closed))
        return;
    if (stream->operations->closed_errno)
        mpy__raise_os_error(vm, stream->operations->closed_errno);
    mpy__raise(vm, &mpy__type_ValueError, "I/O operation on closed file%s",
               mpy__is_instance(MPY__OBJ(stream), &mpy__type_StringIO) ? "" : ".");
}

/* Streams can wrap each other to any depth. */
static const mpy__stream_operations *enter(mpy_vm *vm, const mpy__stream *stream)
{
    mpy__check_stack(vm);
    mpy__charge(vm, 1);
    mpy__stream_check_open(vm, stream);
    return stream->operations;
}

mpy__text mpy__stream_peek(mpy_vm *vm, mpy__stream *stream, size_t wanted)
{
    return enter(vm, stream)->peek(vm, stream, wanted);
}

size_t mpy__stream_write(mpy_vm *vm, mpy__stream *stream, mpy__text data)
{
    mpy__charge_bytes(vm, data.size);
    return enter(vm, stream)->write(vm, stream, data);
}

int64_t mpy__stream_seek(mpy_vm *vm, mpy__stream *stream, int64_t offset, mpy__whence whence)
{
    if (!enter(vm, stream)->seek)
        mpy__raise_os_error(vm, MPY__ESPIPE);
    return stream->operations->seek(vm, stream, offset, whence);
}

void mpy__stream_flush(mpy_vm *vm, mpy__stream *stream)
{
    if (enter(vm, stream)->flush)
        stream->operations->flush(vm, stream);
}

void mpy__stream_close(mpy_vm *vm, mpy__stream *stream)
{
    mpy__check_stack(vm);
    bool was_closed = stream->is_closed;
    stream->is_closed = true;
    if (!was_closed && stream->operations->close)
        stream->operations->close(vm, stream);
}

void mpy__stream_truncate(mpy_vm *vm, mpy__stream *stream, int64_t size)
{
    if (!enter(vm, stream)->truncate)
        mpy__raise_unsupported(vm, "truncate");
    stream->operations->truncate(vm, stream, size);
}

bool mpy__stream_is_able(mpy_vm *vm, mpy__stream *stream, mpy__ability ability)
{
    if (enter(vm, stream)->is_able)
        return stream->operations->is_able(vm, stream, ability);
    return ability == MPY__SEEKABLE ? stream->operations->seek != NULL
                                    : ability != MPY__INTERACTIVE;
}

mpy__text mpy__stream_data(mpy_vm *vm, const mpy__stream *stream, mpy__obj value)
{
    bool is_text = stream->operations->is_text;
    if (is_text == mpy__is_str(value) || mpy__dialect_streams_mix_text_and_bytes(vm->dialect))
        return mpy__expect_data(vm, value);
    if (is_text)
        mpy__raise(vm, &mpy__type_TypeError, "write() argument must be str, not %s",
                   mpy__type_name_of(vm, value));
    mpy__raise(vm, &mpy__type_TypeError, "a bytes-like object is required, not 'str'");
}

/* How much more a read may take. */
typedef struct allowance {
    size_t items;         /* Bytes or characters; SIZE_MAX for any number. */
    size_t continuations; /* The bytes that the last character still lacks. */
} allowance;

/* The size of the prefix of `ready` that is allowed, which is deducted. */
static size_t take(allowance *left, mpy__text ready, bool is_text)
{
    if (left->items == SIZE_MAX)
        return ready.size;
    size_t size = 0;
    if (!is_text) {
        size = MPY__MIN(left->items, ready.size);
        left->items -= size;
        return size;
    }
    for (; size < ready.size && left->items + left->continuations > 0; size++) {
        if (left->continuations > 0) {
            left->continuations--;
        } else {
            left->continuations = mpy__utf8_width(ready.bytes[size]) - 1;
            left->items--;
        }
    }
    return size;
}

mpy__obj mpy__stream_str(mpy_vm *vm, const mpy__stream *stream, mpy__text text)
{
    if (stream->allows_surrogates && mpy__bulk_valid_prefix(vm, text, true) == text.size)
        return mpy__str_new(vm, text);
    return mpy__str_decode(vm, text);
}

static mpy__obj result_new(mpy_vm *vm, const mpy__stream *stream, mpy__text text)
{
    return stream->operations->is_text ? mpy__stream_str(vm, stream, text)
                                       : mpy__bytes_new(vm, text);
}

/* The size of `text` up to and including the first byte that may end a line. */
static size_t size_to_break(mpy__text text)
{
    for (size_t i = 0; i < text.size; i++) {
        if (text.bytes[i] == '\n' || text.bytes[i] == '\r')
            return i + 1;
    }
    return text.size;
}

static bool is_whole_line(mpy__newline newline, mpy__text line)
{
    char last = line.bytes[line.size - 1];
    if (newline == MPY__NEWLINE_CRLF)
        return last == '\n' && line.size > 1 && line.bytes[line.size - 2] == '\r';
    return last == (newline == MPY__NEWLINE_CR ? '\r' : '\n');
}

/* A line of a text stream in which "\r" has a part in ending lines. */
static mpy__obj read_untranslated_line(mpy_vm *vm, mpy__stream *stream, size_t limit)
{
    allowance left = { limit, 0 };
    mpy__writer out;
    mpy__writer_start(vm, &out);
    for (bool is_after_cr = false; left.items + left.continuations > 0;) {
        mpy__text ready = mpy__stream_peek(vm, stream, LINE_SIZE_HINT);
        if (ready.size == 0 || (is_after_cr && ready.bytes[0] != '\n'))
            break;
        ready.size = MPY__MIN(ready.size, (size_t)MPY__PIECE_SIZE);
        ready.size = take(&left, (mpy__text){ ready.bytes, size_to_break(ready) }, true);
        mpy__write(&out, ready);
        stream->operations->consume(stream, ready.size);
        if (is_whole_line(stream->newline, mpy__writer_text(&out)))
            break;
        is_after_cr = stream->newline == MPY__NEWLINE_ANY && out.bytes[out.size - 1] == '\r';
    }
    return result_new(vm, stream, mpy__writer_text(&out));
}

static mpy__obj read_items(mpy_vm *vm, mpy__stream *stream, size_t limit, bool is_line)
{
    bool is_text = enter(vm, stream)->is_text;
    if (is_line && stream->newline >= MPY__NEWLINE_ANY)
        return read_untranslated_line(vm, stream, limit);
    allowance left = { limit, 0 };
    mpy__writer out;
    mpy__writer_start(vm, &out);
    for (size_t wanted; (wanted = left.items + left.continuations) > 0;) {
        mpy__text ready =
            mpy__stream_peek(vm, stream, is_line ? MPY__MIN(wanted, LINE_SIZE_HINT) : wanted);
        if (ready.size > MPY__PIECE_SIZE) {
            if (!is_line)
                mpy__writer_reserve(&out, MPY__MIN(ready.size, wanted));
            ready.size = MPY__PIECE_SIZE;
        }
        const char *newline = is_line ? memchr(ready.bytes, '\n', ready.size) : NULL;
        if (newline)
            ready.size = (size_t)(newline + 1 - ready.bytes);
        ready.size = take(&left, ready, is_text);
        if (out.size == 0 && (newline || left.items + left.continuations == 0)) {
            mpy__obj result = result_new(vm, stream, ready);
            stream->operations->consume(stream, ready.size);
            return result;
        }
        mpy__write(&out, ready);
        stream->operations->consume(stream, ready.size);
        if (newline || ready.size == 0)
            break;
    }
    return result_new(vm, stream, mpy__writer_text(&out));
}

mpy__obj mpy__stream_read_all(mpy_vm *vm, mpy__stream *stream)
{
    return read_items(vm, stream, SIZE_MAX, false);
}

static mpy__stream *expect_stream(mpy_vm *vm, mpy__obj value)
{
    return mpy__is_plain_stream(value) ? mpy__pointer(value)
                                       : mpy__expect(vm, value, &mpy__type_stream);
}

mpy__obj mpy__stream_next_line(mpy_vm *vm, mpy__obj self)
{
    mpy__obj line = mpy__is_plain_stream(self)
                        ? read_items(vm, mpy__pointer(self), SIZE_MAX, true)
                        : mpy__call_method(vm, self, MPY_QSTR_readline, 0, NULL);
    return mpy__expect_data(vm, line).size > 0 ? line : MPY__NULL;
}

mpy__obj mpy__stream_get_attr(mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    const mpy__stream *stream = mpy__pointer(self);
    if (name == MPY_QSTR_closed)
        return mpy__bool(stream->is_closed);
    return stream->attributes ? mpy__dict_get(vm, stream->attributes, name) : MPY__NULL;
}

/* An instance of a subclass keeps its attributes itself, and a method cannot be replaced. */
bool mpy__stream_set_attr(mpy_vm *vm, mpy__obj self, mpy__obj name, mpy__obj value)
{
    mpy__stream *stream = mpy__pointer(self);
    if (!mpy__is_plain_stream(self) || !stream->type->get_attr)
        return false;
    bool is_own = stream->attributes && mpy__dict_get(vm, stream->attributes, name);
    if (value == MPY__NULL)
        return is_own && mpy__dict_remove(vm, stream->attributes, name) != MPY__NULL;
    if (!is_own && mpy__find_attr(vm, self, name))
        return false;
    if (!stream->attributes)
        MPY__STORE(vm, stream->attributes, mpy__dict_new(vm, 0));
    mpy__dict_set(vm, stream->attributes, name, value);
    return true;
}

size_t mpy__limit_at(mpy_vm *vm, size_t argc, const mpy__obj *argv, size_t index)
{
    if (index >= argc || argv[index] == MPY__NONE)
        return SIZE_MAX;
    int64_t limit = mpy__expect_clamped_int(vm, argv[index]);
    return limit < 0 ? SIZE_MAX : mpy__saturated_size(limit);
}

/* read(size=-1) */
static mpy__obj stream_read(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return read_items(vm, expect_stream(vm, argv[0]), mpy__limit_at(vm, argc, argv, 1), false);
}

/* readline(size=-1) */
static mpy__obj stream_readline(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return read_items(vm, expect_stream(vm, argv[0]), mpy__limit_at(vm, argc, argv, 1), true);
}

/* read1(size=-1) waits for data at most once. */
static mpy__obj stream_read1(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__stream *stream = expect_stream(vm, argv[0]);
    size_t limit = mpy__limit_at(vm, argc, argv, 1);
    if (limit > 0) {
        size_t ready = mpy__stream_peek(vm, stream, limit).size;
        limit = MPY__MIN(limit, ready);
    }
    return read_items(vm, stream, limit, false);
}

/* readinto(buffer, size=-1) */
static mpy__obj stream_readinto(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__stream *stream = expect_stream(vm, argv[0]);
    size_t limit = mpy__limit_at(vm, argc, argv, 2);
    mpy__view target = mpy__expect_writable_view(vm, argv[1]);
    mpy__stream_check_open(vm, stream);
    size_t filled = 0;
    for (limit = MPY__MIN(limit, target.size); filled < limit;) {
        mpy__text ready = mpy__stream_peek(vm, stream, limit - filled);
        size_t size = MPY__MIN(MPY__MIN(ready.size, limit - filled), (size_t)MPY__PIECE_SIZE);
        if (size == 0)
            break;
        memmove(target.bytes + filled, ready.bytes, size);
        stream->operations->consume(stream, size);
        mpy__charge_bytes(vm, size);
        filled += size;
    }
    return mpy__small((int64_t)filled);
}

static mpy__obj stream_readinto1(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__stream *stream = expect_stream(vm, argv[0]);
    size_t wanted = mpy__expect_writable_view(vm, argv[1]).size;
    size_t ready = wanted > 0 ? mpy__stream_peek(vm, stream, wanted).size : 0;
    return stream_readinto(vm, 3, (mpy__obj[]){ argv[0], argv[1], mpy__small((int64_t)ready) });
}

/* write(data), write(data, size) or write(data, offset, size) */
static mpy__obj stream_write(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__stream *stream = expect_stream(vm, argv[0]);
    size_t offset = argc == 4 ? mpy__limit_at(vm, argc, argv, 2) : 0;
    size_t limit = argc > 2 ? mpy__limit_at(vm, argc, argv, argc - 1) : SIZE_MAX;
    mpy__text data = mpy__stream_data(vm, stream, argv[1]);
    offset = MPY__MIN(offset, data.size);
    data = (mpy__text){ data.bytes + offset, MPY__MIN(limit, data.size - offset) };
    size_t count = mpy__stream_write(vm, stream, data);
    if (argc == 2 && stream->operations->is_text && mpy__is_str(argv[1]))
        count = mpy__str_length(vm, argv[1]);
    return mpy__small((int64_t)count);
}

/* Refuses what CPython does. */
static void check_seek(mpy_vm *vm, const mpy__stream *stream, int64_t offset, mpy__whence whence)
{
    bool is_text = stream->operations->is_text;
    mpy__stream_check_open(vm, stream);
    if (is_text && whence != MPY__SEEK_SET && offset != 0)
        mpy__raise_unsupported(vm, whence == MPY__SEEK_CUR ? "can't do nonzero cur-relative seeks"
                                                           : "can't do nonzero end-relative seeks");
    if (whence == MPY__SEEK_SET && offset < 0 &&
        (is_text || mpy__is_instance(MPY__OBJ(stream), &mpy__type_BytesIO)))
        mpy__raise(vm, &mpy__type_ValueError, "negative seek value %lld", (long long)offset);
}

/* seek(offset, whence=0) */
static mpy__obj stream_seek(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    static const mpy__whence origins[] = { MPY__SEEK_SET, MPY__SEEK_CUR, MPY__SEEK_END };
    mpy__stream *stream = expect_stream(vm, argv[0]);
    int64_t offset = mpy__expect_clamped_int(vm, argv[1]);
    uint64_t whence = argc > 2 ? (uint64_t)mpy__expect_int(vm, argv[2]) : 0;
    if (whence >= MPY__COUNT(origins))
        mpy__raise(vm, &mpy__type_ValueError, "invalid whence");
    if (!mpy__dialect_streams_seek_like_files(vm->dialect))
        check_seek(vm, stream, offset, origins[whence]);
    return mpy__int_new(vm, mpy__stream_seek(vm, stream, offset, origins[whence]));
}

static mpy__obj stream_tell(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__int_new(vm, mpy__stream_seek(vm, expect_stream(vm, argv[0]), 0, MPY__SEEK_CUR));
}

/* truncate(size=tell()) */
static mpy__obj stream_truncate(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__stream *stream = expect_stream(vm, argv[0]);
    bool is_given = argc > 1 && argv[1] != MPY__NONE;
    int64_t size = is_given ? mpy__expect_clamped_int(vm, argv[1])
                            : mpy__stream_seek(vm, stream, 0, MPY__SEEK_CUR);
    if (size < 0)
        mpy__raise(vm, &mpy__type_ValueError, "negative size");
    mpy__stream_truncate(vm, stream, size);
    return mpy__int_new(vm, size);
}

#define ABILITY_METHOD(name, ability)                                                        \
    static mpy__obj stream_##name(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv) \
    {                                                                                        \
        return mpy__bool(mpy__stream_is_able(vm, expect_stream(vm, argv[0]), ability));      \
    }

ABILITY_METHOD(readable, MPY__READABLE)
ABILITY_METHOD(writable, MPY__WRITABLE)
ABILITY_METHOD(seekable, MPY__SEEKABLE)
ABILITY_METHOD(isatty, MPY__INTERACTIVE)

static mpy__obj stream_flush(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__stream_flush(vm, expect_stream(vm, argv[0]));
    return MPY__NONE;
}

static mpy__obj stream_close(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__stream_close(vm, expect_stream(vm, argv[0]));
    return MPY__NONE;
}

static const mpy__builtin stream_methods[] = {
    MPY__METHOD(MPY_QSTR_read, stream_read, 1, 2),
    MPY__METHOD(MPY_QSTR_readline, stream_readline, 1, 2),
    MPY__METHOD(MPY_QSTR_read1, stream_read1, 1, 2),
    MPY__METHOD(MPY_QSTR_readinto, stream_readinto, 2, 3),
    MPY__METHOD(MPY_QSTR_readinto1, stream_readinto1, 2, 2),
    MPY__METHOD(MPY_QSTR_write, stream_write, 2, 4),
    MPY__METHOD(MPY_QSTR_truncate, stream_truncate, 1, 2),
    MPY__METHOD(MPY_QSTR_readable, stream_readable, 1, 1),
    MPY__METHOD(MPY_QSTR_writable, stream_writable, 1, 1),
    MPY__METHOD(MPY_QSTR_seekable, stream_seekable, 1, 1),
    MPY__METHOD(MPY_QSTR_isatty, stream_isatty, 1, 1),
    MPY__METHOD(MPY_QSTR_seek, stream_seek, 2, 3),
    MPY__METHOD(MPY_QSTR_tell, stream_tell, 1, 1),
    MPY__METHOD(MPY_QSTR_flush, stream_flush, 1, 1),
    MPY__METHOD(MPY_QSTR_close, stream_close, 1, 1),
    { 0 },
};

const mpy__type mpy__type_stream = {
    .type = &mpy__type_type,
    .name = MPY_QSTR__Stream,
    .base = &mpy__type_IOBase,
    .methods = stream_methods,
};
