/* What the command-line programs ask of the file system, besides the contents of files. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef enum path_kind { PATH_MISSING, PATH_FILE, PATH_DIRECTORY, PATH_SPECIAL } path_kind;

/* The same for every path that leads to one file. */
typedef struct file_id {
    uint64_t device;
    uint64_t number;
} file_id;

/* Of what a path leads to, after any links. */
typedef struct path_status {
    path_kind kind;
    file_id id;
    uint64_t size;
    int64_t modified; /* In nanoseconds, to compare with another. */
} path_status;

/* PATH_MISSING leaves the reason in errno. */
path_status status_of(const char *path);
path_status status_of_stream(FILE *stream);

bool is_link(const char *path);

/* For qsort() and bsearch(). */
int compare_file_ids(const void *first, const void *second);

/* All of it is from malloc(). */
typedef struct name_list {
    char **names;
    size_t count;
} name_list;

/* The names but "." and "..", in the order of their bytes. On failure sets errno, and gives none.
 */
bool list_directory(const char *path, name_list *list);
void free_names(name_list *list);

/* From malloc(), or NULL if that fails. An empty `directory` adds nothing. */
char *join_path(const char *directory, const char *name);

bool has_suffix(const char *text, const char *suffix);

/*
 * Whether `path`, with '/' between its names, leads down from a directory on this system: it is not
 * absolute, and no name is empty, "." or "..", or stands for a device.
 */
bool is_downward_path(const char *path);

/* Succeeds if a directory is there already, but not if a link to one is. Sets errno on failure. */
bool make_directory(const char *path);

/* Makes those that are missing. A failure shows when `path` is written. It restores `path`. */
void make_parent_directories(char *path);

/* Sets the time of a file to now. */
bool touch_file(const char *path);
