/*
 * A file system that is written in Python, with MicroPython's methods. They fail by raising. Their
 * files are whatever open() returns, so only import and execfile() read one from here.
 */
#include "object/buffer/bytes.h"
#include "object/number/float.h"
#include "object/number/int.h"
#include "vm/files/volume.h"

enum { IOCTL_CLOSE = 4, IOCTL_BUFFER_SIZE = 11 };

typedef struct python_volume {
    mpy__volume volume;
    mpy__obj object;
} python_volume;

static mpy__obj path_new(mpy_vm *vm, const char *path)
{
    return mpy__file_name_new(vm, mpy__text_of(path), false);
}

static mpy__obj call_with(mpy_vm *vm, const mpy__volume *self, mpy__obj method, mpy__obj path)
{
    return mpy__call_method(vm, mpy__volume_object(self), method, 1, &path);
}

static mpy__obj call(mpy_vm *vm, const mpy__volume *self, mpy__obj method, const char *path)
{
    return call_with(vm, self, method, path_new(vm, path));
}

/* An item that is missing or None is 0. */
static int64_t item_of(mpy_vm *vm, const mpy__tuple *items, size_t index)
{
    mpy__obj item = index < items->count ? items->items[index] : MPY__NONE;
    if (mpy__is_float(item))
        item = mpy__int_from_double(vm, mpy__float_value(item));
    return item == MPY__NONE ? 0 : mpy__expect_clamped_int(vm, item);
}

static mpy__errno python_status(mpy_vm *vm, mpy__volume *self, const char *path,
                                MPY__UNUSED bool follows_links, mpy__file_status *status)
{
    const mpy__tuple *items = mpy__tuple_from(vm, call(vm, self, MPY_QSTR_stat, path));
    int64_t numbers[10];
    for (size_t i = 0; i < MPY__COUNT(numbers); i++)
        numbers[i] = item_of(vm, items, i);
    *status = (mpy__file_status){
        .mode = (uint32_t)numbers[0],
        .inode = (uint64_t)numbers[1],
        .device = (uint64_t)numbers[2],
        .link_count = (uint64_t)numbers[3],
        .user = (uint32_t)numbers[4],
        .group = (uint32_t)numbers[5],
        .size = numbers[6],
        .accessed.seconds = numbers[7],
        .modified.seconds = numbers[8],
        .changed.seconds = numbers[9],
    };
    return 0;
}

static mpy__errno python_list(mpy_vm *vm, mpy__volume *self, const char *path,
                              mpy__listing *listing)
{
    mpy__obj argument = mpy__file_name_new(vm, mpy__text_of(path), listing->has_bytes_names);
    mpy__cursor cursor = mpy__cursor_start(vm, call_with(vm, self, MPY_QSTR_ilistdir, argument));
    for (mpy__obj entry; (entry = mpy__cursor_next(vm, &cursor));)
        mpy__list_append(vm, listing->entries,
                         listing->has_details ? entry : mpy__get_item(vm, entry, MPY__SMALL(0)));
    return 0;
}

/* The protocol has no permissions or times to set. Programs that copy them should still work. */
static mpy__errno python_change(mpy_vm *vm, mpy__volume *self, const char *path,
                                const mpy__change *change)
{
    static const mpy__obj methods[] = { [MPY__REMOVE_FILE] = MPY_QSTR_remove,
                                        [MPY__REMOVE_DIRECTORY] = MPY_QSTR_rmdir,
                                        [MPY__MAKE_DIRECTORY] = MPY_QSTR_mkdir,
                                        [MPY__SET_PERMISSIONS] = MPY_QSTR_stat,
                                        [MPY__SET_TIMES] = MPY_QSTR_stat };
    if (change->kind >= MPY__COUNT(methods))
        return MPY__EPERM;
    if (change->kind == MPY__RENAME)
        mpy__call_method(vm, mpy__volume_object(self), MPY_QSTR_rename, 2,
                         (mpy__obj[]){ path_new(vm, change->source), path_new(vm, path) });
    else
        call(vm, self, methods[change->kind], path);
    return 0;
}

