/*
 * Files and the standard streams: FileIO, and TextIOWrapper around one.
 *
 * Reads are buffered. Writes are not: a collector closes a forgotten file late, and a program that
 * drops one must still find its data there.
 */
#include "stdlib/io/stream.h"
#include "vm/poll.h"

enum { BUFFER_SIZE = 4096, LARGEST_WRITE = 1024 * 1024, SYSTEM_CALL_STEPS = 16 };

typedef struct raw_file {
    mpy__stream stream;
    mpy__descriptor descriptor; /* Or the host's channel. */
    bool has_descriptor;        /* One of the system's, which is open. */
    bool can_read;
    bool can_write;
    mpy__obj name;
    char *buffer;
    size_t start; /* Of the bytes that were read ahead. */
    size_t end;
    size_t plain_end; /* There is no carriage return from `start` up to here. */
} raw_file;

typedef struct text_file {
    mpy__stream stream;
    raw_file *raw;
    bool translates_newlines;
} text_file;

/* After a system call has failed: returns if it was only interrupted, and may be tried again. */
static void recover(mpy_vm *vm, const raw_file *self, mpy__errno error)
{
    if (error != EINTR)
        mpy__raise_os_error(vm, error);
    mpy__poll(vm);
    mpy__stream_check_open(vm, &self->stream);
}

static size_t read_some(mpy_vm *vm, const raw_file *self, char *bytes, size_t capacity)
{
    mpy__charge(vm, SYSTEM_CALL_STEPS);
    if (!self->has_descriptor)
        return mpy__host_read(vm, bytes, capacity);
    size_t size;
    for (mpy__errno error; (error = mpy__platform_read(self->descriptor, bytes, capacity, &size));)
        recover(vm, self, error);
    return size;
}

/* Moves what is unread to the front of the buffer, and reads more after it. */
static void read_ahead(mpy_vm *vm, raw_file *self)
{
    if (!self->can_read)
        mpy__raise_os_error(vm, EBADF);
    if (!self->buffer)
        self->buffer = mpy__new_bytes(vm, BUFFER_SIZE);
    size_t kept = self->end - self->start;
    memmove(self->buffer, self->buffer + self->start, kept);
    self->start = self->plain_end = 0;
    self->end = kept;
    size_t size = read_some(vm, self, self->buffer + kept, BUFFER_SIZE - kept);
    /* While it waited, other code may have used the file. */
    self->start = self->plain_end = 0;
    self->end = kept + size;
}

static mpy__text raw_peek(mpy_vm *vm, mpy__stream *stream, MPY__UNUSED size_t wanted)
{
    raw_file *self = (raw_file *)stream;
    if (self->start == self->end)
        read_ahead(vm, self);
    return (mpy__text){ self->buffer + self->start, self->end - self->start };
}

static void raw_consume(mpy__stream *stream, size_t size)
{
    ((raw_file *)stream)->start += size;
}

static int64_t raw_seek(mpy_vm *vm, mpy__stream *stream, int64_t offset, mpy__whence whence)
{
    raw_file *self = (raw_file *)stream;
    if (!self->has_descriptor)
        mpy__raise_os_error(vm, ESPIPE);
    int64_t ahead = whence == MPY__SEEK_CUR ? (int64_t)(self->end - self->start) : 0;
    bool is_tell = whence == MPY__SEEK_CUR && offset == 0;
    int64_t position;
    mpy__check_errno(
        vm, mpy__platform_seek(self->descriptor, is_tell ? 0 : offset - ahead, whence, &position));
    if (is_tell)
        return position - ahead;
    self->start = self->end;
    return position;
}

/* Makes the system's position the script's. A pipe has none, and keeps what was read ahead. */
static void give_back_unread(raw_file *self)
{
    int64_t ahead = (int64_t)(self->end - self->start);
    if (ahead > 0 &&
        mpy__platform_seek(self->descriptor, -ahead, MPY__SEEK_CUR, &(int64_t){ 0 }) == 0)
        self->start = self->end;
}

