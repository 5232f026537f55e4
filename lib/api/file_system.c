/* A volume whose operations are the host's callbacks. */
#include "api/system.h"
#include "object/buffer/bytes.h"

enum { SECOND = 1000 * 1000 * 1000 };

/*
 * The collector releases a volume and its files in any order, but the host must see `close` before
 * `finalise`. So they share this, which is not collected, and the last of them frees it.
 */
typedef struct connection {
    mpy_file_system callbacks;
    size_t holders;
} connection;

typedef struct host_volume {
    mpy__volume volume;
    connection *host; /* NULL once it is released. */
} host_volume;

typedef struct host_file {
    mpy__file file;
    connection *host;
    void *handle;
    mpy_file_info info; /* As it was when opened, with the size that this file has given it. */
} host_file;

static void let_go(mpy_vm *vm, connection *host)
{
    if (--host->holders > 0)
        return;
    mpy_file_system callbacks = host->callbacks;
    mpy__allocator allocator = mpy__gc_allocator(&vm->heap);
    mpy__deallocate(&allocator, host, sizeof *host);
    bool was_sealed = mpy__seal(vm);
    if (callbacks.finalise)
        callbacks.finalise(callbacks.userdata);
    mpy__unseal(vm, was_sealed);
}

/* Calling the host */

typedef enum action { STAT, LIST, OPEN, READ, WRITE, TRUNCATE, REMOVE, RENAME, MAKE } action;

typedef struct call {
    action action;
    connection *host;
    mpy_vm *vm;
    const char *path;
    const char *source;
    host_file *file;
    mpy_file_info info;
    uint64_t offset;
    char *bytes;
    size_t size;
    uint32_t flags;
    mpy__list *names;
    mpy_status status;
} call;

typedef struct listed_name {
    mpy__list *names;
    mpy__text name;
} listed_name;

static mpy__obj append_name(mpy_vm *vm, const void *arguments)
{
    const listed_name *job = arguments;
    mpy__text name = mpy__host_text(vm, job->name.bytes, job->name.size);
    mpy__charge(vm, 1);
    if (!mpy__is_file_name(name))
        mpy__refuse(vm, MPY_ERR_INVALID, "a listed name is empty, '.' or '..', or has '/' or NUL");
    mpy__list_append(vm, job->names, mpy__bytes_new(vm, name));
    return MPY__NULL;
}

static mpy_status add_name(void *context, const char *bytes, size_t size)
{
    const call *job = context;
    return mpy__perform(job->vm, append_name, &(listed_name){ job->names, { bytes, size } }, NULL);
}

static mpy_status read_into(const mpy_file_system *host, call *job)
{
    size_t size = 0;
    mpy_status status = host->read(host->userdata, job->vm, job->file->handle, job->offset,
                                   job->bytes, job->size, &size);
    job->size = MPY__MIN(size, job->size);
    return status;
}

static mpy_status dispatch(const mpy_file_system *host, call *job)
{
    void *data = host->userdata;
    switch (job->action) {
    case STAT:
        return host->describe(data, job->vm, job->path, &job->info);
    case LIST:
        return host->list(data, job->vm, job->path, add_name, job);
    case OPEN:
        return host->open(data, job->vm, job->path, job->flags, &job->file->handle);
    case READ:
        return read_into(host, job);
    case WRITE:
        return host->write(data, job->vm, job->file->handle, job->offset, job->bytes, job->size);
    case TRUNCATE:
        return host->truncate(data, job->vm, job->file->handle, job->offset);
    case REMOVE:
        return host->remove(data, job->vm, job->path);
    case RENAME:
        return host->rename(data, job->vm, job->source, job->path);
    case MAKE:
        break;
    }
    return host->make_directory(data, job->vm, job->path);
}

/* From here on the file is the collector's to close, whatever is raised. */
static void take_file(call *job)
{
    job->file->host = job->host;
    job->file->file.holders = 1;
    job->host->holders++;
}

static void run_callback(void *context)
{
    call *job = context;
    job->status = dispatch(&job->host->callbacks, job);
    if (job->action == OPEN && job->status == MPY_OK)
        take_file(job);
}

/* The number in an OSError, so that the script's gets the path too. Other exceptions go on. */
static mpy__errno errno_in(mpy_vm *vm, mpy__obj exception)
{
    mpy__obj number = mpy__is_instance(exception, &mpy__type_OSError)
                          ? mpy__exception_field(vm, exception, MPY_QSTR_errno)
                          : MPY__NONE;
    if (!mpy__is_small(number) || mpy__small_value(number) <= 0 ||
        mpy__small_value(number) > INT32_MAX)
        mpy__throw(vm, exception);
    return (mpy__errno)mpy__small_value(number);
}

