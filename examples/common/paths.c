/* Paths and directories for the command-line programs. */
#include "paths.h"

#include "system.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

int compare_file_ids(const void *first, const void *second)
{
    const file_id *a = first, *b = second;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

/* Listing */

static bool add_name(name_list *list, const char *name)
{
    /* The array doubles whenever its length reaches a power of two. */
    if ((list->count & (list->count - 1)) == 0) {
        char **names = realloc(list->names, (2 * list->count + 1) * sizeof *names);
        if (!names)
            return false;
        list->names = names;
    }
    list->names[list->count] = strdup(name);
    return list->names[list->count++] != NULL;
}

static bool read_names(DIR *directory, name_list *list)
{
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(directory);
        if (!entry)
            return errno == 0;
        bool is_dots = strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0;
        if (!is_dots && !add_name(list, entry->d_name))
            return false;
    }
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

bool list_directory(const char *path, name_list *list)
{
    *list = (name_list){ 0 };
    DIR *directory = opendir(path);
    if (!directory)
        return false;
    bool done = read_names(directory, list);
    int cause = errno;
    closedir(directory);
    if (!done)
        free_names(list);
    if (list->count != 0)
        qsort(list->names, list->count, sizeof *list->names, compare_names);
    errno = cause;
    return done;
}

void free_names(name_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->names[i]);
    free(list->names);
    *list = (name_list){ 0 };
}

/* Spelling */

char *join_path(const char *directory, const char *name)
{
    size_t size = strlen(directory);
    char *path = malloc(size + strlen(name) + 2);
    if (path)
        sprintf(path, "%s%s%s", directory, size == 0 || directory[size - 1] == '/' ? "" : "/",
                name);
    return path;
}

bool has_suffix(const char *text, const char *suffix)
{
    size_t size = strlen(text), suffix_size = strlen(suffix);
    return size >= suffix_size && strcmp(text + size - suffix_size, suffix) == 0;
}

#ifdef _WIN32
/* Windows has a second separator, drives and streams, and drops dots and spaces at the end. */
static bool is_special_on_windows(const char *name, size_t size)
{
    static const char *const devices[] = { "CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$" };
    if (strcspn(name, "\\:") < size || name[size - 1] == '.' || name[size - 1] == ' ')
        return true;
    size_t stem = strcspn(name, ". /");
    for (size_t i = 0; i < sizeof devices / sizeof *devices; i++)
        if (stem == strlen(devices[i]) && _strnicmp(name, devices[i], stem) == 0)
            return true;
    bool is_port = _strnicmp(name, "COM", 3) == 0 || _strnicmp(name, "LPT", 3) == 0;
    return is_port && stem == 4 && name[3] >= '0' && name[3] <= '9';
}
#endif

bool is_downward_path(const char *path)
{
    for (const char *name = path;; name++) {
        size_t size = strcspn(name, "/");
        if (size <= 2 && strncmp(name, "..", size) == 0)
            return false;
#ifdef _WIN32
        if (is_special_on_windows(name, size))
            return false;
#endif
        name += size;
        if (*name == '\0')
            return true;
    }
}

/* Changing */

bool make_directory(const char *path)
{
    if (create_directory(path))
        return true;
    int cause = errno;
    bool is_there = status_of(path).kind == PATH_DIRECTORY && !is_link(path);
    errno = cause;
    return is_there;
}

void make_parent_directories(char *path)
{
    for (char *slash = path; (slash = strpbrk(slash + 1, SEPARATORS));) {
        char separator = *slash;
        *slash = '\0';
        (void)create_directory(path);
        *slash = separator;
    }
}