static size_t raw_write(mpy_vm *vm, mpy__stream *stream, mpy__text data)
{
    raw_file *self = (raw_file *)stream;
    if (!self->can_write)
        mpy__raise_os_error(vm, EBADF);
    if (!self->has_descriptor) {
        if (data.size > 0)
            mpy__host_write(vm, (mpy__channel)self->descriptor, data);
        return data.size;
    }
    give_back_unread(self);
    for (size_t done = 0; done < data.size;) {
        mpy__charge(vm, SYSTEM_CALL_STEPS);
        size_t size;
        mpy__text rest = { data.bytes + done, MPY__MIN(data.size - done, (size_t)LARGEST_WRITE) };
        mpy__errno error = mpy__platform_write(self->descriptor, rest, &size);
        if (error)
            recover(vm, self, error);
        else
            done += size;
        if (done < data.size)
            mpy__refuel(vm);
    }
    return data.size;
}

static void raw_flush(mpy_vm *vm, mpy__stream *stream)
{
    const raw_file *self = (raw_file *)stream;
    if (!self->has_descriptor && self->can_write)
        mpy__host_write(vm, (mpy__channel)self->descriptor, MPY__TEXT(""));
}

static mpy__errno close_descriptor(raw_file *self)
{
    bool was_open = self->has_descriptor;
    self->has_descriptor = false;
    self->stream.is_closed = true;
    return was_open ? mpy__platform_close(self->descriptor) : 0;
}

static void raw_close(mpy_vm *vm, mpy__stream *stream)
{
    raw_flush(vm, stream);
    mpy__check_errno(vm, close_descriptor((raw_file *)stream));
}

static void raw_release(MPY__UNUSED mpy_vm *vm, void *self)
{
    close_descriptor(self);
}

static const mpy__stream_operations raw_operations = {
    .peek = raw_peek,
    .consume = raw_consume,
    .write = raw_write,
    .seek = raw_seek,
    .flush = raw_flush,
    .close = raw_close,
};

/* Turns the "\r" or "\r\n" that comes next into "\n". */
static void translate_newline(mpy_vm *vm, raw_file *raw)
{
    if (raw->end - raw->start == 1)
        read_ahead(vm, raw);
    if (raw->end - raw->start > 1 && raw->buffer[raw->start + 1] == '\n')
        raw->start++;
    raw->buffer[raw->start] = '\n';
}

static mpy__text text_peek(mpy_vm *vm, mpy__stream *stream, size_t wanted)
{
    const text_file *self = (text_file *)stream;
    raw_file *raw = self->raw;
    mpy__text ready = mpy__stream_peek(vm, &raw->stream, wanted);
    if (!self->translates_newlines || ready.size == 0)
        return ready;
    if (raw->plain_end <= raw->start) {
        if (ready.bytes[0] == '\r')
            translate_newline(vm, raw);
        const char *next = memchr(raw->buffer + raw->start, '\r', raw->end - raw->start);
        raw->plain_end = next ? (size_t)(next - raw->buffer) : raw->end;
    }
    return (mpy__text){ raw->buffer + raw->start, raw->plain_end - raw->start };
}

static mpy__stream *inner(mpy__stream *text)
{
    return &((text_file *)text)->raw->stream;
}

static void text_consume(mpy__stream *stream, size_t size)
{
    raw_consume(inner(stream), size);
}

static size_t text_write(mpy_vm *vm, mpy__stream *stream, mpy__text data)
{
    return mpy__stream_write(vm, inner(stream), data);
}

static int64_t text_seek(mpy_vm *vm, mpy__stream *stream, int64_t offset, mpy__whence whence)
{
    return mpy__stream_seek(vm, inner(stream), offset, whence);
}

static void text_flush(mpy_vm *vm, mpy__stream *stream)
{
    mpy__stream_flush(vm, inner(stream));
}

static void text_close(mpy_vm *vm, mpy__stream *stream)
{
    mpy__stream_close(vm, inner(stream));
}

static const mpy__stream_operations text_operations = {
    .peek = text_peek,
    .consume = text_consume,
    .write = text_write,
    .seek = text_seek,
    .flush = text_flush,
    .close = text_close,
    .is_text = true,
};

static mpy__obj text_file_new(mpy_vm *vm, raw_file *raw, bool translates_newlines)
{
    text_file *self = mpy__stream_new(vm, &mpy__type_TextIOWrapper, sizeof *self, &text_operations);
    self->raw = raw;
    self->translates_newlines = translates_newlines;
    return MPY__OBJ(self);
}

mpy__obj mpy__file_of_channel(mpy_vm *vm, mpy__channel channel)
{
    raw_file *raw = mpy__stream_new(vm, &mpy__type_FileIO, sizeof *raw, &raw_operations);
    raw->descriptor = (int)channel;
    raw->name = mpy__small(channel);
    raw->can_read = channel == MPY__STDIN;
    raw->can_write = !raw->can_read;
    return text_file_new(vm, raw, false);
}

