/* Asks a VM for names. What fails only makes a list shorter. */
#include "names.h"

#include "../common/support.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_WIDTH = 80, COLUMN_GAP = 2 };

/* Gathers the names that start with a prefix. */
typedef struct search {
    mpy_vm *vm;
    const char *prefix;
    size_t prefix_size;
    name_list *list;
} search;

void free_names(name_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->names[i]);
    free(list->names);
}

static bool make_room(name_list *list)
{
    if (list->count < list->capacity)
        return true;
    size_t capacity = 2 * list->capacity + 16;
    char **names = realloc(list->names, capacity * sizeof *names);
    if (names)
        *list = (name_list){ names, list->count, capacity };
    return names != NULL;
}

/* Private names are offered only once their underscore has been typed. */
static void consider(const search *wanted, const char *name)
{
    bool matches = wanted->prefix_size ? strncmp(name, wanted->prefix, wanted->prefix_size) == 0
                                       : name[0] != '_';
    char *copy = matches && make_room(wanted->list) ? strdup(name) : NULL;
    if (copy)
        wanted->list->names[wanted->list->count++] = copy;
}

/* Releases `iterable`, which may be 0. */
static void consider_each(const search *wanted, mpy_value iterable)
{
    mpy_vm *vm = wanted->vm;
    mpy_value iterator, item;
    (void)mpy_value_iter(vm, iterable, &iterator, NULL);
    while (mpy_value_next(vm, iterator, &item, NULL) == MPY_OK && item) {
        const char *name;
        if (mpy_value_to_text(vm, item, &name, NULL, NULL) == MPY_OK)
            consider(wanted, name);
        mpy_value_release(vm, item);
    }
    mpy_value_release(vm, iterator);
    mpy_value_release(vm, iterable);
}

/* builtins.dir(object), or builtins.dir(builtins) for 0. */
static mpy_value names_in(mpy_vm *vm, mpy_value object)
{
    mpy_value builtins, names = 0;
    if (mpy_vm_import(vm, "builtins", &builtins, NULL) == MPY_OK)
        (void)mpy_value_call_method(vm, builtins, "dir", object ? &object : &builtins, 1, 0, &names,
                                    NULL);
    mpy_value_release(vm, builtins);
    return names;
}

static void consider_attributes_of(const search *wanted, const char *dotted_name, size_t size)
{
    mpy_value object;
    if (mpy_vm_eval(wanted->vm, dotted_name, size, &object, NULL) == MPY_OK)
        consider_each(wanted, names_in(wanted->vm, object));
    mpy_value_release(wanted->vm, object);
}

static void consider_plain_names(const search *wanted)
{
    static const char *const keywords[] = {
        "False", "None",     "True",  "and",    "as",   "assert", "async",  "await",    "break",
        "class", "continue", "def",   "del",    "elif", "else",   "except", "finally",  "for",
        "from",  "global",   "if",    "import", "in",   "is",     "lambda", "nonlocal", "not",
        "or",    "pass",     "raise", "return", "try",  "while",  "with",   "yield",
    };
    for (size_t i = 0; i < sizeof keywords / sizeof *keywords; i++)
        consider(wanted, keywords[i]);
    consider_each(wanted, names_in(wanted->vm, 0));
    /* Unlike globals(), this works whatever names the script has rebound. */
    static const char expression[] = "(lambda: 0).__globals__";
    mpy_value globals;
    (void)mpy_vm_eval(wanted->vm, expression, strlen(expression), &globals, NULL);
    consider_each(wanted, globals);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void sort_without_repeats(name_list *list)
{
    if (list->count == 0)
        return;
    qsort(list->names, list->count, sizeof *list->names, compare_names);
    size_t kept = 1;
    for (size_t i = 1; i < list->count; i++) {
        if (strcmp(list->names[i], list->names[kept - 1]) == 0)
            free(list->names[i]);
        else
            list->names[kept++] = list->names[i];
    }
    list->count = kept;
}

void find_public_attributes(mpy_vm *vm, mpy_value object, name_list *list)
{
    consider_each(&(search){ vm, "", 0, list }, names_in(vm, object));
    sort_without_repeats(list);
}

/* Where the name that ends at `end` starts. */
static size_t start_of_name(const char *line, size_t end, bool with_dots)
{
    for (; end > 0; end--) {
        unsigned char byte = (unsigned char)line[end - 1];
        if (!isalnum(byte) && byte != '_' && byte < 0x80 && !(with_dots && byte == '.'))
            break;
    }
    return end;
}

size_t find_completions(mpy_vm *vm, const char *line, size_t size, name_list *list)
{
    size_t first = start_of_name(line, size, true), last = start_of_name(line, size, false);
    search wanted = { vm, line + last, size - last, list };
    if (first == last)
        consider_plain_names(&wanted);
    else
        consider_attributes_of(&wanted, line + first, last - 1 - first);
    sort_without_repeats(list);
    return wanted.prefix_size;
}

size_t common_prefix_size(const name_list *list)
{
    if (list->count == 0)
        return 0;
    const char *first = list->names[0], *last = list->names[list->count - 1];
    size_t size = 0;
    while (first[size] != '\0' && first[size] == last[size])
        size++;
    while (size > 0 && (first[size] & 0xC0) == 0x80)
        size--;
    return size;
}

static size_t character_count(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += (*text & 0xC0) != 0x80;
    return count;
}

void print_in_columns(const name_list *list)
{
    size_t width = COLUMN_GAP;
    for (size_t i = 0; i < list->count; i++) {
        size_t needed = character_count(list->names[i]) + COLUMN_GAP;
        width = needed > width ? needed : width;
    }
    size_t room = terminal_width();
    size_t columns = (room ? room : USUAL_WIDTH) / width;
    for (size_t i = 0; i < list->count; i++) {
        print_escaped(stdout, list->names[i]);
        if (i + 1 == list->count || columns == 0 || (i + 1) % columns == 0)
            (void)putchar('\n');
        else
            (void)printf("%*s", (int)(width - character_count(list->names[i])), "");
    }
}
