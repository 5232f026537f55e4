/* The pieces of a file that versions 5 and 6 have in common. */
#include "format/reader.h"

#include "base/utf8.h"

bool mpy__reader_expect(mpy__reader *reader, bool condition, const char *problem)
{
    if (!condition && mpy__reader_ok(reader))
        reader->problem = problem;
    return mpy__reader_ok(reader);
}

void mpy__reader_mark_at(mpy__reader *reader, const void *where, mpy__mark mark)
{
    if (!reader->marks)
        return;
    mark.offset = (size_t)((const char *)where - reader->module->file.bytes);
    mpy__buffer_append(reader->marks, &mark, sizeof mark);
}

uint32_t mpy__reader_vuint(mpy__reader *reader)
{
    mpy__input *input = &reader->input;
    if (mpy__input_left(input) != 0 && *input->next == MPY__MORE_BIT)
        reader->module->irregular = true;
    return mpy__input_vuint(input);
}

void *mpy__reader_allocate(mpy__reader *reader, size_t size)
{
    void *block = mpy__arena_array(&reader->module->arena, 1, size);
    reader->out_of_memory |= !block;
    return block;
}

void *mpy__reader_array(mpy__reader *reader, size_t count, size_t item_size)
{
    bool fits = count <= reader->items_left && count <= mpy__input_left(&reader->input);
    if (!mpy__reader_expect(reader, fits, "a count is larger than the rest of the file"))
        return NULL;
    reader->items_left -= count;
    void *array = mpy__arena_array(&reader->module->arena, count, item_size);
    reader->out_of_memory |= !array;
    return array;
}

void mpy__reader_repair_text(mpy__reader *reader, mpy__text *text)
{
    enum { ESCAPE_BASE = 0xDC00, ESCAPE_SIZE = 3 };
    if (reader->is_trusted || mpy__utf8_valid_prefix(*text, true) == text->size)
        return;
    char *repaired = mpy__reader_allocate(reader, text->size * ESCAPE_SIZE + MPY__UTF8_MAX);
    size_t size = 0;
    for (mpy__input rest = mpy__input_over(*text); repaired && mpy__input_left(&rest) != 0;) {
        mpy__text unread = { (const char *)rest.next, mpy__input_left(&rest) };
        mpy__text valid = mpy__input_text(&rest, mpy__utf8_valid_prefix(unread, true));
        memcpy(repaired + size, valid.bytes, valid.size);
        size += valid.size;
        if (mpy__input_left(&rest) != 0)
            size += mpy__utf8_encode(ESCAPE_BASE + mpy__input_byte(&rest), repaired + size);
    }
    *text = (mpy__text){ repaired, size };
    reader->module->irregular = true;
}

static bool skip_text(mpy__input *input, const char *text)
{
    size_t size = strlen(text);
    if (size > mpy__input_left(input) || memcmp(input->next, text, size) != 0)
        return false;
    input->next += size;
    return true;
}

static bool skip_digits(mpy__input *input)
{
    const uint8_t *start = input->next;
    while (input->next != input->end && *input->next >= '0' && *input->next <= '9')
        input->next++;
    return input->next != start;
}

static bool skip_float(mpy__input *input)
{
    if (skip_text(input, "inf") || skip_text(input, "nan"))
        return true;
    if (!skip_digits(input) || (skip_text(input, ".") && !skip_digits(input)))
        return false;
    bool has_exponent = skip_text(input, "e+") || skip_text(input, "e-") || skip_text(input, "e");
    return !has_exponent || skip_digits(input);
}

bool mpy__is_number(const mpy__constant *constant)
{
    mpy__input input = mpy__input_over(constant->text);
    skip_text(&input, "-");
    bool valid = constant->tag == MPY__CONSTANT_INT ? skip_digits(&input) : skip_float(&input);
    if (constant->tag == MPY__CONSTANT_COMPLEX && !skip_text(&input, "j"))
        return false;
    return valid && mpy__input_left(&input) == 0;
}

bool mpy__reader_constant_text(mpy__reader *reader, mpy__constant *constant)
{
    constant->text = mpy__input_text(&reader->input, mpy__reader_vuint(reader));
    if (constant->tag == MPY__CONSTANT_STR)
        mpy__reader_repair_text(reader, &constant->text);
    return mpy__reader_expect(reader,
                              constant->tag <= MPY__CONSTANT_BYTES || mpy__is_number(constant),
                              "a number is misspelled");
}

void mpy__reader_asm_fields(mpy__reader *reader, mpy__linkage *linkage)
{
    linkage->asm_flags = mpy__reader_vuint(reader);
    linkage->asm_argument_count = mpy__reader_vuint(reader);
    linkage->asm_result_type = mpy__reader_vuint(reader);
}

void mpy__reader_relocations(mpy__reader *reader, const mpy__raw_code *code, mpy__linkage *linkage)
{
    enum { END_MARK = 0xFF, HAS_ADDRESS = 1, LAST_COUNTED_BASE = 5 };
    if (!(code->viper_flags & MPY__VIPER_RELOCATIONS))
        return;
    mpy__reader_mark(reader, MPY__PART_LINKAGE, code);
    mpy__input *input = &reader->input;
    const uint8_t *start = input->next;
    /* The end of the file does as well as the mark. */
    for (uint8_t record; mpy__input_left(input) != 0 && (record = *input->next++) != END_MARK;) {
        unsigned base = record >> 1U;
        if (record & HAS_ADDRESS)
            mpy__input_vuint(input);
        if (base <= LAST_COUNTED_BASE && base % 2 == 1)
            mpy__input_vuint(input);
    }
    linkage->relocations = (mpy__text){ (const char *)start, (size_t)(input->next - start) };
}
