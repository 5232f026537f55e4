/* The inputs, the draft and the result of an edit. */
#include "format/edit/editor.h"

#include "base/error.h"
#include "base/utf8.h"
#include "format/output.h"
#include "format/prelude.h"
#include "format/quote.h"
#include "format/reader.h"
#include "format/sections/details.h"

/* Failures */

static bool fail_with(mpy__editor *editor, mpy_status status, mpy__buffer *message)
{
    if (!message->failed)
        editor->status = mpy__fail(&editor->arena.allocator, editor->error, status, "%.*s",
                                   MPY__TEXT_ARGS(*message));
    mpy__buffer_clear(message);
    return false;
}

bool mpy__editor_fail(mpy__editor *editor, mpy_status status, const char *format, ...)
{
    mpy__buffer message = { .allocator = editor->arena.allocator };
    va_list arguments;
    va_start(arguments, format);
    mpy__buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    return fail_with(editor, status, &message);
}

bool mpy__editor_refuse(mpy__editor *editor, const mpy__raw_code *code, mpy_status status,
                        const char *format, ...)
{
    enum { NAME_LIMIT = 80 };
    mpy__buffer message = { .allocator = editor->arena.allocator };
    if (mpy__code_has_prelude(code))
        mpy__quote_start(&message, editor->draft.qstrs[code->prelude.name], MPY__QUOTE_STR,
                         NAME_LIMIT);
    else
        mpy__buffer_printf(&message, "%s function",
                           code->kind == MPY_CODE_ASM ? "an assembler" : "a viper");
    mpy__buffer_byte(&message, ' ');
    va_list arguments;
    va_start(arguments, format);
    mpy__buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    return fail_with(editor, status, &message);
}

mpy_status mpy__editor_status(mpy__editor *editor, bool succeeded)
{
    if (!succeeded && editor->status == MPY_OK)
        editor->status = mpy__fail_nomem(editor->error);
    return editor->status;
}

mpy_status mpy__editor_close(mpy__editor *editor, bool succeeded)
{
    mpy__arena_clear(&editor->arena);
    return mpy__editor_status(editor, succeeded);
}

/* Inputs */

/* For the chunks of another arena, which are never resized, and are freed with this one. */
static void *allocate_in_arena(void *arena, void *block, size_t old_size, size_t new_size)
{
    MPY__ASSERT(new_size == 0 || (!block && old_size == 0));
    return new_size != 0 ? mpy__arena_allocate(arena, new_size) : NULL;
}

const mpy_module *mpy__editor_input(mpy__editor *editor, const mpy_module *module)
{
    if (module->version != MPY__FORMAT_VERSION) {
        mpy__editor_fail(editor, MPY_ERR_INCOMPATIBLE,
                         "a version 5 .mpy file can be inspected, but not changed: start from its "
                         "source, or from a version 6 file");
        return NULL;
    }
    mpy__allocator allocator = { allocate_in_arena, &editor->arena };
    return module->irregular ? mpy__module_read_trusted(module->file, &allocator) : module;
}

const mpy_module *mpy__editor_verified_input(mpy__editor *editor, const mpy_module *module)
{
    const mpy_module *input = mpy__editor_input(editor, module);
    if (input)
        editor->status = mpy__module_verify(module, &editor->arena.allocator, editor->error);
    return editor->status == MPY_OK ? input : NULL;
}

void mpy__editor_start_from(mpy__editor *editor, const mpy_module *input)
{
    /* Field by field, since other threads may be changing the atomic ones. */
    editor->draft = (mpy_module){
        .version = input->version,
        .sub_version = input->sub_version,
        .small_int_bits = input->small_int_bits,
        .is_for_libmpy = input->is_for_libmpy,
        .dialect = input->dialect,
        .futures = input->futures,
        .arch = input->arch,
        .arch_flags = input->arch_flags,
        .qstrs = input->qstrs,
        .qstr_count = input->qstr_count,
        .names = input->names,
        .name_count = input->name_count,
        .constants = input->constants,
        .constant_count = input->constant_count,
        .body = input->body,
    };
}

bool mpy__editor_check_qstr(mpy__editor *editor, mpy__text text)
{
    if (mpy__utf8_valid_prefix(text, true) != text.size)
        return mpy__editor_fail(editor, MPY_ERR_INVALID, "a name is not UTF-8");
    return text.size <= UINT8_MAX || editor->draft.is_for_libmpy ||
           mpy__editor_fail(editor, MPY_ERR_RANGE, "a name has %zu bytes, and a board allows 255",
                            text.size);
}

/* The draft */

void *mpy__editor_copy(mpy__editor *editor, const void *items, size_t size, size_t extra)
{
    void *copy = mpy__arena_allocate(&editor->arena, size + extra);
    return copy && size != 0 ? memcpy(copy, items, size) : copy;
}

bool mpy__editor_keep(mpy__editor *editor, mpy__buffer *buffer, mpy__text *kept)
{
    const char *copy =
        buffer->failed ? NULL : mpy__editor_copy(editor, buffer->bytes, buffer->size, 0);
    *kept = (mpy__text){ copy, buffer->size };
    mpy__buffer_clear(buffer);
    return copy != NULL;
}

