/* POSIX paths and directories for the command-line programs. */
#include "paths.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { NEW_DIRECTORY_MODE = 0777, NANOSECONDS = 1000000000 };

static path_status status_from(const struct stat *found)
{
    /* Unsigned, so that a time beyond the year 2262 is merely wrong. */
    uint64_t time =
        (uint64_t)found->st_mtim.tv_sec * NANOSECONDS + (uint64_t)found->st_mtim.tv_nsec;
    return (path_status){
        .kind = S_ISREG(found->st_mode)   ? PATH_FILE
                : S_ISDIR(found->st_mode) ? PATH_DIRECTORY
                                          : PATH_SPECIAL,
        .id = { found->st_dev, found->st_ino },
        .size = (uint64_t)found->st_size,
        .modified = (int64_t)time,
    };
}

path_status status_of(const char *path)
{
    struct stat found;
    return stat(path, &found) == 0 ? status_from(&found) : (path_status){ .kind = PATH_MISSING };
}

path_status status_of_stream(FILE *stream)
{
    struct stat found;
    return fstat(fileno(stream), &found) == 0 ? status_from(&found)
                                              : (path_status){ .kind = PATH_MISSING };
}

bool is_link(const char *path)
{
    struct stat found;
    return lstat(path, &found) == 0 && S_ISLNK(found.st_mode);
}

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
    if (mkdir(path, NEW_DIRECTORY_MODE) == 0)
        return true;
    int cause = errno;
    bool is_there = status_of(path).kind == PATH_DIRECTORY && !is_link(path);
    errno = cause;
    return is_there;
}

void make_parent_directories(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        (void)mkdir(path, NEW_DIRECTORY_MODE);
        *slash = '/';
    }
}

bool touch_file(const char *path)
{
    return utimensat(AT_FDCWD, path, NULL, 0) == 0;
}
