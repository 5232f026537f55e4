/* Brings the bytes of a file into the one form that the lexer reads. */
#include "compile/parse/lexer.h"

#include "base/utf8.h"
#include "compile/symbol.h"

/* Offsets and counts are 32 bits wide, with room for what rewriting adds. */
enum { LARGEST_SOURCE = 1 << 30 };

static bool starts_with(mpy__text text, mpy__text prefix)
{
    return text.size >= prefix.size && memcmp(text.bytes, prefix.bytes, prefix.size) == 0;
}

/* Copies `text` with LF for CRLF and CR, and returns the end of the copy. */
static char *copy_lines(char *copy, mpy__text text)
{
    const char *cursor = text.bytes, *end = text.bytes + text.size;
    while (cursor < end) {
        const char *stop = memchr(cursor, '\r', (size_t)(end - cursor));
        size_t size = (size_t)((stop ? stop : end) - cursor);
        memcpy(copy, cursor, size);
        copy += size;
        cursor += size + (stop != NULL);
        if (stop && (cursor == end || *cursor != '\n'))
            *copy++ = '\n';
    }
    return copy;
}

static void refuse_nul(mpy__compiler *compiler)
{
    const char *nul = memchr(compiler->source.bytes, 0, compiler->source.size);
    if (!nul)
        return;
    uint32_t offset = (uint32_t)(nul - compiler->source.bytes);
    mpy__syntax_error(compiler, (mpy__span){ offset, offset + 1 },
                      "the source contains a NUL byte; save it as UTF-8 text");
}

/* Whether a comment such as `# -*- coding: latin-1 -*-` is in the first two lines. */
static bool declares_latin_1(mpy__text source)
{
    static const char *const names[] = { "latin-1", "latin_1", "latin1", "iso-8859-1",
                                         "iso8859-1" };
    const char *line = source.bytes;
    for (int i = 0; i < 2 && *line != '\0'; i++, line += strcspn(line, "\n") + 1) {
        const char *name = line[strspn(line, " \t")] == '#' ? strstr(line, "coding") : NULL;
        if (!name || name > line + strcspn(line, "\n") || (name[6] != ':' && name[6] != '='))
            continue;
        name += 7 + strspn(name + 7, " \t");
        char lower[sizeof "iso-8859-15"] = { 0 };
        for (size_t j = 0; j < MPY__MIN(strcspn(name, " \t\n;"), sizeof lower - 1); j++)
            lower[j] = (char)(name[j] >= 'A' && name[j] <= 'Z' ? name[j] - 'A' + 'a' : name[j]);
        for (size_t j = 0; j < MPY__COUNT(names); j++)
            if (strcmp(lower, names[j]) == 0)
                return true;
    }
    return false;
}

/* Text that is UTF-8 already stays as it is, whatever it declares: it may come from a str. */
static void decode_latin_1(mpy__compiler *compiler)
{
    mpy__text source = compiler->source;
    if (!declares_latin_1(source) || mpy__utf8_valid_prefix(source, true) == source.size)
        return;
    char *copy = mpy__own_allocate(compiler, 2 * source.size + MPY__TEXT_PADDING), *end = copy;
    for (size_t i = 0; i < source.size; i++)
        end += mpy__utf8_encode((uint8_t)source.bytes[i], end);
    memset(end, 0, MPY__TEXT_PADDING);
    compiler->source = (mpy__text){ copy, (size_t)(end - copy) };
}

void mpy__prepare_source(mpy__compiler *compiler, mpy__text bytes)
{
    const mpy__text mark = MPY__TEXT("\xEF\xBB\xBF");
    const mpy__span start = { 0, 0 };
    if (bytes.size > LARGEST_SOURCE)
        mpy__syntax_error(compiler, start, "the source is larger than 1 GiB");
    if (starts_with(bytes, MPY__TEXT("\xFF\xFE")) || starts_with(bytes, MPY__TEXT("\xFE\xFF")))
        mpy__syntax_error(compiler, start, "the source is UTF-16 or UTF-32; save it as UTF-8");
    if (starts_with(bytes, mark)) {
        mpy__require_extension(compiler, start, "a byte order mark");
        bytes = (mpy__text){ bytes.bytes + mark.size, bytes.size - mark.size };
    }
    char *copy = mpy__own_allocate(compiler, bytes.size + 1 + MPY__TEXT_PADDING);
    char *end = copy_lines(copy, bytes);
    if (end == copy || end[-1] != '\n')
        *end++ = '\n';
    memset(end, 0, MPY__TEXT_PADDING);
    compiler->source = (mpy__text){ copy, (size_t)(end - copy) };
    refuse_nul(compiler);
    if (compiler->follows_cpython)
        decode_latin_1(compiler);
}
