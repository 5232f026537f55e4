/* Open files of volumes: their positions, their numbers, and reading one whole. */
#include "vm/files/files.h"

#include "object/buffer/bytes.h"
#include "runtime/weak.h"

/* No system gives a process so many descriptors. */
enum { FIRST_NUMBER = 1 << 30 };

static mpy__errno close_for_all(mpy_vm *vm, mpy__file *self)
{
    if (self->holders == 0)
        return 0;
    self->holders = 0;
    if (self->is_counted && !vm->is_closing)
        vm->roots.mounts->open_files--;
    return self->operations->close ? self->operations->close(vm, self) : 0;
}

static void file_release(mpy_vm *vm, void *self)
{
    close_for_all(vm, self);
}

static const mpy__type file_type = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_object,
    .release = file_release,
};

void *mpy__file_new(mpy_vm *vm, const mpy__file_operations *operations, size_t size)
{
    mpy__file *self =
        mpy__object_new(vm, operations->close ? &file_type : &mpy__type_volume_part, size);
    self->operations = operations;
    return self;
}

mpy__errno mpy__file_close(mpy_vm *vm, mpy__file *file)
{
    if (file->holders <= 1)
        return close_for_all(vm, file);
    file->holders--;
    return 0;
}

static mpy__errno check_access(const mpy__file *file, unsigned flag)
{
    return file->holders != 0 && file->flags & flag ? 0 : MPY__EBADF;
}

mpy__errno mpy__file_read(mpy_vm *vm, mpy__file *file, char *bytes, size_t capacity, size_t *size)
{
    int64_t start = file->position;
    capacity = (size_t)MPY__MIN((uint64_t)capacity, (uint64_t)(INT64_MAX - start));
    mpy__errno error = check_access(file, MPY__OPEN_READ);
    if (error || (error = file->operations->read(vm, file, start, bytes, capacity, size)))
        return error;
    file->position = start + (int64_t)*size;
    return 0;
}

mpy__errno mpy__file_write(mpy_vm *vm, mpy__file *file, mpy__text data, size_t *size)
{
    int64_t start = file->position;
    mpy__errno error = check_access(file, MPY__OPEN_WRITE);
    if (!error && file->flags & MPY__OPEN_APPEND)
        error = mpy__file_seek(vm, file, 0, MPY__SEEK_END, &start);
    if (!error && data.size > (uint64_t)(INT64_MAX - start))
        error = MPY__EFBIG;
    if (error || (error = file->operations->write(vm, file, start, data, size)))
        return error;
    file->position = start + (int64_t)*size;
    return 0;
}

mpy__errno mpy__file_seek(mpy_vm *vm, mpy__file *file, int64_t offset, mpy__whence whence,
                          int64_t *position)
{
    mpy__file_status status = { .size = whence == MPY__SEEK_CUR ? file->position : 0 };
    mpy__errno error = check_access(file, MPY__OPEN_READ | MPY__OPEN_WRITE);
    if (error || (whence == MPY__SEEK_END && (error = file->operations->status(vm, file, &status))))
        return error;
    if (__builtin_add_overflow(status.size, offset, position) || *position < 0)
        return MPY__EINVAL;
    if (file->is_as_on_board)
        *position = MPY__MIN(*position, (int64_t)file->mapping.size);
    file->position = *position;
    return 0;
}

mpy__errno mpy__file_truncate(mpy_vm *vm, mpy__file *file, int64_t size)
{
    if (size < 0 || check_access(file, MPY__OPEN_WRITE) != 0)
        return MPY__EINVAL;
    return file->operations->truncate(vm, file, size);
}

/* Numbers. The table holds files weakly, so that one with a number is still closed if dropped. */

static mpy__file *file_at(const mpy__list *numbers, size_t index)
{
    mpy__file *file = mpy__pointer(mpy__weak_target(mpy__pointer(numbers->items[index])));
    return file && file->holders != 0 ? file : NULL;
}

int64_t mpy__file_number(mpy_vm *vm, mpy__file *file)
{
    if (file->number != 0)
        return file->number;
    mpy__mount_table *table = mpy__mounts(vm);
    if (!table->numbers)
        MPY__STORE(vm, table->numbers, mpy__list_new(vm, 0, NULL));
    mpy__weak_ref *ref = mpy__object_new(vm, &mpy__type_volume_part, sizeof *ref);
    mpy__weak_attach(vm, ref, MPY__OBJ(file));
    size_t index = 0;
    for (; index < table->numbers->count && file_at(table->numbers, index); index++)
        mpy__charge(vm, 1);
    if (index == table->numbers->count)
        mpy__list_append(vm, table->numbers, MPY__OBJ(ref));
    MPY__STORE(vm, table->numbers->items[index], MPY__OBJ(ref));
    file->number = FIRST_NUMBER + (int64_t)index;
    return file->number;
}

mpy__file *mpy__file_numbered(mpy_vm *vm, int64_t number)
{
    const mpy__list *numbers = vm->roots.mounts ? vm->roots.mounts->numbers : NULL;
    if (!numbers || number < FIRST_NUMBER || (uint64_t)(number - FIRST_NUMBER) >= numbers->count)
        return NULL;
    return file_at(numbers, (size_t)(number - FIRST_NUMBER));
}

/* Reading a file whole */

typedef struct reading {
    mpy__file *file;
    mpy__contents *contents;
    mpy__errno error;
} reading;

/* What is added to the file meanwhile is left out. */
static void read_whole(mpy_vm *vm, void *context)
{
    enum { LARGEST_READ = 1024 * 1024 };
    reading *job = context;
    mpy__file_status status = { 0 };
    job->error = job->file->operations->status(vm, job->file, &status);
    size_t capacity = job->error ? 0 : (size_t)MPY__MIN((uint64_t)status.size, SIZE_MAX / 2);
    char *bytes = mpy__new_bytes(vm, capacity + 1);
    size_t size = 0;
    for (size_t count = 1; size < capacity && count > 0 && !job->error; size += count) {
        count = MPY__MIN(capacity - size, (size_t)LARGEST_READ);
        mpy__charge(vm, MPY__FILE_CALL_STEPS);
        job->error = mpy__file_read(vm, job->file, bytes + size, count, &count);
    }
    *job->contents = (mpy__contents){ { bytes, size }, bytes, false };
}

mpy__errno mpy__files_read_all(mpy_vm *vm, const mpy__place *place, mpy__contents *contents)
{
    if (place->volume && mpy__volume_object(place->volume)) {
        mpy__string *bytes = mpy__pointer(mpy__python_volume_read(vm, place->volume, place->path));
        *contents = (mpy__contents){ mpy__string_text(bytes), bytes, false };
        return 0;
    }
    reading job = { .contents = contents };
    mpy__errno error = mpy__files_open(vm, place, MPY__OPEN_READ, 0, &job.file);
    if (error)
        return error;
    const mpy__view *mapping = &job.file->mapping;
    *contents =
        (mpy__contents){ { (const char *)mapping->bytes, mapping->size }, mapping->owner, true };
    mpy__obj exception = job.file->is_constant ? MPY__NULL : mpy__protect(vm, read_whole, &job);
    mpy__file_close(vm, job.file);
    if (exception)
        mpy__throw(vm, exception);
    return job.error;
}
