/* Writing the sections. One that would say nothing is left out. */
#include "format/output.h"
#include "format/sections/sections.h"

static void put_names(mpy__buffer *contents, const mpy_module *module)
{
    mpy__put_vuint(contents, module->name_count);
    for (size_t i = 0; i < module->name_count; i++) {
        mpy__put_vuint(contents, module->names[i].size);
        mpy__put_text(contents, module->names[i]);
    }
}

static void put_scopes(mpy__buffer *contents, const mpy__raw_code *code)
{
    const mpy__code_details *details = code->details;
    mpy__buffer_byte(contents, details->scope);
    mpy__buffer_byte(contents, details->flags);
    mpy__put_vuint(contents, details->first_line);
    mpy__put_vuint(contents, details->free_count);
    mpy__put_vuint(contents, details->positional_only_count);
    mpy__put_vuint(contents, details->local_count);
    mpy__put_text(contents, details->local_names);
    for (size_t i = 0; i < code->child_count; i++)
        put_scopes(contents, &code->children[i]);
}

/* Returns whether there was any. */
static bool put_docstrings(mpy__buffer *contents, const mpy__raw_code *code)
{
    mpy__text docstring = code->details->docstring;
    bool has_any = docstring.bytes != NULL;
    mpy__put_vuint(contents, has_any ? docstring.size + 1 : 0);
    if (has_any)
        mpy__put_text(contents, docstring);
    for (size_t i = 0; i < code->child_count; i++)
        has_any |= put_docstrings(contents, &code->children[i]);
    return has_any;
}

/* Moves `contents` into the file. */
static void put_section(mpy__buffer *file, mpy__section_tag tag, mpy__buffer *contents)
{
    mpy__put_vuint(file, tag);
    mpy__put_vuint(file, MPY__SECTION_VERSION);
    mpy__put_vuint(file, contents->size);
    mpy__put_text(file, mpy__buffer_text(contents));
    contents->size = 0;
}

void mpy__write_sections(const mpy_module *module, mpy__buffer *file)
{
    mpy__buffer contents = { .allocator = file->allocator };
    mpy__put_text(file, MPY__SECTIONS_MAGIC);
    if (module->is_for_libmpy) {
        mpy__put_vuint(&contents, module->dialect);
        mpy__put_vuint(&contents, module->futures);
        put_section(file, MPY__MODULE_SECTION, &contents);
    }
    if (module->name_count != 0) {
        put_names(&contents, module);
        put_section(file, MPY__NAMES_SECTION, &contents);
    }
    put_scopes(&contents, &module->body);
    put_section(file, MPY__SCOPES_SECTION, &contents);
    if (put_docstrings(&contents, &module->body))
        put_section(file, MPY__DOCSTRINGS_SECTION, &contents);
    mpy__put_vuint(file, MPY__END_OF_SECTIONS);
    file->failed |= contents.failed;
    mpy__buffer_clear(&contents);
}