/* The MPY__OPEN_ flags. A mode has one of "rwxa", at most one of "bt", and perhaps a "+". */
static unsigned parse_mode(mpy_vm *vm, mpy__text mode)
{
    static const char actions[] = { 'r', 'w', 'x', 'a' };
    enum { WRITES = MPY__OPEN_WRITE | MPY__OPEN_CREATE };
    static const unsigned action_flags[] = { MPY__OPEN_READ, WRITES | MPY__OPEN_TRUNCATE,
                                             WRITES | MPY__OPEN_EXCLUSIVE,
                                             WRITES | MPY__OPEN_APPEND };
    const char *action = NULL;
    size_t kinds = 0;
    size_t updates = 0;
    for (size_t i = 0; i < mode.size && i < 3; i++) {
        kinds += mode.bytes[i] == 'b' || mode.bytes[i] == 't';
        updates += mode.bytes[i] == '+';
        action = action ? action : memchr(actions, mode.bytes[i], sizeof actions);
    }
    if (!action || kinds > 1 || updates > 1 || 1 + kinds + updates != mode.size)
        mpy__raise(vm, &mpy__type_ValueError, "invalid mode");
    return action_flags[action - actions] | (updates ? MPY__OPEN_READ | MPY__OPEN_WRITE : 0);
}

static void open_descriptor(mpy_vm *vm, raw_file *self, const char *path, unsigned flags)
{
    bool has_collected = false;
    for (mpy__errno error; (error = mpy__platform_open(path, flags, &self->descriptor));) {
        if (error == EMFILE && !has_collected) {
            mpy__gc_collect(&vm->heap); /* Garbage may hold the descriptors. */
            has_collected = true;
        } else {
            recover(vm, self, error);
        }
    }
    self->has_descriptor = true;
}

mpy__obj mpy__file_open(mpy_vm *vm, mpy__obj path, mpy__text mode, bool translates_newlines)
{
    const char *system_path = mpy__expect_path(vm, path);
    unsigned flags = parse_mode(vm, mode);
    raw_file *raw = mpy__stream_new(vm, &mpy__type_FileIO, sizeof *raw, &raw_operations);
    raw->name = path;
    raw->can_read = flags & MPY__OPEN_READ;
    raw->can_write = flags & MPY__OPEN_WRITE;
    bool is_binary = memchr(mode.bytes, 'b', mode.size);
    mpy__obj file = is_binary ? MPY__OBJ(raw) : text_file_new(vm, raw, translates_newlines);
    open_descriptor(vm, raw, system_path, flags);
    return file;
}

static raw_file *raw_of(mpy_vm *vm, mpy__obj file)
{
    if (mpy__is_exactly(file, &mpy__type_TextIOWrapper))
        return ((text_file *)mpy__pointer(file))->raw;
    return mpy__expect(vm, file, &mpy__type_FileIO);
}

static mpy__obj file_fileno(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const raw_file *raw = raw_of(vm, argv[0]);
    mpy__stream_check_open(vm, &raw->stream);
    return mpy__small(raw->descriptor);
}

static const mpy__builtin file_methods[] = {
    MPY__METHOD(MPY_QSTR_fileno, file_fileno, 1, 1),
    { 0 },
};

static void file_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                       mpy__writer *out)
{
    mpy__write_format(out, "<io.%s %d>", mpy__type_name_of(vm, self), raw_of(vm, self)->descriptor);
}

static mpy__obj file_get_attr(mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    const raw_file *raw = raw_of(vm, self);
    if (name == MPY_QSTR_buffer && self != MPY__OBJ(raw))
        return MPY__OBJ(raw);
    return name == MPY_QSTR_name ? raw->name : mpy__stream_get_attr(vm, MPY__OBJ(raw), name);
}

const mpy__type mpy__type_FileIO = {
    MPY__STREAM_TYPE(MPY_QSTR_FileIO),
    .methods = file_methods,
    .release = raw_release,
    .print = file_print,
    .get_attr = file_get_attr,
};

const mpy__type mpy__type_TextIOWrapper = {
    MPY__STREAM_TYPE(MPY_QSTR_TextIOWrapper),
    .methods = file_methods,
    .print = file_print,
    .get_attr = file_get_attr,
};
