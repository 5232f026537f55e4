/*
 * Binary files, and the host's channels: FileIO, and the buffered kinds that share its code.
 *
 * Behind each is a descriptor of the system's, an open file of a mounted volume, or a channel.
 *
 * Reads are buffered. Writes are not: a collector closes a forgotten file late, and a program that
 * drops one must still find its data there.
 */
#include "stdlib/io/file.h"

#include "object/container/dict.h"
#include "object/number/int.h"
#include "platform/socket.h"
#include "vm/poll.h"

enum { BUFFER_SIZE = 4096, LARGEST_WRITE = 1024 * 1024 };

/* The system's descriptors that this VM has opened. A script can name no others. */
typedef struct descriptor_table {
    bool *is_open;
    size_t capacity;
    mpy__dict *unwrapped; /* The files behind those from os.open(), by number. */
} descriptor_table;

typedef struct raw_file {
    mpy__stream stream;
    mpy__descriptor descriptor; /* Or the host's channel. */
    descriptor_table *table;    /* Not NULL if it is one of the system's, and is open. */
    mpy__file *mounted;         /* Not NULL if it is a volume's, and is open. */
    unsigned flags;             /* MPY__OPEN_READ and so on. */
    bool is_unbuffered;
    bool closes_descriptor;
    mpy__obj name;
    char *buffer;
    size_t start; /* Of the bytes that were read ahead. */
    size_t end;
} raw_file;

static bool is_channel(const raw_file *self)
{
    return !self->table && !self->mounted;
}

static mpy__errno seek(mpy_vm *vm, const raw_file *self, int64_t offset, mpy__whence whence,
                       int64_t *position)
{
    if (self->mounted)
        return mpy__file_seek(vm, self->mounted, offset, whence, position);
    return self->table ? mpy__platform_seek(self->descriptor, offset, whence, position)
                       : MPY__ESPIPE;
}

/* After a system call has failed: returns if it was only interrupted, and may be tried again. */
static void recover(mpy_vm *vm, const raw_file *self, mpy__errno error)
{
    if (error != MPY__EINTR)
        mpy__raise_os_error(vm, error);
    mpy__poll(vm);
    mpy__stream_check_open(vm, &self->stream);
}

static size_t read_some(mpy_vm *vm, const raw_file *self, char *bytes, size_t capacity)
{
    mpy__charge(vm, MPY__FILE_CALL_STEPS);
    if (is_channel(self))
        return mpy__host_read(vm, bytes, capacity);
    for (;;) {
        size_t size;
        mpy__errno error = self->mounted
                               ? mpy__file_read(vm, self->mounted, bytes, capacity, &size)
                               : mpy__platform_read(self->descriptor, bytes, capacity, &size);
        if (!error)
            return size;
        recover(vm, self, error);
    }
}

/* `flag` is MPY__OPEN_READ or MPY__OPEN_WRITE. */
static void check_access(mpy_vm *vm, const raw_file *self, unsigned flag)
{
    if (self->flags & flag)
        return;
    if (mpy__dialect_has_bare_os_errors(vm->dialect))
        mpy__raise_os_error(vm, MPY__EBADF);
    mpy__raise_unsupported(vm, flag == MPY__OPEN_READ ? "not readable" : "not writable");
}

static mpy__text raw_peek(mpy_vm *vm, mpy__stream *stream, size_t wanted)
{
    raw_file *self = (raw_file *)stream;
    if (self->start == self->end) {
        check_access(vm, self, MPY__OPEN_READ);
        if (!self->buffer)
            MPY__STORE(vm, self->buffer, mpy__new_bytes(vm, BUFFER_SIZE));
        size_t capacity = self->is_unbuffered && wanted < BUFFER_SIZE ? wanted : BUFFER_SIZE;
        self->end = read_some(vm, self, self->buffer, capacity);
        self->start = 0;
    }
    return (mpy__text){ self->buffer + self->start, self->end - self->start };
}

static void raw_consume(mpy__stream *stream, size_t size)
{
    ((raw_file *)stream)->start += size;
}

