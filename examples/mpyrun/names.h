/* The names in a VM, as completion and help() show them. */
#pragma once

#include <libmpy/libmpy.h>

/* Sorted, and without repeats. Zero is an empty one. */
typedef struct name_list {
    char **names;
    size_t count;
    size_t capacity;
} name_list;

void free_names(name_list *list);

/* Those of an object's attributes that do not start with an underscore. */
void find_public_attributes(mpy_vm *vm, mpy_value object, name_list *list);

/*
 * The names that could finish the one at the end of `line`: attributes after a dotted name, and
 * otherwise globals, builtins and keywords. Returns how many bytes of it the line already has.
 */
size_t find_completions(mpy_vm *vm, const char *line, size_t size, name_list *list);

/* In bytes, and of whole characters. */
size_t common_prefix_size(const name_list *list);

void print_in_columns(const name_list *list);
