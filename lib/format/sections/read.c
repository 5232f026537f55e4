/* Reading the sections. Each is read through an input that ends where the section does. */
#include "format/sections/sections.h"

#include "base/utf8.h"

static mpy__text read_text(mpy__reader *reader, size_t size)
{
    mpy__text text = mpy__input_text(&reader->input, size);
    mpy__reader_expect(reader,
                       reader->is_trusted || mpy__utf8_valid_prefix(text, true) == text.size,
                       "text in a section is not UTF-8");
    return text;
}

static void read_module(mpy__reader *reader)
{
    mpy_module *module = reader->module;
    module->dialect = mpy__reader_vuint(reader);
    module->futures = mpy__reader_vuint(reader);
    if (module->dialect > MPY_DIALECT_PYTHON || module->futures & ~(uint32_t)MPY__ALL_FUTURES)
        reader->needs_newer_reader = true;
}

static void read_names(mpy__reader *reader)
{
    size_t count = mpy__reader_vuint(reader);
    mpy__text *names = mpy__reader_array(reader, count, sizeof *names);
    for (size_t i = 0; names && i < count; i++)
        names[i] = read_text(reader, mpy__reader_vuint(reader));
    reader->module->names = names;
    reader->module->name_count = names ? count : 0;
    reader->module->irregular |= count == 0;
}

static void read_local_names(mpy__reader *reader, mpy__code_details *details)
{
    const mpy_module *module = reader->module;
    details->local_count = mpy__reader_vuint(reader);
    const uint8_t *start = reader->input.next;
    for (size_t i = 0; mpy__reader_ok(reader) && i < details->local_count; i++)
        mpy__reader_expect(reader,
                           mpy__reader_vuint(reader) < module->qstr_count + module->name_count,
                           "the name of a local is in neither table");
    details->local_names = (mpy__text){ (const char *)start, (size_t)(reader->input.next - start) };
}

/* The module is not yet handed out, so its code may still be written to. */
static void read_scope(mpy__reader *reader, mpy__raw_code *code, const mpy__raw_code *parent)
{
    mpy__code_details *details = mpy__reader_allocate(reader, sizeof *details);
    if (!details)
        return;
    code->details = details;
    details->parent = parent;
    details->scope = mpy__input_byte(&reader->input);
    details->flags = mpy__input_byte(&reader->input);
    details->first_line = mpy__reader_vuint(reader);
    details->free_count = mpy__reader_vuint(reader);
    details->positional_only_count = mpy__reader_vuint(reader);
    read_local_names(reader, details);
    mpy__reader_expect(reader, details->scope < MPY__SCOPE_KIND_COUNT,
                       "a kind of scope is unknown");
    for (size_t i = 0; mpy__reader_ok(reader) && i < code->child_count; i++)
        read_scope(reader, (mpy__raw_code *)&code->children[i], code);
}

/* Returns whether the code, or any inside it, has a docstring. */
static bool read_docstrings(mpy__reader *reader, const mpy__raw_code *code)
{
    size_t size_plus_one = mpy__reader_vuint(reader);
    bool has_any = size_plus_one != 0;
    if (has_any)
        ((mpy__code_details *)code->details)->docstring = read_text(reader, size_plus_one - 1);
    for (size_t i = 0; mpy__reader_ok(reader) && i < code->child_count; i++)
        has_any |= read_docstrings(reader, &code->children[i]);
    return has_any;
}

/* Returns false for a section that it does not know. */
static bool read_contents(mpy__reader *reader, uint32_t tag)
{
    mpy_module *module = reader->module;
    if (tag == MPY__MODULE_SECTION && module->is_for_libmpy)
        read_module(reader);
    else if (tag == MPY__NAMES_SECTION)
        read_names(reader);
    else if (tag == MPY__SCOPES_SECTION)
        read_scope(reader, &module->body, NULL);
    else if (tag == MPY__DOCSTRINGS_SECTION && module->is_for_libmpy && module->body.details)
        module->irregular |= !read_docstrings(reader, &module->body);
    else
        return false;
    return true;
}

static void read_section(mpy__reader *reader, uint32_t tag)
{
    uint32_t version = mpy__reader_vuint(reader);
    mpy__text contents = mpy__input_text(&reader->input, mpy__reader_vuint(reader));
    if (!mpy__reader_ok(reader))
        return;
    mpy__input rest = reader->input;
    reader->input = mpy__input_over(contents);
    if (version == MPY__SECTION_VERSION && read_contents(reader, tag)) {
        mpy__reader_expect(reader, mpy__input_left(&reader->input) == 0,
                           "a section is larger than its contents");
    } else {
        reader->module->irregular = true;
        reader->needs_newer_reader |= reader->module->is_for_libmpy && tag % 2 == 1;
    }
    if (mpy__reader_ok(reader))
        reader->input = rest;
}

static bool skip_magic(mpy__input *input)
{
    mpy__input ahead = *input;
    if (!mpy__text_equal(mpy__input_text(&ahead, MPY__SECTIONS_MAGIC.size), MPY__SECTIONS_MAGIC))
        return false;
    *input = ahead;
    return true;
}

bool mpy__read_sections(mpy__reader *reader)
{
    mpy_module *module = reader->module;
    const uint8_t *start = reader->input.next;
    if (!skip_magic(&reader->input))
        return mpy__reader_expect(reader, !module->is_for_libmpy, "the sections are missing");
    bool has_module_section = false;
    for (uint32_t tag, previous = 0; (tag = mpy__reader_vuint(reader)) != MPY__END_OF_SECTIONS;
         previous = tag) {
        mpy__reader_mark_at(reader, start, (mpy__mark){ .part = MPY__PART_SECTION, .index = tag });
        if (!mpy__reader_expect(reader, tag > previous, "the sections are out of order"))
            return false;
        has_module_section |= tag == MPY__MODULE_SECTION;
        read_section(reader, tag);
        start = reader->input.next;
    }
    mpy__reader_mark_at(reader, start, (mpy__mark){ .part = MPY__PART_SECTION });
    module->irregular |= !module->body.details;
    return mpy__reader_expect(
        reader, !module->is_for_libmpy || (has_module_section && module->body.details),
        "a section is missing");
}