/* `host` is NULL if an earlier callback has unmounted the volume. */
static mpy__errno ask(mpy_vm *vm, connection *host, call *job)
{
    if (!host)
        return MPY__ENODEV;
    mpy__check_stack(vm);
    mpy__charge(vm, MPY__FILE_CALL_STEPS);
    mpy__heed_stop(vm);
    job->host = host;
    job->vm = vm;
    host->holders++;
    mpy__obj exception = mpy__ask_host(vm, run_callback, job, &job->status);
    let_go(vm, host);
    mpy__heed_stop(vm);
    if (job->status == MPY_OK || job->status == MPY_ERR_NOT_FOUND)
        return job->status == MPY_OK ? 0 : MPY__ENOENT;
    return exception ? errno_in(vm, exception) : MPY__EIO;
}

static mpy__file_status status_from(const mpy_file_info *info)
{
    int64_t time = MPY__MAX(info->modified, (int64_t)0);
    mpy__file_time modified = { time / SECOND, (uint32_t)(time % SECOND) };
    return (mpy__file_status){
        .mode = info->is_directory ? MPY__MODE_DIRECTORY | 0755 : MPY__MODE_REGULAR | 0644,
        .link_count = 1,
        .size = (int64_t)MPY__MIN(info->size, (uint64_t)INT64_MAX),
        .accessed = modified,
        .modified = modified,
        .changed = modified,
    };
}

/* Files */

static mpy__errno file_read(mpy_vm *vm, mpy__file *file, int64_t offset, char *bytes,
                            size_t capacity, size_t *size)
{
    host_file *self = (host_file *)file;
    call job = { READ, .file = self, .offset = (uint64_t)offset, .size = capacity };
    job.bytes = bytes;
    mpy__errno error = ask(vm, self->host, &job);
    *size = job.size;
    return error;
}

static mpy__errno file_write(mpy_vm *vm, mpy__file *file, int64_t offset, mpy__text data,
                             size_t *size)
{
    host_file *self = (host_file *)file;
    call job = { WRITE, .file = self, .offset = (uint64_t)offset, .bytes = (char *)data.bytes,
                 .size = data.size };
    mpy__errno error = ask(vm, self->host, &job);
    if (!error)
        self->info.size = MPY__MAX(self->info.size, job.offset + data.size);
    *size = data.size;
    return error;
}

static mpy__errno file_truncate(mpy_vm *vm, mpy__file *file, int64_t size)
{
    host_file *self = (host_file *)file;
    call job = { TRUNCATE, .file = self, .offset = (uint64_t)size };
    mpy__errno error = self->host->callbacks.truncate ? ask(vm, self->host, &job) : MPY__EROFS;
    if (!error)
        self->info.size = job.offset;
    return error;
}

static mpy__errno file_status(MPY__UNUSED mpy_vm *vm, mpy__file *self, mpy__file_status *status)
{
    *status = status_from(&((host_file *)self)->info);
    return 0;
}

static mpy__errno file_close(mpy_vm *vm, mpy__file *file)
{
    const host_file *self = (host_file *)file;
    const mpy_file_system *host = &self->host->callbacks;
    bool was_sealed = mpy__seal(vm);
    mpy_status status = host->close ? host->close(host->userdata, self->handle) : MPY_OK;
    mpy__unseal(vm, was_sealed);
    let_go(vm, self->host);
    return status == MPY_OK ? 0 : MPY__EIO;
}

/* The volume */

static connection *host_of(const mpy__volume *volume)
{
    return ((const host_volume *)volume)->host;
}

static mpy__errno describe(mpy_vm *vm, const mpy__volume *self, const char *path,
                           mpy_file_info *info)
{
    call job = { STAT, .path = path, .info.is_directory = path[1] == '\0' };
    mpy__errno error = job.info.is_directory ? 0 : ask(vm, host_of(self), &job);
    *info = job.info;
    return error;
}

static mpy__errno host_status(mpy_vm *vm, mpy__volume *self, const char *path,
                              MPY__UNUSED bool follows_links, mpy__file_status *status)
{
    mpy_file_info info;
    mpy__errno error = describe(vm, self, path, &info);
    *status = status_from(&info);
    return error;
}

static mpy__errno host_names(mpy_vm *vm, mpy__volume *self, const char *path, mpy__list *names)
{
    if (host_of(self) && !host_of(self)->callbacks.list)
        return MPY__EACCES;
    return ask(vm, host_of(self), &(call){ LIST, .path = path, .names = names });
}

