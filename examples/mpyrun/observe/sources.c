/* From the name of a file in a frame to the source on this system. */
#include "observers.h"
#include "system.h"

#include <stdlib.h>

/* The file whose path is `head_size` bytes of `head`, and then `tail`. */
static char *find_joined(const char *head, size_t head_size, const char *tail)
{
    file_contents joined = { 0 };
    bool ok = append_to_contents(&joined, head, head_size) == MPY_OK &&
              append_to_contents(&joined, tail, strlen(tail) + 1) == MPY_OK;
    char *path = ok ? canonical_path(joined.bytes) : NULL;
    free(joined.bytes);
    return path;
}

/* The part of an absolute path, from its slash on, that lies within a mount. Or NULL. */
static const char *path_within(const mount_option *mount, const char *path)
{
    size_t size = strlen(mount->at);
    while (size > 0 && mount->at[size - 1] == '/')
        size--;
    return strncmp(path, mount->at, size) == 0 && path[size] == '/' ? path + size : NULL;
}

static char *find_absolute(const command_line *line, const char *path)
{
    const mount_option *innermost = NULL;
    const char *rest = path;
    for (size_t i = 0; i < line->mount_count; i++) {
        const char *within = path_within(&line->mounts[i], path);
        if (within && within >= rest) {
            innermost = &line->mounts[i];
            rest = within;
        }
    }
    if (!innermost)
        return line->is_sandboxed ? NULL : canonical_path(path);
    bool is_directory = innermost->kind == MOUNT_READ_ONLY || innermost->kind == MOUNT_WRITABLE;
    return is_directory ? find_joined(innermost->source, strlen(innermost->source), rest) : NULL;
}

/* What os.getcwd() gives the script, a slash and `name`. Empty if that fails. */
static file_contents in_working_directory(mpy_vm *vm, const char *name)
{
    file_contents path = { 0 };
    mpy_value held[2] = { 0 };
    const char *directory;
    bool ok = mpy_vm_import(vm, "os", &held[0], NULL) == MPY_OK &&
              mpy_value_call_method(vm, held[0], "getcwd", NULL, 0, 0, &held[1], NULL) == MPY_OK &&
              mpy_value_to_text(vm, held[1], &directory, NULL, NULL) == MPY_OK &&
              append_string(&path, strcmp(directory, "/") == 0 ? "" : directory) &&
              append_string(&path, "/") &&
              append_to_contents(&path, name, strlen(name) + 1) == MPY_OK;
    mpy_value_release_all(vm, held, 2);
    path.size = ok ? path.size : 0;
    return path;
}

/* For a path as the script sees it. mpyrun itself reads the program, and not through a mount. */
static char *find_file(const command_line *line, mpy_vm *vm, const char *name)
{
    if ((line->kind == PROGRAM_FILE && strcmp(name, line->program) == 0) ||
        (line->mount_count == 0 && !line->is_sandboxed))
        return canonical_path(name);
    if (name[0] == '/')
        return find_absolute(line, name);
    file_contents absolute = in_working_directory(vm, name);
    char *path = absolute.size != 0 ? find_absolute(line, absolute.bytes) : NULL;
    free(absolute.bytes);
    return path;
}

/* A .mpy file records its source as the compiler saw it, which may have been from anywhere. */
static char *find_beside_mpy(const command_line *line, mpy_vm *vm, mpy_value frame)
{
    mpy_value held[3] = { 0 };
    const char *file;
    size_t size;
    bool is_mpy = mpy_frame_globals(vm, frame, &held[0], NULL) == MPY_OK &&
                  mpy_value_new_str(vm, "__file__", strlen("__file__"), &held[1], NULL) == MPY_OK &&
                  mpy_value_get_item(vm, held[0], held[1], &held[2], NULL) == MPY_OK &&
                  mpy_value_to_text(vm, held[2], &file, &size, NULL) == MPY_OK &&
                  size > strlen(".mpy") && strcmp(file + size - strlen(".mpy"), ".mpy") == 0;
    char *compiled = is_mpy ? find_file(line, vm, file) : NULL;
    mpy_value_release_all(vm, held, sizeof held / sizeof *held);
    const char *suffix = compiled ? strrchr(compiled, '.') : NULL;
    char *path = suffix ? find_joined(compiled, (size_t)(suffix - compiled), ".py") : NULL;
    free(compiled);
    return path;
}

char *find_source(const command_line *line, mpy_vm *vm, mpy_value frame, const char *name)
{
    if (name[0] == '<') /* Such as "<string>", which exec() gives to its source. */
        return NULL;
    char *path = find_beside_mpy(line, vm, frame);
    return path ? path : find_file(line, vm, name);
}
