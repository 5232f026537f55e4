/* Sets of modules, as sorted arrays, and the set that a board has built in. */
#include "module_set.h"

#include "mpyc.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* What one port of MicroPython or another has. A given board has fewer. */
static const char usual_modules[] =
    "__main__ _asyncio _espnow _onewire _thread _webrepl array asyncio binascii bluetooth btree "
    "builtins cmath collections cryptolib deflate dht ds18x20 errno esp esp32 espnow ffi framebuf "
    "gc hashlib heapq io json lwip machine marshal math micropython mimxrt mip neopixel network "
    "ntptime onewire openamp os platform pyb random re requests rp2 samd select socket ssl stm "
    "string/templatelib struct sys termios time tls uctypes vfs weakref webrepl websocket wipy "
    "zephyr zsensor";

void add_module(module_set *set, const char *path, size_t size)
{
    if (set->count == set->capacity) {
        set->capacity = 2 * set->capacity + 64;
        set->paths = checked(realloc(set->paths, set->capacity * sizeof *set->paths));
    }
    set->paths[set->count++] = copy_of(path, size);
}

void add_module_and_packages(module_set *set, const char *path, size_t size)
{
    for (size_t end = 1; end <= size; end++)
        if (end == size || path[end] == '/')
            add_module(set, path, end);
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void sort_modules(module_set *set)
{
    if (set->count != 0)
        qsort(set->paths, set->count, sizeof *set->paths, compare_paths);
}

bool has_module(const module_set *set, const char *path)
{
    return set->count != 0 && bsearch(&path, set->paths, set->count, sizeof path, compare_paths);
}

void free_modules(module_set *set)
{
    for (size_t i = 0; i < set->count; i++)
        free(set->paths[i]);
    free(set->paths);
}

/* The last line that help() prints is a sentence. It shows no module that is built into another. */
static void add_listing(module_set *set, char *text)
{
    static const char spaces[] = " \t\r\n", byte_order_mark[] = "\xEF\xBB\xBF";
    char *sentence = strstr(text, "Plus any ");
    if (sentence)
        *sentence = '\0';
    replace_all(text, '.', '/');
    if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0)
        text += strlen(byte_order_mark);
    for (text += strspn(text, spaces); *text; text += strspn(text, spaces)) {
        size_t size = strcspn(text, spaces);
        add_module_and_packages(set, text, size);
        text += size;
    }
    add_module(set, "math/integer", strlen("math/integer"));
}

bool read_board_modules(const char *path, module_set *set)
{
    file_contents listing = { 0 };
    if (path && !read_file(path, &listing)) {
        print_problem(PROGRAM, path, strerror(errno));
        return false;
    }
    char *text = path ? copy_of(listing.bytes, listing.size) : checked(strdup(usual_modules));
    add_listing(set, text);
    sort_modules(set);
    free(text);
    free(listing.bytes);
    return true;
}