static mpy__errno host_open(mpy_vm *vm, mpy__volume *self, const char *path, unsigned flags,
                            MPY__UNUSED uint32_t permissions, mpy__file **file)
{
    static const mpy__file_operations operations = { file_read,     file_status, file_write,
                                                     file_truncate, NULL,        file_close };
    host_file *opened = mpy__file_new(vm, &operations, sizeof *opened);
    mpy__errno error = describe(vm, self, path, &opened->info);
    if (error && !(error == MPY__ENOENT && flags & MPY__OPEN_CREATE))
        return error;
    call job = { OPEN, .path = path, .file = opened };
    job.flags = (flags & MPY__OPEN_READ ? MPY_FILE_READ : 0) |
                (flags & MPY__OPEN_WRITE ? MPY_FILE_WRITE : 0) |
                (error || flags & MPY__OPEN_TRUNCATE ? MPY_FILE_EMPTY : 0);
    if (job.flags != MPY_FILE_READ && host_of(self) && !host_of(self)->callbacks.write)
        return MPY__EROFS;
    if (job.flags & MPY_FILE_EMPTY)
        opened->info = (mpy_file_info){ 0 };
    *file = &opened->file;
    return ask(vm, host_of(self), &job);
}

/* It has no permissions or times to set. Programs that copy them should still work. */
static mpy__errno host_change(mpy_vm *vm, mpy__volume *self, const char *path,
                              const mpy__change *change)
{
    connection *host = host_of(self);
    call job = { .path = path, .source = change->source };
    bool is_supported = false;
    switch (change->kind) {
    case MPY__REMOVE_FILE:
    case MPY__REMOVE_DIRECTORY:
        job.action = REMOVE;
        is_supported = !host || host->callbacks.remove;
        break;
    case MPY__MAKE_DIRECTORY:
        job.action = MAKE;
        is_supported = !host || host->callbacks.make_directory;
        break;
    case MPY__RENAME:
        if (strcmp(path, change->source) == 0)
            return 0;
        job.action = RENAME;
        is_supported = !host || host->callbacks.rename;
        break;
    case MPY__SET_PERMISSIONS:
    case MPY__SET_TIMES:
        return 0;
    case MPY__MAKE_HARD_LINK:
    case MPY__MAKE_SYMBOLIC_LINK:
        return MPY__EPERM;
    }
    return is_supported ? ask(vm, host, &job) : MPY__EROFS;
}

static void host_release(mpy_vm *vm, void *block)
{
    connection *host = host_of(block);
    ((host_volume *)block)->host = NULL;
    if (host)
        let_go(vm, host);
}

static host_volume *volume_new(mpy_vm *vm, const mpy_file_system *callbacks)
{
    static const mpy__type type = { &mpy__type_type, MPY_QSTR_object, .release = host_release };
    static const mpy__volume_operations operations = { .status = host_status,
                                                       .names = host_names,
                                                       .open = host_open,
                                                       .change = host_change,
                                                       .wants_checks = true };
    host_volume *self = mpy__volume_new(vm, &type, &operations, sizeof *self);
    self->volume.is_read_only =
        !(callbacks->write || callbacks->remove || callbacks->rename || callbacks->make_directory);
    mpy__allocator allocator = mpy__gc_allocator(&vm->heap);
    connection *host = mpy__allocate(&allocator, sizeof *host);
    if (!host)
        mpy__raise_memory_error(vm);
    *host = (connection){ *callbacks, 1 };
    MPY__STORE(vm, self->host, host);
    return self;
}

typedef struct request {
    const char *at;
    const mpy_file_system *callbacks;
} request;

static mpy__obj mount(mpy_vm *vm, const void *arguments)
{
    const request *job = arguments;
    mpy_file_system callbacks;
    if (mpy__options_copy(&callbacks, sizeof callbacks, job->callbacks, NULL) != MPY_OK)
        mpy__refuse(vm, MPY_ERR_INVALID, "the file system has a wrong size or an unknown field");
    if (!callbacks.describe || !callbacks.open || !callbacks.read)
        mpy__refuse(vm, MPY_ERR_INVALID, "a file system needs stat, open and read");
    /* The finaliser comes last, so that a failure never calls it. */
    mpy_finalise_fn finalise = callbacks.finalise;
    callbacks.finalise = NULL;
    host_volume *self = volume_new(vm, &callbacks);
    mpy__mount_for_host(vm, job->at, &self->volume);
    self->host->callbacks.finalise = finalise;
    return MPY__NULL;
}

mpy_status mpy_vm_mount(mpy_vm *vm, const char *at, const mpy_file_system *file_system,
                        mpy_error **error)
{
    return mpy__perform(vm, mount, &(request){ at, file_system }, error);
}
