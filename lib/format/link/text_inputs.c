/* The linker's inputs that are text: the header of qstrs, which it also writes, and scripts. */
#include "base/error.h"
#include "format/fixed.h"
#include "format/link/link.h"

#include <stdlib.h>

#define QSTR_PREFIX "MP_QSTR_"

/* Scanning. Each of these moves `*text` past what it takes. */

static mpy__text take(mpy__text *text, size_t size)
{
    *text = (mpy__text){ text->bytes + size, text->size - size };
    return (mpy__text){ text->bytes - size, size };
}

static bool skip(mpy__text *text, const char *prefix)
{
    bool is_there = mpy__link_has_prefix(*text, mpy__text_of(prefix));
    take(text, is_there ? strlen(prefix) : 0);
    return is_there;
}

/* Takes letters, digits and the characters of `others`. */
static mpy__text take_word(mpy__text *text, const char *others)
{
    size_t size = 0;
    for (; size < text->size; size++) {
        char letter = text->bytes[size];
        bool is_letter = (letter | 0x20) >= 'a' && (letter | 0x20) <= 'z';
        if (!is_letter && !(letter >= '0' && letter <= '9') && !(letter && strchr(others, letter)))
            break;
    }
    return take(text, size);
}

/* Takes all up to the end of `mark`. False if there is none, and then it takes everything. */
static bool skip_past(mpy__text *text, const char *mark)
{
    for (; text->size != 0; take(text, 1))
        if (text->bytes[0] == mark[0] && skip(text, mark))
            return true;
    return false;
}

/* The header */

/* What follows MP_QSTR_ in the name of a fixed string. */
static mpy__text spell_fixed_string(uint32_t number)
{
    static const struct {
        char text[9];
        char spelling[15];
    } escaped[] = { { "\n", "_0x0a_" },          { " ", "_space_" },
                    { "*", "_star_" },           { "/", "_slash_" },
                    { "utf-8", "utf_hyphen_8" }, { "<module>", "_lt_module_gt_" } };
    mpy__text text = mpy__fixed_string(number);
    for (size_t i = 0; i < MPY__COUNT(escaped); i++)
        if (mpy__text_equal(text, mpy__text_of(escaped[i].text)))
            return mpy__text_of(escaped[i].spelling);
    return text;
}

typedef struct preprocessor {
    mpy__link_context context;
    mpy__text sources;
    mpy__link_table seen;
    mpy__buffer header;
} preprocessor;

static bool is_new(preprocessor *self, mpy__text name)
{
    void **mark = mpy__link_lookup(&self->context, &self->seen, name);
    bool was_seen = *mark != NULL;
    *mark = self;
    return !was_seen;
}

static int compare_strings(const void *one, const void *other)
{
    return strcmp(*(void *const *)one, *(void *const *)other);
}

static void define_own_names(preprocessor *self)
{
    mpy__link_list names = { 0 };
    while (skip_past(&self->sources, QSTR_PREFIX)) {
        mpy__text name = take_word(&self->sources, "_");
        if (is_new(self, name))
            mpy__link_append(&self->context, &names, mpy__link_copy(&self->context, name));
    }
    if (names.count != 0)
        qsort(names.items, names.count, sizeof *names.items, compare_strings);
    for (size_t i = 0; i < names.count; i++)
        mpy__buffer_printf(&self->header, "#define " QSTR_PREFIX "%s (mp_native_qstr_table[%zu])\n",
                           (const char *)names.items[i], i + 1);
}

static void write_header(void *argument)
{
    preprocessor *self = argument;
    mpy__buffer_printf(&self->header, "#include <stdint.h>\ntypedef uintptr_t mp_off_t;\n");
    for (unsigned number = 1; mpy__fixed_string(number).bytes; number++) {
        mpy__text name = spell_fixed_string(number);
        if (is_new(self, name))
            mpy__buffer_printf(&self->header, "#define " QSTR_PREFIX "%.*s (%u)\n",
                               MPY__TEXT_ARGS(name), number);
    }
    define_own_names(self);
    mpy__buffer_printf(&self->header, "extern const uint16_t mp_native_qstr_table[];\n"
                                      "extern const uintptr_t mp_native_obj_table[];\n");
}

mpy_status mpy_link_preprocess(const char *sources, size_t size, const mpy_link_options *options,
                               mpy_write_fn write, void *userdata, mpy_error **error)
{
    mpy__error_reset(error);
    if ((!sources && size != 0) || !write)
        return mpy__fail_invalid(error, "mpy_link_preprocess() needs sources and a write function");
    mpy_link_options wanted;
    mpy_status status = mpy__options_copy(&wanted, sizeof wanted, options, error);
    if (status != MPY_OK)
        return status;
    mpy__allocator allocator = mpy__allocator_from(wanted.allocate, wanted.allocate_userdata);
    preprocessor self = { .context.arena.allocator = allocator,
                          .sources = { sources, size },
                          .header.allocator = allocator };
    status = mpy__link_attempt(&self.context, write_header, &self, error);
    if (status == MPY_OK)
        status = mpy__link_write(&self.header, write, userdata, error);
    mpy__buffer_clear(&self.header);
    mpy__arena_clear(&self.context.arena);
    return status;
}

/* Copies the next line to `room`, without its comments and blanks, which mean nothing here. */
static mpy__text take_line(mpy__text *text, char *room)
{
    size_t size = 0;
    while (text->size != 0 && !skip(text, "\n")) {
        if (skip(text, "/*")) {
            skip_past(text, "*/");
            continue;
        }
        char letter = take(text, 1).bytes[0];
        if (letter != ' ' && letter != '\t' && letter != '\r')
            room[size++] = letter;
    }
    return (mpy__text){ room, size };
}

static void read_lines(mpy_linker *linker, mpy__text text, void (*read)(mpy_linker *, mpy__text))
{
    char *room = mpy__link_new(&linker->context, text.size, 1);
    skip(&text, "\xEF\xBB\xBF");
    while (text.size != 0)
        read(linker, take_line(&text, room));
}

static void read_definition(mpy_linker *linker, mpy__text line)
{
    if (!skip(&line, "#define" QSTR_PREFIX))
        return;
    mpy__text name = take_word(&line, "_");
    if (skip(&line, "(mp_native_qstr_table["))
        mpy__linker_add_qstr(linker, name);
}

void mpy__linker_read_header(mpy_linker *linker, mpy__text text)
{
    read_lines(linker, text, read_definition);
}

/* Scripts */

static bool parse_hex(mpy__text digits, uint64_t *number)
{
    static const char hex[] = "0123456789abcdef";
    *number = 0;
    for (size_t i = 0; i < digits.size; i++) {
        const char *digit = strchr(hex, digits.bytes[i] | 0x20);
        if (!digit || *number >> 60 != 0)
            return false;
        *number = *number << 4 | (uint64_t)(digit - hex);
    }
    return digits.size != 0;
}

static void read_assignment(mpy_linker *linker, mpy__text line)
{
    bool is_provided = skip(&line, "PROVIDE(");
    mpy__text name = take_word(&line, "_.$");
    uint64_t address;
    if (name.size != 0 && !mpy__text_equal(name, MPY__TEXT(".")) &&
        (skip(&line, "=0x") || skip(&line, "=0X")) && parse_hex(take_word(&line, ""), &address) &&
        skip(&line, is_provided ? ");" : ";"))
        mpy__linker_add_symbol(linker, name, address);
}

void mpy__linker_read_script(mpy_linker *linker, mpy__text text)
{
    read_lines(linker, text, read_assignment);
}
