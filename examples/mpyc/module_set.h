/* Sets of modules. Each goes by its path with no suffix: "a/b" for `import a.b`. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Zero is empty. */
typedef struct module_set {
    char **paths;
    size_t count;
    size_t capacity;
} module_set;

/* Copies the first `size` bytes of `path`. */
void add_module(module_set *set, const char *path, size_t size);

/* The same, and every package around it, since any directory is one. */
void add_module_and_packages(module_set *set, const char *path, size_t size);

/* Call it after adding and before searching. */
void sort_modules(module_set *set);

bool has_module(const module_set *set, const char *path);
void free_modules(module_set *set);

/*
 * Makes a sorted set of what a board's help("modules") printed into the file at `path`, or for NULL
 * of what any board may have. Prints the problem if it fails.
 */
bool read_board_modules(const char *path, module_set *set);