static mpy__errno python_enter(mpy_vm *vm, mpy__volume *self, const char *path)
{
    call(vm, self, MPY_QSTR_chdir, path);
    return 0;
}

static const mpy__volume_operations operations = {
    .status = python_status,
    .list = python_list,
    .change = python_change,
    .enter = python_enter,
};

mpy__volume *mpy__python_volume_new(mpy_vm *vm, mpy__obj object)
{
    python_volume *self = mpy__volume_new(vm, NULL, &operations, sizeof *self);
    self->object = object;
    return &self->volume;
}

mpy__obj mpy__volume_object(const mpy__volume *volume)
{
    return volume && volume->operations == &operations ? ((const python_volume *)volume)->object
                                                       : MPY__NULL;
}

/* Reading a file */

typedef struct reading {
    mpy__obj file;
    mpy__obj ioctl; /* The method, or MPY__NULL for a file that has close() instead. */
    mpy__obj contents;
} reading;

static mpy__obj control(mpy_vm *vm, const reading *job, int request)
{
    return mpy__call(vm, job->ioctl, 2, (mpy__obj[]){ mpy__small(request), MPY__SMALL(0) });
}

/* A file may ask for the size of the pieces that it is read in. */
static size_t piece_size(mpy_vm *vm, const reading *job)
{
    enum { USUAL = 256, LARGEST = 4096 };
    mpy__obj answer = job->ioctl ? control(vm, job, IOCTL_BUFFER_SIZE) : MPY__NONE;
    int64_t size = mpy__is_small(answer) ? mpy__small_value(answer) : 0;
    return size > 0 ? (size_t)MPY__MIN(size, (int64_t)LARGEST) : USUAL;
}

/* readinto() gives a count, or a negated error number. */
static mpy__text read_piece(mpy_vm *vm, mpy__obj readinto, size_t size)
{
    mpy__obj buffer = mpy__bytearray_new(vm, (mpy__text){ mpy__new_bytes(vm, size), size });
    mpy__obj answer = mpy__call(vm, readinto, 1, &buffer);
    int64_t count = answer == MPY__NONE ? -MPY__EAGAIN : mpy__expect_clamped_int(vm, answer);
    if (count < 0)
        mpy__raise_os_error(vm, count < -INT32_MAX ? MPY__EIO : (int)-count);
    mpy__view view = mpy__expect_view(vm, buffer);
    return (mpy__text){ (const char *)view.bytes,
                        (size_t)MPY__MIN((uint64_t)count, (uint64_t)view.size) };
}

static void read_pieces(mpy_vm *vm, void *context)
{
    reading *job = context;
    mpy__obj readinto = mpy__get_attr(vm, job->file, MPY_QSTR_readinto);
    size_t size = piece_size(vm, job);
    mpy__writer out;
    mpy__writer_start(vm, &out);
    for (mpy__text piece; (piece = read_piece(vm, readinto, size)).size > 0; mpy__charge(vm, 1))
        mpy__write(&out, piece);
    job->contents = mpy__writer_bytes(&out);
}

mpy__obj mpy__python_volume_read(mpy_vm *vm, const mpy__volume *volume, const char *path)
{
    mpy__obj arguments[] = { path_new(vm, path), MPY_QSTR_rb };
    reading job = { .file = mpy__call_method(vm, mpy__volume_object(volume), MPY_QSTR_open, 2,
                                             arguments) };
    if (!mpy__find_attr(vm, job.file, MPY_QSTR_readinto))
        mpy__raise(vm, &mpy__type_OSError, "stream operation not supported");
    job.ioctl = mpy__find_attr(vm, job.file, MPY_QSTR_ioctl);
    mpy__obj exception = mpy__catch(vm, &mpy__type_BaseException, read_pieces, &job);
    if (job.ioctl)
        control(vm, &job, IOCTL_CLOSE);
    else if (mpy__find_attr(vm, job.file, MPY_QSTR_close))
        mpy__call_method(vm, job.file, MPY_QSTR_close, 0, NULL);
    if (exception)
        mpy__throw(vm, exception);
    return job.contents;
}