static bool edit_within(mpy__editor *editor, mpy__raw_code *code, mpy__code_edit *edit,
                        void *context, size_t depth)
{
    if (code->child_count != 0 && depth >= MPY__NESTING_LIMIT)
        return mpy__editor_fail(editor, MPY_ERR_RANGE, "functions are nested too deeply");
    mpy__raw_code *children =
        mpy__editor_copy(editor, code->children, code->child_count * sizeof *children, 0);
    code->children = children;
    bool ok = children && edit(editor, code, context);
    for (size_t i = 0; ok && i < code->child_count; i++)
        ok = edit_within(editor, &children[i], edit, context, depth + 1);
    return ok;
}

bool mpy__edit_tree(mpy__editor *editor, mpy__raw_code *code, mpy__code_edit *edit, void *context)
{
    return edit_within(editor, code, edit, context, 0);
}

bool mpy__encode_bytecode(mpy__editor *editor, mpy__raw_code *code)
{
    const mpy__prelude *prelude = &code->prelude;
    mpy__buffer info = { .allocator = editor->arena.allocator }, bytes = info;
    mpy__put_vuint(&info, prelude->name);
    for (size_t i = 0; i < mpy__named_parameter_count(prelude); i++)
        mpy__put_vuint(&info, prelude->parameter_names[i]);
    mpy__put_text(&info, prelude->line_table);

    uint8_t headers[MPY__LONGEST_PRELUDE_HEADERS];
    mpy__prelude_sizes sizes = { (uint32_t)info.size, (uint32_t)prelude->cells.size };
    const uint8_t *end = mpy__prelude_write_headers(headers, prelude, sizes);
    mpy__buffer_append(&bytes, headers, (size_t)(end - headers));
    mpy__put_text(&bytes, mpy__buffer_text(&info));
    mpy__put_text(&bytes, prelude->cells);
    mpy__put_text(&bytes, prelude->instructions);
    bytes.failed |= info.failed;
    mpy__buffer_clear(&info);
    return mpy__editor_keep(editor, &bytes, &code->bytes);
}

bool mpy__end_relocations(mpy__editor *editor, mpy__raw_code *code)
{
    /* No record ends in this byte, since no vuint does. */
    static const char end_mark = '\xFF';
    mpy__text old = mpy__linkage_of(code)->relocations;
    if (!(code->viper_flags & MPY__VIPER_RELOCATIONS) ||
        (old.size != 0 && old.bytes[old.size - 1] == end_mark))
        return true;
    mpy__linkage *linkage = mpy__editor_copy(editor, mpy__linkage_of(code), sizeof *linkage, 0);
    char *ended = mpy__editor_copy(editor, old.bytes, old.size, 1);
    if (!linkage || !ended)
        return false;
    ended[old.size] = end_mark;
    linkage->relocations = (mpy__text){ ended, old.size + 1 };
    code->linkage = linkage;
    return true;
}

bool mpy__renumber_details(mpy__editor *editor, mpy__raw_code *code,
                           const mpy__renumbering *numbers)
{
    mpy__code_details *details = mpy__editor_copy(editor, code->details, sizeof *details, 0);
    if (!details)
        return false;
    mpy__buffer names = { .allocator = editor->arena.allocator };
    mpy__input old_names = mpy__local_names(details);
    for (size_t i = 0; i < details->local_count; i++) {
        uint32_t index = mpy__input_vuint(&old_names);
        mpy__put_vuint(&names, index < numbers->qstr_count
                                   ? mpy__renumbered_qstr(numbers, index)
                                   : index - numbers->qstr_count + editor->draft.qstr_count);
    }
    code->details = details;
    return mpy__editor_keep(editor, &names, &details->local_names);
}

/* The result */

static bool read_back(mpy__editor *editor, mpy__text file, mpy_module **module)
{
    mpy_error *fault = NULL;
    mpy_status status = mpy__module_read(file, &editor->arena.allocator, NULL, module, &fault);
    if (status != MPY_OK && status != MPY_ERR_NOMEM)
        mpy__editor_fail(editor, MPY_ERR_RANGE, "the result does not fit the format: %s",
                         mpy_error_message(fault));
    mpy_error_free(fault);
    return status == MPY_OK;
}

bool mpy__editor_publish_file(mpy__editor *editor, mpy__buffer *file, mpy_module **result)
{
    mpy_module *module = NULL;
    bool was_read = !file->failed && read_back(editor, mpy__buffer_text(file), &module);
    mpy__buffer_clear(file);
    if (!was_read)
        return false;
    if (module->version == MPY__FORMAT_VERSION)
        editor->status = mpy__module_verify(module, &editor->arena.allocator, editor->error);
    if (editor->status == MPY_OK)
        *result = module;
    else
        mpy_module_free(module);
    return editor->status == MPY_OK;
}

bool mpy__editor_publish(mpy__editor *editor, mpy_module **result)
{
    mpy__buffer file = { .allocator = editor->arena.allocator };
    mpy__module_encode(&editor->draft, &file);
    return mpy__editor_publish_file(editor, &file, result);
}