static int64_t raw_seek(mpy_vm *vm, mpy__stream *stream, int64_t offset, mpy__whence whence)
{
    raw_file *self = (raw_file *)stream;
    int64_t ahead = whence == MPY__SEEK_CUR ? (int64_t)(self->end - self->start) : 0;
    bool is_tell = whence == MPY__SEEK_CUR && offset == 0;
    int64_t position;
    if (__builtin_sub_overflow(offset, is_tell ? 0 : ahead, &offset))
        mpy__raise_os_error(vm, MPY__EINVAL);
    mpy__check_errno(vm, seek(vm, self, offset, whence, &position));
    if (is_tell)
        return position - ahead;
    self->start = self->end;
    return position;
}

/* Makes the system's position the script's. A pipe has none, and keeps what was read ahead. */
static void give_back_unread(mpy_vm *vm, raw_file *self)
{
    int64_t ahead = (int64_t)(self->end - self->start);
    if (ahead > 0 && seek(vm, self, -ahead, MPY__SEEK_CUR, &(int64_t){ 0 }) == 0)
        self->start = self->end;
}

static size_t raw_write(mpy_vm *vm, mpy__stream *stream, mpy__text data)
{
    raw_file *self = (raw_file *)stream;
    check_access(vm, self, MPY__OPEN_WRITE);
    if (is_channel(self)) {
        if (data.size > 0)
            mpy__host_write(vm, (mpy__channel)self->descriptor, data);
        return data.size;
    }
    give_back_unread(vm, self);
    for (size_t done = 0; done < data.size;) {
        mpy__charge(vm, MPY__FILE_CALL_STEPS);
        size_t size;
        mpy__text rest = { data.bytes + done, MPY__MIN(data.size - done, (size_t)LARGEST_WRITE) };
        mpy__stream_check_open(vm, stream); /* A callback of the host's may have closed it. */
        mpy__errno error = self->mounted ? mpy__file_write(vm, self->mounted, rest, &size)
                                         : mpy__platform_write(self->descriptor, rest, &size);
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
    if (is_channel(self) && self->flags & MPY__OPEN_WRITE)
        mpy__host_write(vm, (mpy__channel)self->descriptor, MPY__TEXT(""));
}

static void raw_truncate(mpy_vm *vm, mpy__stream *stream, int64_t size)
{
    raw_file *self = (raw_file *)stream;
    check_access(vm, self, MPY__OPEN_WRITE);
    if (is_channel(self))
        mpy__raise_os_error(vm, MPY__EINVAL);
    give_back_unread(vm, self);
    mpy__charge(vm, MPY__FILE_CALL_STEPS);
    mpy__check_errno(vm, self->mounted ? mpy__file_truncate(vm, self->mounted, size)
                                       : mpy__platform_truncate(self->descriptor, size));
}

static bool raw_is_able(mpy_vm *vm, mpy__stream *stream, mpy__ability ability)
{
    const raw_file *self = (raw_file *)stream;
    if (ability == MPY__READABLE || ability == MPY__WRITABLE)
        return self->flags & (ability == MPY__READABLE ? MPY__OPEN_READ : MPY__OPEN_WRITE);
    if (ability == MPY__INTERACTIVE)
        return self->table && mpy__platform_is_terminal(self->descriptor);
    return seek(vm, self, 0, MPY__SEEK_CUR, &(int64_t){ 0 }) == 0;
}

static bool raw_would_wait(mpy_vm *vm, mpy__stream *stream, bool is_writing)
{
    const raw_file *self = (raw_file *)stream;
    if (self->mounted && self->mounted->is_as_on_board)
        mpy__raise_os_error(vm, MPY__EINVAL);
    if (self->mounted || (!is_writing && self->start != self->end))
        return false;
    if (!self->table)
        return !is_writing && (self->descriptor != MPY__STDIN || !vm->services->is_input_ready(vm));
    mpy__poll_request request = { self->descriptor, is_writing ? MPY__POLLOUT : MPY__POLLIN, 0 };
    mpy__charge(vm, MPY__FILE_CALL_STEPS);
    mpy__check_errno(vm, mpy__platform_poll(&request, 1, 0));
    return request.ready == 0;
}

static mpy__errno close_descriptor(const mpy_vm *vm, raw_file *self)
{
    descriptor_table *table = self->table;
    self->table = NULL;
    self->stream.is_closed = true;
    if (table && !vm->is_closing)
        table->is_open[self->descriptor] = false;
    return table ? mpy__platform_close(self->descriptor) : 0;
}

static mpy__errno close_file(mpy_vm *vm, raw_file *self)
{
    mpy__file *mounted = self->mounted;
    self->mounted = NULL;
    mpy__errno error = close_descriptor(vm, self);
    return mounted ? mpy__file_close(vm, mounted) : error;
}

static void raw_close(mpy_vm *vm, mpy__stream *stream)
{
    raw_flush(vm, stream);
    mpy__check_errno(vm, close_file(vm, (raw_file *)stream));
}

/* A volume's file is released on its own, as another stream may share it. */
static void raw_release(mpy_vm *vm, void *self)
{
    close_descriptor(vm, self);
}

static const mpy__stream_operations raw_operations = {
    .peek = raw_peek,
    .consume = raw_consume,
    .write = raw_write,
    .seek = raw_seek,
    .flush = raw_flush,
    .close = raw_close,
    .truncate = raw_truncate,
    .is_able = raw_is_able,
    .would_wait = raw_would_wait,
};

/* Descriptors */

static descriptor_table *table_of(mpy_vm *vm)
{
    descriptor_table *table = mpy__vm_state(vm, &raw_operations, sizeof *table);
    if (!table->unwrapped)
        MPY__STORE(vm, table->unwrapped, mpy__dict_new(vm, 0));
    return table;
}

static void enter_in_table(mpy_vm *vm, void *context)
{
    raw_file *self = context;
    descriptor_table *table = table_of(vm);
    size_t index = (size_t)self->descriptor;
    if (index >= table->capacity) {
        size_t capacity = 2 * index + MPY__BLOCK_SIZE;
        bool *grown = mpy__new_bytes(vm, capacity);
        if (table->is_open)
            memcpy(grown, table->is_open, table->capacity);
        MPY__STORE(vm, table->is_open, grown);
        table->capacity = capacity;
    }
    table->is_open[index] = true;
    MPY__STORE(vm, self->table, table);
}

/* Makes the file the owner of the descriptor that the system has just given it. */
static void adopt(mpy_vm *vm, raw_file *self)
{
    mpy__obj exception = mpy__protect(vm, enter_in_table, self);
    if (exception) {
        mpy__platform_close(self->descriptor);
        mpy__throw(vm, exception);
    }
}

/* What is behind a number that this VM has open, in the fields of a file. Otherwise EBADF. */
static raw_file expect_descriptor(mpy_vm *vm, mpy__obj number)
{
    int64_t index = mpy__expect_clamped_int(vm, number);
    descriptor_table *table = table_of(vm);
    raw_file found = { .descriptor = (mpy__descriptor)index,
                       .mounted = mpy__file_numbered(vm, index) };
    if ((uint64_t)index < table->capacity && table->is_open[index])
        found.table = table;
    if (is_channel(&found) && (uint64_t)index > MPY__STDERR)
        mpy__raise_os_error(vm, MPY__EBADF);
    return found;
}

static void open_system_path(mpy_vm *vm, raw_file *self, const char *path, uint32_t permissions)
{
    bool has_collected = false;
    for (mpy__errno error;
         (error = mpy__platform_open_with(path, self->flags, permissions, &self->descriptor));) {
        if (error == MPY__EMFILE && !has_collected) {
            mpy__gc_collect(&vm->heap); /* Garbage may hold the descriptors. */
            has_collected = true;
        } else if (error == MPY__EINTR) {
            mpy__poll(vm);
            close_file(vm, self); /* A callback may have opened it. */
        } else {
            mpy__raise_path_error(vm, error, self->name);
        }
    }
    adopt(vm, self);
}

static void open_path(mpy_vm *vm, raw_file *self, const mpy__place *known, uint32_t permissions)
{
    mpy__place place = known ? *known : mpy__expect_place(vm, self->name);
    const char *path = mpy__system_path(vm, place.volume, place.path);
    mpy__file *file = NULL;
    mpy__errno error = path ? mpy__files_may_open(vm, &place, self->flags)
                            : mpy__files_open(vm, &place, self->flags, permissions, &file);
    if (error)
        mpy__raise_path_error(vm, error, self->name);
    close_file(vm, self); /* A callback of the host's may have opened it. */
    self->descriptor = -1;
    if (path)
        open_system_path(vm, self, path, permissions);
    else
        MPY__STORE(vm, self->mounted, file);
}

/* Each descriptor has one owner. A file that cannot become that works on a duplicate. */
static void open_number(mpy_vm *vm, raw_file *self, mpy__obj number, bool takes_over)
{
    raw_file found = expect_descriptor(vm, number);
    self->descriptor = found.descriptor;
    if (is_channel(&found)) {
        self->flags &= self->descriptor == MPY__STDIN ? MPY__OPEN_READ : MPY__OPEN_WRITE;
        return;
    }
    raw_file *owner =
        takes_over ? mpy__pointer(mpy__dict_remove(vm, table_of(vm)->unwrapped, number)) : NULL;
    if (found.mounted) {
        found.mounted->holders += !owner;
        MPY__STORE(vm, self->mounted, found.mounted);
        return;
    }
    if (owner)
        owner->table = NULL;
    else
        mpy__check_errno(vm, mpy__platform_duplicate(self->descriptor, &self->descriptor));
    adopt(vm, self);
}

/* It counts as closed until it is opened. */
static mpy__obj raw_make(mpy_vm *vm, const mpy__type *type, MPY__UNUSED const mpy__args *args)
{
    raw_file *self = mpy__stream_new(vm, type, sizeof *self, &raw_operations);
    self->name = MPY__NONE;
    self->stream.is_closed = true;
    return MPY__OBJ(self);
}

static void open_file(mpy_vm *vm, raw_file *self, const mpy__open_request *request)
{
    bool is_number = mpy__is_int(request->file);
    if (!is_number && !request->closes_descriptor)
        mpy__raise(vm, &mpy__type_ValueError, "Cannot use closefd=False with file name");
    mpy__obj name = is_number ? request->file : mpy__plain_path(vm, request->file);
    mpy__obj number = name;
    if (!is_number && request->opener != MPY__NONE)
        number = mpy__call(vm, request->opener, 2,
                           (mpy__obj[]){ name, mpy__small(mpy__os_flags_of(request->flags)) });
    if (is_number || request->opener != MPY__NONE)
        number = mpy__int_new(vm, mpy__expect_clamped_int(vm, number));
    if (!is_number && mpy__is_small(number) && mpy__small_value(number) < 0)
        mpy__raise(vm, &mpy__type_ValueError, "opener returned %lld",
                   (long long)mpy__small_value(number));

    /* No Python code may run from here on, or it could open this same file. */
    close_file(vm, self);
    MPY__STORE(vm, self->name, name);
    self->flags = request->flags;
    self->closes_descriptor = request->closes_descriptor;
    self->is_unbuffered = request->is_unbuffered;
    self->start = self->end;
    if (is_number || request->opener != MPY__NONE)
        open_number(vm, self, number, request->closes_descriptor);
    else
        open_path(vm, self, request->place, 0666);
    self->stream.is_closed = false;
}

static const mpy__type image_file_type;

static const mpy__type *type_for(const mpy_vm *vm, const mpy__open_request *request)
{
    if (request->place && mpy__is_image(request->place->volume))
        return &image_file_type;
    if (request->is_unbuffered || mpy__dialect_opens_only_raw_files(vm->dialect))
        return &mpy__type_FileIO;
    if (!(request->flags & MPY__OPEN_WRITE))
        return &mpy__type_reading_file;
    return request->flags & MPY__OPEN_READ ? &mpy__type_updating_file : &mpy__type_writing_file;
}

mpy__obj mpy__file_open(mpy_vm *vm, const mpy__open_request *request)
{
    mpy__obj file = raw_make(vm, type_for(vm, request), NULL);
    open_file(vm, mpy__pointer(file), request);
    return file;
}

mpy__obj mpy__binary_channel(mpy_vm *vm, mpy__channel channel)
{
    static const char *const names[] = { "<stdin>", "<stdout>", "<stderr>" };
    mpy__open_request request = { .flags =
                                      channel == MPY__STDIN ? MPY__OPEN_READ : MPY__OPEN_WRITE };
    mpy__obj name = mpy__str_new(vm, mpy__text_of(names[channel]));
    raw_file *self = mpy__pointer(raw_make(vm, type_for(vm, &request), NULL));
    self->descriptor = (int)channel;
    self->flags = request.flags;
    self->name = name;
    self->stream.is_closed = false;
    return MPY__OBJ(self);
}

int mpy__file_descriptor(mpy_vm *vm, mpy__obj file)
{
    const raw_file *self = mpy__pointer(file);
    return self->mounted ? (int)mpy__file_number(vm, self->mounted) : self->descriptor;
}

mpy__obj mpy__descriptor_open(mpy_vm *vm, mpy__obj path, unsigned flags, uint32_t permissions)
{
    mpy__obj name = mpy__plain_path(vm, path);
    raw_file *self = mpy__pointer(raw_make(vm, &mpy__type_FileIO, NULL));
    self->name = name;
    self->flags = flags;
    open_path(vm, self, NULL, permissions);
    mpy__obj number = mpy__small(mpy__file_descriptor(vm, MPY__OBJ(self)));
    mpy__dict_set(vm, table_of(vm)->unwrapped, number, MPY__OBJ(self));
    return number;
}

void mpy__descriptor_close(mpy_vm *vm, mpy__obj number)
{
    mpy__obj file = mpy__dict_remove(vm, table_of(vm)->unwrapped,
                                     mpy__small(mpy__expect_clamped_int(vm, number)));
    mpy__check_errno(vm, file ? close_file(vm, mpy__pointer(file)) : MPY__EBADF);
}

mpy__errno mpy__descriptor_status(mpy_vm *vm, mpy__obj number, mpy__file_status *status)
{
    raw_file found = expect_descriptor(vm, number);
    if (found.mounted)
        return found.mounted->operations->status(vm, found.mounted, status);
    /* One of the host's channels looks like a pipe. */
    *status = (mpy__file_status){ .mode = MPY__MODE_PIPE | 0600, .link_count = 1 };
    return found.table ? mpy__platform_open_status(found.descriptor, status) : 0;
}

mpy__errno mpy__descriptor_sync(mpy_vm *vm, mpy__obj number)
{
    raw_file found = expect_descriptor(vm, number);
    if (found.mounted)
        return found.mounted->operations->sync ? found.mounted->operations->sync(found.mounted) : 0;
    return found.table ? mpy__platform_sync(found.descriptor) : MPY__EINVAL;
}

/* The types */

/* FileIO(file, mode="r", closefd=True, opener=None) */
static void raw_init(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    enum { PATH, MODE, CLOSEFD, OPENER };
    static const mpy__signature signature = {
        1, 0, 4, { MPY_QSTR_file, MPY_QSTR_mode, MPY_QSTR_closefd, MPY_QSTR_opener }
    };
    mpy__obj values[] = { MPY__NULL, MPY_QSTR_r, MPY__TRUE, MPY__NONE };
    mpy__bind_args(vm, args, &signature, values);
    mpy__open_request request = { values[PATH],
                                  values[OPENER],
                                  mpy__expect_mode(vm, values[MODE]),
                                  mpy__is_true(vm, values[CLOSEFD]),
                                  true,
                                  NULL };
    open_file(vm, mpy__pointer(self), &request);
}

static raw_file *expect_open(mpy_vm *vm, mpy__obj file)
{
    const mpy__stream *stream = mpy__expect(vm, file, &mpy__type_stream);
    if (stream->operations != &raw_operations)
        mpy__raise_wrong_type(vm, &mpy__type_FileIO, file);
    mpy__stream_check_open(vm, stream);
    return mpy__pointer(file);
}

static mpy__obj file_fileno(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__small(mpy__file_descriptor(vm, MPY__OBJ(expect_open(vm, argv[0]))));
}

static mpy__obj file_readall(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__stream_read_all(vm, &expect_open(vm, argv[0])->stream);
}

static mpy__obj file_peek(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__bytes_new(vm, mpy__stream_peek(vm, &expect_open(vm, argv[0])->stream, 1));
}

static const mpy__builtin file_methods[] = {
    MPY__METHOD(MPY_QSTR_fileno, file_fileno, 1, 1),
    MPY__METHOD(MPY_QSTR_readall, file_readall, 1, 1),
    MPY__METHOD(MPY_QSTR_peek, file_peek, 1, 2),
    { 0 },
};

static void file_print(mpy_vm *vm, mpy__obj object, MPY__UNUSED mpy__print_style style,
                       mpy__writer *out)
{
    const raw_file *self = mpy__pointer(object);
    if (mpy__dialect_opens_only_raw_files(vm->dialect)) {
        mpy__write_format(out, "<io.%s %d>", mpy__type_name_of(vm, object),
                          mpy__file_descriptor(vm, object));
        return;
    }
    mpy__write_format(out, "<_io.%s name=", mpy__type_name_of(vm, object));
    mpy__print(vm, self->name, MPY__PRINT_REPR, out);
    mpy__write_byte(out, '>');
}

static mpy__obj mode_of(mpy_vm *vm, unsigned flags)
{
    char mode[] = "rb+";
    if (flags & (MPY__OPEN_EXCLUSIVE | MPY__OPEN_APPEND))
        mode[0] = flags & MPY__OPEN_APPEND ? 'a' : 'x';
    else if (!(flags & MPY__OPEN_READ))
        mode[0] = 'w';
    bool is_update = flags & MPY__OPEN_READ && flags & MPY__OPEN_WRITE;
    return mpy__str_new(vm, (mpy__text){ mode, is_update ? 3 : 2 });
}

/* A buffered file is its own raw stream. */
static mpy__obj file_get_attr(mpy_vm *vm, mpy__obj object, mpy__obj name)
{
    const raw_file *self = mpy__pointer(object);
    if (name == MPY_QSTR_mode)
        return mode_of(vm, self->flags);
    if (name == MPY_QSTR_closefd)
        return mpy__bool(self->closes_descriptor);
    if (name == MPY_QSTR_raw && !self->is_unbuffered)
        return object;
    return name == MPY_QSTR_name ? self->name : mpy__stream_get_attr(vm, object, name);
}

#define FILE_TYPE(name)                                                      \
    MPY__STREAM_TYPE(name), .module = MPY_QSTR__io, .methods = file_methods, \
                            .release = raw_release, .print = file_print, .get_attr = file_get_attr

const mpy__type mpy__type_FileIO = {
    FILE_TYPE(MPY_QSTR_FileIO),
    .flags = MPY__TYPE_SUBCLASSABLE,
    .make = raw_make,
    .init = raw_init,
};

static bool image_file_view(MPY__UNUSED mpy_vm *vm, mpy__obj object, mpy__view *view)
{
    const mpy__file *mounted = ((const raw_file *)mpy__pointer(object))->mounted;
    if (mounted)
        *view = mounted->mapping;
    return mounted;
}

/* A file of an image is also a read-only buffer over its bytes. */
static const mpy__type image_file_type = { FILE_TYPE(MPY_QSTR_FileIO), .view = image_file_view };

const mpy__type mpy__type_reading_file = { FILE_TYPE(MPY_QSTR_BufferedReader) };
const mpy__type mpy__type_writing_file = { FILE_TYPE(MPY_QSTR_BufferedWriter) };
const mpy__type mpy__type_updating_file = { FILE_TYPE(MPY_QSTR_BufferedRandom) };
