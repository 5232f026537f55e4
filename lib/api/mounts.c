/* Mounting directories, memory and images for the host. */
#include "vm/files/mounts.h"
#include "api/system.h"
#include "object/text/str.h"
#include "runtime/exception/os_error.h"

typedef struct request {
    const char *at;
    const void *source;
    size_t size;
    uint32_t flags;
} request;

MPY__RAISES static void refuse_path(mpy_vm *vm, mpy_status status, const char *path,
                                    const char *reason)
{
    mpy__writer message;
    mpy__writer_start(vm, &message);
    mpy__write_format(&message, "%s: %s%c", path, reason, '\0');
    mpy__refuse(vm, status, message.bytes);
}

void mpy__mount_for_host(mpy_vm *vm, const char *at, mpy__volume *volume)
{
    mpy__require(vm, at, "at");
    mpy__errno error =
        mpy__mount_add(vm, (mpy__mount){ .volume = volume, .at = at, .is_hosts = true });
    if (error)
        refuse_path(vm, MPY_ERR_INVALID, at,
                    error == MPY__EBUSY    ? "something is already mounted there"
                    : error == MPY__EINVAL ? "a mount point must start with '/'"
                                           : "the mount point is too long");
}

static mpy__obj mount_directory(mpy_vm *vm, const void *arguments)
{
    const request *job = arguments;
    mpy__require(vm, job->source, "directory");
    if (job->flags & ~(uint32_t)MPY_MOUNT_WRITABLE)
        mpy__refuse(vm, MPY_ERR_INVALID, "a flag is unknown");
    mpy__volume *volume;
    mpy__errno error = mpy__directory_volume_new(vm, job->source, &volume);
    if (error)
        refuse_path(vm, error == MPY__ENOENT ? MPY_ERR_NOT_FOUND : MPY_ERR_IO, job->source,
                    mpy__str_c_string(vm, mpy__errno_text(vm, error)));
    volume->is_read_only = !(job->flags & MPY_MOUNT_WRITABLE);
    mpy__mount_for_host(vm, job->at, volume);
    return MPY__NULL;
}

mpy_status mpy_vm_mount_directory(mpy_vm *vm, const char *at, const char *directory, uint32_t flags,
                                  mpy_error **error)
{
    return mpy__perform(vm, mount_directory, &(request){ at, directory, .flags = flags }, error);
}

static mpy__obj mount_memory(mpy_vm *vm, const void *arguments)
{
    const request *job = arguments;
    mpy__mount_for_host(vm, job->at, mpy__memory_volume_new(vm, job->size));
    return MPY__NULL;
}

mpy_status mpy_vm_mount_memory(mpy_vm *vm, const char *at, size_t quota, mpy_error **error)
{
    return mpy__perform(vm, mount_memory, &(request){ at, .size = quota }, error);
}

static mpy__obj mount_image(mpy_vm *vm, const void *arguments)
{
    const request *job = arguments;
    mpy__text bytes = mpy__host_text(vm, job->source, job->size);
    mpy__view image = { .bytes = (uint8_t *)bytes.bytes, .size = bytes.size };
    const char *fault;
    mpy__volume *volume = mpy__image_volume_new(vm, &image, MPY__IMAGE_IS_CONSTANT, &fault);
    if (!volume)
        mpy__refuse(vm, MPY_ERR_DAMAGED, fault);
    mpy__mount_for_host(vm, job->at, volume);
    return MPY__NULL;
}

mpy_status mpy_vm_mount_image(mpy_vm *vm, const char *at, const void *bytes, size_t size,
                              mpy_error **error)
{
    return mpy__perform(vm, mount_image, &(request){ at, bytes, .size = size }, error);
}

static mpy__obj unmount(mpy_vm *vm, const void *at)
{
    mpy__require(vm, at, "at");
    const mpy__mount *mount = mpy__mount_at(vm, at);
    if (!mount)
        refuse_path(vm, MPY_ERR_NOT_FOUND, at, "nothing is mounted there");
    mpy__mount_remove(vm, mount);
    if (mount->is_hosts) {
        /* A callback may be doing this in the middle of an operation on the volume. */
        mount->volume->is_withdrawn = true;
        if (mount->volume->type->release)
            mount->volume->type->release(vm, mount->volume);
    }
    return MPY__NULL;
}

mpy_status mpy_vm_unmount(mpy_vm *vm, const char *at, mpy_error **error)
{
    return mpy__perform(vm, unmount, at, error);
}

static mpy__obj raise_errno(mpy_vm *vm, const void *arguments)
{
    const int32_t *number = arguments;
    mpy__raise_os_error(vm, *number > 0 ? mpy__errno_from_c(*number) : MPY__EIO);
}

mpy_status mpy_vm_raise_errno(mpy_vm *vm, int32_t number)
{
    return mpy__perform(vm, raise_errno, &number, NULL);
}
