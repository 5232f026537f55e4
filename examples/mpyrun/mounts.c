/* The option --mount. */
#include "mpyrun.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_MOUNT_POINT = 4096 }; /* The library takes none longer. */

static bool take_prefix(const char **text, const char *prefix)
{
    bool has_it = strncmp(*text, prefix, strlen(prefix)) == 0;
    *text += has_it ? strlen(prefix) : 0;
    return has_it;
}

/* A directory may have "ro:" in front, in case its name starts like one of the other kinds. */
static const char *parse_source(const char *text, mount_option *mount)
{
    if (take_prefix(&text, "memory:")) {
        mount->kind = MOUNT_MEMORY;
        return parse_size(text, &mount->quota);
    }
    if (take_prefix(&text, "image:"))
        mount->kind = MOUNT_IMAGE;
    else if (take_prefix(&text, "rw:"))
        mount->kind = MOUNT_WRITABLE;
    else
        take_prefix(&text, "ro:");
    mount->source = text;
    return *text ? NULL : "expected a path after the =";
}

const char *add_mount(void *settings, const char *text)
{
    command_line *line = settings;
    size_t size = strcspn(text, "=");
    if (text[0] != '/' || !text[size])
        return "expected /AT=DIRECTORY, /AT=rw:DIRECTORY, /AT=memory:SIZE or /AT=image:FILE";
    mount_option mount = { .kind = MOUNT_READ_ONLY };
    const char *problem = parse_source(text + size + 1, &mount);
    if (problem)
        return problem;
    mount_option *grown = realloc(line->mounts, (line->mount_count + 1) * sizeof mount);
    line->mounts = grown ? grown : line->mounts;
    mount.at = grown ? calloc(size + 1, 1) : NULL;
    if (!mount.at)
        return "out of memory";
    memcpy(mount.at, text, size);
    line->mounts[line->mount_count++] = mount;
    return NULL;
}

static mpy_status mount_one(mpy_vm *vm, const mount_option *mount, mpy_error **error)
{
    if (mount->kind == MOUNT_MEMORY)
        return mpy_vm_mount_memory(vm, mount->at, mount->quota, error);
    if (mount->kind == MOUNT_IMAGE)
        return mpy_vm_mount_image(vm, mount->at, mount->image.bytes, mount->image.size, error);
    uint32_t flags = mount->kind == MOUNT_WRITABLE ? MPY_MOUNT_WRITABLE : 0;
    return mpy_vm_mount_directory(vm, mount->at, mount->source, flags, error);
}

bool mount_all(mpy_vm *vm, const command_line *line)
{
    for (size_t i = 0; i < line->mount_count; i++) {
        mount_option *mount = &line->mounts[i];
        if (mount->kind == MOUNT_IMAGE && !read_file(mount->source, &mount->image)) {
            print_problem("mpyrun", mount->source, strerror(errno));
            return false;
        }
        mpy_error *error;
        mpy_status status = mount_one(vm, mount, &error);
        if (status != MPY_OK) {
            print_problem("mpyrun", status == MPY_ERR_DAMAGED ? mount->source : NULL,
                          mpy_error_message(error));
            mpy_error_free(error);
            return false;
        }
    }
    return true;
}

/* As a board does for /rom. */
static mpy_status add_image_paths(mpy_vm *vm, const char *at, mpy_error **error)
{
    char library[LONGEST_MOUNT_POINT + sizeof "/lib"];
    (void)snprintf(library, sizeof library, "%s%slib", at, at[strlen(at) - 1] == '/' ? "" : "/");
    mpy_status status = mpy_vm_add_path(vm, at, error);
    return status == MPY_OK ? mpy_vm_add_path(vm, library, error) : status;
}

mpy_status add_mounted_paths(mpy_vm *vm, const command_line *line, mpy_error **error)
{
    bool needs_current = line->is_sandboxed && line->mount_count > 0;
    mpy_status status = needs_current ? mpy_vm_add_path(vm, "", error) : MPY_OK;
    for (size_t i = 0; i < line->mount_count && status == MPY_OK; i++)
        if (line->mounts[i].kind == MOUNT_IMAGE)
            status = add_image_paths(vm, line->mounts[i].at, error);
    return status;
}

void free_mounts(command_line *line)
{
    for (size_t i = 0; i < line->mount_count; i++) {
        free(line->mounts[i].at);
        free(line->mounts[i].image.bytes);
    }
    free(line->mounts);
}
