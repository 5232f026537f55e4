/* IOBase: what every stream can do by calling its own methods, which may be written in Python. */
#include "object/class/class.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "stdlib/io/stream.h"

const mpy__type *mpy__unsupported_operation(mpy_vm *vm)
{
    static const char key = 0;
    const mpy__type **class = mpy__vm_state(vm, &key, sizeof(const mpy__type *));
    if (*class)
        return *class;
    mpy__obj bases[] = { MPY__OBJ(&mpy__type_OSError), MPY__OBJ(&mpy__type_ValueError) };
    mpy__dict *members = mpy__dict_new(vm, 1);
    mpy__dict_set(vm, members, MPY_QSTR___module__, MPY_QSTR_io);
    MPY__STORE(vm, *class,
               mpy__class_new(vm, MPY_QSTR_UnsupportedOperation,
                              mpy__tuple_new(vm, MPY__COUNT(bases), bases), members));
    return *class;
}

void mpy__raise_unsupported(mpy_vm *vm, const char *message)
{
    mpy__obj text = mpy__str_new(vm, mpy__text_of(message));
    mpy__throw(vm, mpy__call(vm, MPY__OBJ(mpy__unsupported_operation(vm)), 1, &text));
}

static mpy__obj base_make(mpy_vm *vm, const mpy__type *type, MPY__UNUSED const mpy__args *args)
{
    /* IOBase.__new__(StringIO) must not make a stream without operations. */
    if (mpy__is_subtype(type, &mpy__type_stream))
        mpy__raise(vm, &mpy__type_TypeError, "can't create '%s' instances",
                   mpy__type_name(vm, type));
    return MPY__OBJ(mpy__stream_new(vm, type, sizeof(mpy__stream), NULL));
}

/* It asks for the attribute, which a subclass may define. */
static bool is_closed(mpy_vm *vm, mpy__obj self)
{
    return mpy__get_attr(vm, self, MPY_QSTR_closed) == MPY__TRUE;
}

static void check_open(mpy_vm *vm, mpy__obj self)
{
    if (mpy__is_plain_stream(self))
        mpy__stream_check_open(vm, mpy__pointer(self));
    else if (is_closed(vm, self))
        mpy__raise(vm, &mpy__type_ValueError, "I/O operation on closed file.");
}

mpy__obj mpy__stream_iter(mpy_vm *vm, mpy__obj self)
{
    check_open(vm, self);
    return self;
}

static mpy__obj base_enter(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__stream_iter(vm, argv[0]);
}

static mpy__obj base_exit(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__call_method(vm, argv[0], MPY_QSTR_close, 0, NULL);
    return MPY__NONE;
}

static mpy__obj base_flush(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const mpy__stream *self = mpy__expect(vm, argv[0], &mpy__type_IOBase);
    if (self->is_closed)
        mpy__raise(vm, &mpy__type_ValueError, "I/O operation on closed file.");
    return MPY__NONE;
}

static void call_flush(mpy_vm *vm, void *self)
{
    mpy__call_method(vm, MPY__OBJ(self), MPY_QSTR_flush, 0, NULL);
}

/* The stream is closed even if flushing it fails. */
static mpy__obj base_close(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__stream *self = mpy__expect(vm, argv[0], &mpy__type_IOBase);
    mpy__obj exception = self->is_closed ? MPY__NULL : mpy__protect(vm, call_flush, self);
    self->is_closed = true;
    if (exception)
        mpy__throw(vm, exception);
    return MPY__NONE;
}

static mpy__obj base_is_unable(MPY__UNUSED mpy_vm *vm, MPY__UNUSED size_t argc,
                               MPY__UNUSED const mpy__obj *argv)
{
    return MPY__FALSE;
}

