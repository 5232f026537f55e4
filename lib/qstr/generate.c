/*
 * The build-time generator of the static pool: `generate NAMES HEADER SOURCE`.
 *
 * The pool holds the .mpy format's fixed strings under their own numbers, then every string of one
 * ASCII character, then the names listed in NAMES.
 */
#include "qstr/entry.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_NAME = 63, SLOTS = 4096, MAX_COUNT = SLOTS / 2, ASCII_COUNT = 128 };

typedef struct pool {
    struct {
        char bytes[MAX_NAME + 1];
        size_t size;
        uint32_t hash;
    } entries[MAX_COUNT];
    unsigned count;
    uint16_t index[SLOTS];
    uint16_t ascii[ASCII_COUNT];
} pool;

static void fail(const char *what)
{
    (void)fprintf(stderr, "cannot generate the static qstrs: %s\n", what);
    exit(EXIT_FAILURE);
}

static uint16_t intern(pool *strings, mpy__text text)
{
    uint32_t hash = mpy__text_hash(text);
    uint32_t slot = hash % SLOTS;
    for (; strings->index[slot] != 0; slot = (slot + 1) % SLOTS) {
        uint16_t known = strings->index[slot];
        mpy__text other = { strings->entries[known].bytes, strings->entries[known].size };
        if (mpy__text_equal(text, other))
            return known;
    }
    if (strings->count == MAX_COUNT || text.size > MAX_NAME)
        fail("too many names, or one that is too long");
    memcpy(strings->entries[strings->count].bytes, text.bytes, text.size);
    strings->entries[strings->count].size = text.size;
    strings->entries[strings->count].hash = hash;
    strings->index[slot] = (uint16_t)strings->count++;
    return strings->index[slot];
}

static void fill(pool *strings, FILE *names)
{
    strings->count = 1;
#define MPY__FIXED_STRING(number, text) intern(strings, MPY__TEXT(text));
#include "base/fixed_strings.h"
    for (int code = 0; code < ASCII_COUNT; code++)
        strings->ascii[code] = intern(strings, (mpy__text){ &(char){ (char)code }, 1 });
    char line[2 * MAX_NAME];
    while (fgets(line, sizeof line, names))
        intern(strings, (mpy__text){ line, strcspn(line, "\n") });
}

static bool is_token(const char *name)
{
    const char *end = name;
    while (isalnum((unsigned char)*end) || *end == '_')
        end++;
    return end != name && *end == '\0';
}

static void write_header(const pool *strings, FILE *out)
{
    (void)fprintf(out, "/* Generated. */\n#pragma once\n\nenum {\n");
    (void)fprintf(out, "    MPY__STATIC_QSTR_COUNT = %u,\n", strings->count);
    (void)fprintf(out, "    MPY__STATIC_QSTR_SLOTS = %d,\n};\n\n", SLOTS);
    for (unsigned i = 1; i < strings->count; i++)
        if (is_token(strings->entries[i].bytes))
            (void)fprintf(out, "#define MPY_QSTR_%s ((uint64_t)%u)\n", strings->entries[i].bytes,
                          i << MPY__QSTR_SHIFT | MPY__QSTR_TAG);
}

static void write_numbers(const char *name, const uint16_t *numbers, size_t count, FILE *out)
{
    (void)fprintf(out, "\nconst uint16_t %s[] = {", name);
    for (size_t i = 0; i < count; i++)
        (void)fprintf(out, "%s%u,", i % 16 ? " " : "\n    ", numbers[i]);
    (void)fprintf(out, "\n};\n");
}

static void write_source(const pool *strings, FILE *out)
{
    (void)fprintf(out, "/* Generated. */\n#include \"qstr/pool.h\"\n\n");
    (void)fprintf(out, "const mpy__qstr_entry mpy__static_qstrs[] = {\n    { NULL, 0, 0, 0 },\n");
    for (unsigned i = 1; i < strings->count; i++) {
        size_t size = strings->entries[i].size;
        (void)fprintf(out, "    { \"");
        for (size_t at = 0; at < size; at++) {
            int code = (unsigned char)strings->entries[i].bytes[at];
            (void)fprintf(out, isalnum(code) || code == '_' ? "%c" : "\\%03o", code);
        }
        (void)fprintf(out, "\", %zu, %zu, %uU },\n", size, size, strings->entries[i].hash);
    }
    (void)fprintf(out, "};\n");
    write_numbers("mpy__static_qstr_index", strings->index, SLOTS, out);
    write_numbers("mpy__ascii_qstrs", strings->ascii, ASCII_COUNT, out);
}

int main(int argc, char **argv)
{
    static pool strings;
    if (argc != 4)
        fail("usage: generate NAMES HEADER SOURCE");
    FILE *names = fopen(argv[1], "r");
    FILE *header = fopen(argv[2], "w");
    FILE *source = fopen(argv[3], "w");
    if (!names || !header || !source)
        fail("a file does not open");
    fill(&strings, names);
    write_header(&strings, header);
    write_source(&strings, source);
    if (fclose(names) != 0 || fclose(header) != 0 || fclose(source) != 0)
        fail("a file was not written");
    return EXIT_SUCCESS;
}
