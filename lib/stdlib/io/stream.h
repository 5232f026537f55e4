/*
 * Streams. Each built-in kind supplies a few operations on bytes, and inherits read(), readline(),
 * write() and the rest from one base type.
 *
 * Reading is peek and consume, so a reader takes exactly the bytes that it uses, and copies them
 * once. Nothing between the two calls may run Python code.
 */
#pragma once

#include "platform/file.h"
#include "stdlib/support.h"

MPY__DECLARE_TYPE(IOBase);
MPY__DECLARE_TYPE(stream); /* The base of every type whose instances are an mpy__stream. */
MPY__DECLARE_TYPE(BytesIO);
MPY__DECLARE_TYPE(StringIO);
MPY__DECLARE_TYPE(FileIO);
MPY__DECLARE_TYPE(TextIOWrapper);
MPY__DECLARE_TYPE(RingIO);

typedef struct mpy__stream mpy__stream;

typedef enum mpy__ability {
    MPY__READABLE,
    MPY__WRITABLE,
    MPY__SEEKABLE,
    MPY__INTERACTIVE
} mpy__ability;

/* The values of the `newline` argument. */
typedef enum mpy__newline {
    MPY__NEWLINE_LF,
    MPY__NEWLINE_TRANSLATED, /* None: each of the three endings is read as "\n". */
    MPY__NEWLINE_ANY,        /* "": each ends a line, and stays as it is. */
    MPY__NEWLINE_CR,         /* These two are also written in place of "\n". */
    MPY__NEWLINE_CRLF,
} mpy__newline;

/* Bits for the endings that a stream has met. */
enum { MPY__SAW_CR = 1, MPY__SAW_LF = 2, MPY__SAW_CRLF = 4 };

/* They are called only while the stream is open. Those from `seek` on are optional. */
typedef struct mpy__stream_operations {
    /* The next bytes, and none only at the end. `wanted` is a hint, and at least 1. */
    mpy__text (*peek)(mpy_vm *vm, mpy__stream *self, size_t wanted);
    void (*consume)(mpy__stream *self, size_t size);
    /* Returns how many bytes it took, which is all of them unless it is full. */
    size_t (*write)(mpy_vm *vm, mpy__stream *self, mpy__text data);
    int64_t (*seek)(mpy_vm *vm, mpy__stream *self, int64_t offset, mpy__whence whence);
    void (*flush)(mpy_vm *vm, mpy__stream *self);
    void (*close)(mpy_vm *vm, mpy__stream *self); /* `is_closed` is already set. */
    /* Has it nothing to read yet, or no room to write? Without this, it always has. */
    bool (*would_wait)(mpy_vm *vm, mpy__stream *self, bool is_writing);
    void (*truncate)(mpy_vm *vm, mpy__stream *self, int64_t size);
    /* Without it, a stream can be read and written, and can seek if it has `seek`. */
    bool (*is_able)(mpy_vm *vm, mpy__stream *self, mpy__ability ability);
    bool is_text;
    int closed_errno; /* What using a closed stream raises: OSError, or for 0 ValueError. */
} mpy__stream_operations;

/* An instance of IOBase itself has this layout too, without `operations`. */
struct mpy__stream {
    const mpy__type *type;
    const mpy__stream_operations *operations;
    mpy__dict *attributes; /* Those that a script gave it, or NULL. */
    bool is_closed;
    bool allows_surrogates; /* In the text that it gives. */
    uint8_t newline;
    uint8_t endings_seen;
};

/* Types inherit no slots, so every kind of stream starts with these. */
#define MPY__STREAM_TYPE(type_name)                                          \
    .type = &mpy__type_type, .name = (type_name), .base = &mpy__type_stream, \
    .iter = mpy__stream_iter, .next = mpy__stream_next_line, .set_attr = mpy__stream_set_attr

mpy__obj mpy__stream_iter(mpy_vm *vm, mpy__obj self);
mpy__obj mpy__stream_next_line(mpy_vm *vm, mpy__obj self);
mpy__obj mpy__stream_get_attr(mpy_vm *vm, mpy__obj self, mpy__obj name);
bool mpy__stream_set_attr(mpy_vm *vm, mpy__obj self, mpy__obj name, mpy__obj value);