#define UNSUPPORTED_METHOD(name)                                     \
    static mpy__obj base_##name(mpy_vm *vm, MPY__UNUSED size_t argc, \
                                MPY__UNUSED const mpy__obj *argv)    \
    {                                                                \
        mpy__raise_unsupported(vm, #name);                           \
    }

UNSUPPORTED_METHOD(fileno)
UNSUPPORTED_METHOD(seek)
UNSUPPORTED_METHOD(truncate)

static mpy__obj base_tell(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    static const mpy__obj here[] = { MPY__SMALL(0), MPY__SMALL(MPY__SEEK_CUR) };
    return mpy__call_method(vm, argv[0], MPY_QSTR_seek, MPY__COUNT(here), here);
}

/* readline(size=-1) reads one byte at a time, as it cannot put any back. */
static mpy__obj base_readline(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    size_t limit = mpy__limit_at(vm, argc, argv, 1);
    mpy__writer out;
    mpy__writer_start(vm, &out);
    while (out.size < limit && (out.size == 0 || out.bytes[out.size - 1] != '\n')) {
        mpy__charge(vm, 1);
        mpy__obj data =
            mpy__call_method(vm, argv[0], MPY_QSTR_read, 1, &(mpy__obj){ MPY__SMALL(1) });
        if (!mpy__is_bytes(data))
            mpy__raise(vm, &mpy__type_OSError,
                       "read() should have returned a bytes object, not '%s'",
                       mpy__type_name_of(vm, data));
        if (mpy__length(vm, data) == 0)
            break;
        mpy__write(&out, mpy__expect_data(vm, data));
    }
    return mpy__writer_bytes(&out);
}

/* readlines(hint=-1) */
static mpy__obj base_readlines(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    size_t hint = mpy__limit_at(vm, argc, argv, 1);
    mpy__list *lines = mpy__list_new(vm, 0, NULL);
    mpy__cursor cursor = mpy__cursor_start(vm, argv[0]);
    size_t total = 0;
    for (mpy__obj line; (hint == 0 || total < hint) && (line = mpy__cursor_next(vm, &cursor));) {
        mpy__list_append(vm, lines, line);
        total += mpy__length(vm, line);
    }
    return MPY__OBJ(lines);
}

static mpy__obj base_writelines(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    check_open(vm, argv[0]);
    mpy__obj write = mpy__get_attr(vm, argv[0], MPY_QSTR_write);
    mpy__cursor cursor = mpy__cursor_start(vm, argv[1]);
    for (mpy__obj line; (line = mpy__cursor_next(vm, &cursor));)
        mpy__call(vm, write, 1, &line);
    return MPY__NONE;
}

static const mpy__builtin base_methods[] = {
    MPY__METHOD(MPY_QSTR___enter__, base_enter, 1, 1),
    MPY__METHOD(MPY_QSTR___exit__, base_exit, 1, 4),
    MPY__METHOD(MPY_QSTR_flush, base_flush, 1, 1),
    MPY__METHOD(MPY_QSTR_close, base_close, 1, 1),
    MPY__METHOD(MPY_QSTR_readable, base_is_unable, 1, 1),
    MPY__METHOD(MPY_QSTR_writable, base_is_unable, 1, 1),
    MPY__METHOD(MPY_QSTR_seekable, base_is_unable, 1, 1),
    MPY__METHOD(MPY_QSTR_isatty, base_is_unable, 1, 1),
    MPY__METHOD(MPY_QSTR_fileno, base_fileno, 1, 1),
    MPY__METHOD(MPY_QSTR_seek, base_seek, 2, 3),
    MPY__METHOD(MPY_QSTR_truncate, base_truncate, 1, 2),
    MPY__METHOD(MPY_QSTR_tell, base_tell, 1, 1),
    MPY__METHOD(MPY_QSTR_readline, base_readline, 1, 2),
    MPY__METHOD(MPY_QSTR_readlines, base_readlines, 1, 2),
    MPY__METHOD(MPY_QSTR_writelines, base_writelines, 2, 2),
    { 0 },
};

const mpy__type mpy__type_IOBase = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_IOBase,
    .module = MPY_QSTR_io,
    .flags = MPY__TYPE_SUBCLASSABLE,
    .methods = base_methods,
    .make = base_make,
    .iter = mpy__stream_iter,
    .next = mpy__stream_next_line,
    .get_attr = mpy__stream_get_attr,
};
