/* Reading the files that the command line names, and handing them to the linker. */
#include "mpyld.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

bool read_input(const char *path, file_contents *contents)
{
    if (read_file(path, contents))
        return true;
    print_problem(PROGRAM, path, strerror(errno));
    return false;
}

typedef bool file_adder(mpy_linker *linker, const char *path, file_contents *file);

static bool add_file(mpy_linker *linker, const char *path, file_adder *add)
{
    file_contents file;
    bool ok = read_input(path, &file) && add(linker, path, &file);
    free(file.bytes);
    return ok;
}

static bool add_header(mpy_linker *linker, const char *path, file_contents *file)
{
    mpy_error *error;
    mpy_linker_add_header(linker, file->bytes, file->size, &error);
    return check_error(PROGRAM, path, error);
}

static bool add_script(mpy_linker *linker, const char *path, file_contents *file)
{
    mpy_error *error;
    mpy_linker_add_script(linker, file->bytes, file->size, &error);
    return check_error(PROGRAM, path, error);
}

static bool add_object(mpy_linker *linker, const char *path, file_contents *file)
{
    mpy_error *error;
    mpy_linker_add_object(linker, path, file->bytes, file->size, &error);
    return check_error(PROGRAM, NULL, error);
}

static bool add_archive(mpy_linker *linker, const char *path, file_contents *file)
{
    mpy_error *error;
    mpy_linker_add_archive(linker, path, file->bytes, file->size, &error);
    return check_error(PROGRAM, NULL, error);
}

static void blank_comments(char *script)
{
    for (char *start = script; (start = strstr(start, "/*"));) {
        char *end = strstr(start + 2, "*/");
        memset(start, ' ', end ? (size_t)(end + 2 - start) : strlen(start));
    }
}

/* Cuts the paths out of a script's `GROUP(paths)`. NULL if it has none. */
static char *find_group(char *script)
{
    blank_comments(script);
    char *group = strstr(script, "GROUP");
    char *start = group ? group + strlen("GROUP") + strspn(group + strlen("GROUP"), " \t\r\n") : "";
    char *end = *start == '(' ? strchr(start, ')') : NULL;
    if (!end)
        return NULL;
    *end = '\0';
    return start + 1;
}

/* A library is an archive, or a script that stands for several, as glibc's libm.a does. */
static bool add_library(mpy_linker *linker, const char *path, file_contents *file)
{
    static const char separators[] = " ,\t\r\n";
    size_t size = file->size;
    if (size == 0 || file->bytes[0] == '!' || append_to_contents(file, "", 1) != MPY_OK)
        return add_archive(linker, path, file);
    file->size = size;
    char *paths = find_group(file->bytes);
    if (!paths)
        return add_archive(linker, path, file);
    for (char *member = strtok(paths, separators); member; member = strtok(NULL, separators))
        if (!add_file(linker, member, add_archive))
            return false;
    return true;
}

bool add_inputs(const request *wanted, mpy_linker *linker)
{
    bool ok = (!wanted->header || add_file(linker, wanted->header, add_header)) &&
              (!wanted->script || add_file(linker, wanted->script, add_script));
    for (size_t i = 0; ok && i < wanted->file_count; i++)
        ok = add_file(linker, wanted->files[i], add_object);
    for (size_t i = 0; ok && i < wanted->library_count; i++)
        ok = add_file(linker, wanted->libraries[i], add_library);
    return ok;
}
