/* cmocka, and a host allocator that keeps accounts and can be made to fail. */
#pragma once

#include <libmpy/core.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#ifdef _WIN32
#define skip_without_posix() skip()
#else
#define skip_without_posix() (void)0
#endif

#define assert_ok(call) assert_int_equal((call), MPY_OK)
#define assert_contains(text, part)                        \
    do {                                                   \
        if (!strstr((text), (part)))                       \
            fail_msg("\"%s\" lacks \"%s\"", text, (part)); \
    } while (0)

typedef struct ledger {
    size_t bytes;
    size_t peak_bytes;
    size_t requests;
    size_t fail_from; /* If not 0, this request and all later ones fail. The first is 1. */
} ledger;

static inline void *ledger_allocate(void *userdata, void *block, size_t old_size, size_t new_size)
{
    ledger *book = userdata;
    void *moved = NULL;
    if (new_size == 0) {
        free(block);
    } else {
        if (++book->requests >= book->fail_from && book->fail_from != 0)
            return NULL;
        moved = realloc(block, new_size);
        assert_non_null(moved);
    }
    book->bytes += new_size - old_size;
    if (book->bytes > book->peak_bytes)
        book->peak_bytes = book->bytes;
    return moved;
}

/* What a mpy_write_fn was given, ending in NUL. */
typedef struct capture {
    char text[1 << 16];
    size_t size;
} capture;

static inline mpy_status capture_write(void *userdata, const char *bytes, size_t size)
{
    capture *output = userdata;
    if (size >= sizeof output->text - output->size)
        return MPY_ERR_IO;
    if (size != 0)
        memcpy(output->text + output->size, bytes, size);
    output->size += size;
    output->text[output->size] = '\0';
    return MPY_OK;
}