/* io.UnsupportedOperation, and raising it. */
const mpy__type *mpy__unsupported_operation(mpy_vm *vm);
MPY__RAISES void mpy__raise_unsupported(mpy_vm *vm, const char *message);

void *mpy__stream_new(mpy_vm *vm, const mpy__type *type, size_t size,
                      const mpy__stream_operations *operations);

void mpy__stream_check_open(mpy_vm *vm, const mpy__stream *stream);
mpy__text mpy__stream_peek(mpy_vm *vm, mpy__stream *stream, size_t wanted);
size_t mpy__stream_write(mpy_vm *vm, mpy__stream *stream, mpy__text data);
int64_t mpy__stream_seek(mpy_vm *vm, mpy__stream *stream, int64_t offset, mpy__whence whence);
void mpy__stream_flush(mpy_vm *vm, mpy__stream *stream);
void mpy__stream_close(mpy_vm *vm, mpy__stream *stream);
void mpy__stream_truncate(mpy_vm *vm, mpy__stream *stream, int64_t size);
bool mpy__stream_is_able(mpy_vm *vm, mpy__stream *stream, mpy__ability ability);

/* The argument of write(): a str or a buffer, as far as the dialect lets this stream take it. */
mpy__text mpy__stream_data(mpy_vm *vm, const mpy__stream *stream, mpy__obj value);

/* An optional size. If it is absent, None or negative, it is SIZE_MAX. */
size_t mpy__limit_at(mpy_vm *vm, size_t argc, const mpy__obj *argv, size_t index);

/* UTF-8 from `stream` as a str. Raises UnicodeError if it is not valid. */
mpy__obj mpy__stream_str(mpy_vm *vm, const mpy__stream *stream, mpy__text text);

static inline bool mpy__stream_would_wait(mpy_vm *vm, mpy__stream *stream, bool is_writing)
{
    const mpy__stream_operations *operations = stream->operations;
    return !stream->is_closed && operations && operations->would_wait &&
           operations->would_wait(vm, stream, is_writing);
}

/* All that is left, as str or bytes. */
mpy__obj mpy__stream_read_all(mpy_vm *vm, mpy__stream *stream);

/* Is it a stream whose methods no Python class can have overridden? */
static inline bool mpy__is_plain_stream(mpy__obj value)
{
    const mpy__type *type = mpy__type_of(value);
    return type->base == &mpy__type_stream && !(type->flags & MPY__TYPE_CLASS);
}

/*
 * Any file-like object as a stream: itself, or an adapter that calls its methods. The adapter hands
 * bytes to write() if `is_binary` or if the object derives from IOBase, and otherwise str. Raises
 * OSError for an object that can neither read nor write.
 */
mpy__stream *mpy__stream_of(mpy_vm *vm, mpy__obj object, bool is_binary);

/* The same for a binary stream that only the caller will read, so that it may read ahead. */
mpy__stream *mpy__stream_of_buffer(mpy_vm *vm, mpy__obj object);

/* Line endings */

mpy__newline mpy__expect_newline(mpy_vm *vm, mpy__obj value);

/* `text` with its "\n" written as `newline` says. It is `text` itself, or is in `out`. */
mpy__text mpy__expand_newlines(mpy__newline newline, mpy__text text, mpy__writer *out);

/* The same with "\n" for each ending, if the stream translates. It notes those that it meets. */
mpy__text mpy__unify_newlines(mpy__stream *stream, mpy__text text, mpy__writer *out);

/* The attribute `newlines`. */
mpy__obj mpy__stream_newlines(mpy_vm *vm, const mpy__stream *stream);

/* A new text stream over one of the host's channels. */
mpy__obj mpy__file_of_channel(mpy_vm *vm, mpy__channel channel);

/* sys.stdin, sys.stdout or sys.stderr as it is now, or MPY__NULL if `sys` was never imported. */
mpy__obj mpy__sys_find_stream(mpy_vm *vm, mpy__channel channel);

/* The same, but it makes the stream if need be. */
mpy__obj mpy__sys_stream(mpy_vm *vm, mpy__channel channel);

/* The built-in open(), which is also io.open(). */
mpy__obj mpy__builtin_open(mpy_vm *vm, const mpy__args *args);
