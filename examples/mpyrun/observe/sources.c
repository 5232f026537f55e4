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

/* For a path as the script sees it. */
static char *find_file(const command_line *line, const char *name)
{
    (void)line;
    return canonical_path(name);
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
    char *compiled = is_mpy ? find_file(line, file) : NULL;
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
    return path ? path : find_file(line, name);
}
