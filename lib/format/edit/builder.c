/* The life of a builder, and its tables of qstrs and constants. */
#include "format/edit/builder.h"

#include "base/error.h"
#include "base/utf8.h"
#include "format/reader.h"

bool mpy__builder_misuse(mpy_builder *builder, const char *message)
{
    return mpy__editor_fail(&builder->editor, MPY_ERR_INVALID, "%s", message);
}

mpy_status mpy__builder_leave(mpy_builder *builder, bool succeeded, mpy_error **error)
{
    mpy__error_reset(error);
    if (!builder)
        return mpy__fail_invalid(error, "the builder is NULL");
    mpy_status status = mpy__editor_status(&builder->editor, succeeded);
    if (status == MPY_OK || status == MPY_ERR_NOMEM)
        return status == MPY_OK ? MPY_OK : mpy__fail_nomem(error);
    mpy__error_details copy = {
        .status = status,
        .message = mpy__text_of(mpy_error_message(builder->failure)),
        .file = mpy__text_of(mpy_error_file(builder->failure)),
        .line = mpy_error_line(builder->failure),
    };
    return mpy__fail_with(&builder->editor.arena.allocator, error, &copy);
}

/* Shows the draft the tables as they now are, and returns whether they are whole. */
static bool update_tables(mpy_builder *builder)
{
    mpy_module *draft = &builder->editor.draft;
    draft->qstrs = (const void *)builder->qstrs.bytes;
    draft->qstr_count = builder->qstrs.size / sizeof *draft->qstrs;
    draft->constants = (const void *)builder->constants.bytes;
    draft->constant_count = builder->constants.size / sizeof *draft->constants;
    return !builder->qstrs.failed && !builder->constants.failed && !builder->nestings.failed;
}

/* Qstrs. The source name is not shared, so that mpy_module_edit() can change it freely. */

/* Where `text` is, or the gap where it belongs. */
static uint32_t *slot_of(const mpy_builder *builder, mpy__text text)
{
    for (size_t place = mpy__text_hash(text);; place++) {
        uint32_t *slot = &builder->qstr_slots[place & (builder->qstr_slot_count - 1)];
        if (*slot == 0 || mpy__text_equal(builder->editor.draft.qstrs[*slot], text))
            return slot;
    }
}

static bool make_room_for_qstr(mpy_builder *builder)
{
    enum { FEWEST_SLOTS = 32 };
    const mpy_module *draft = &builder->editor.draft;
    if (2 * draft->qstr_count < builder->qstr_slot_count)
        return true;
    size_t count = FEWEST_SLOTS;
    while (count <= 2 * draft->qstr_count)
        count *= 2;
    builder->qstr_slots = mpy__arena_array(&builder->editor.arena, count, sizeof(uint32_t));
    builder->qstr_slot_count = count;
    for (size_t i = draft->qstr_count - 1; builder->qstr_slots && i != 0; i--)
        *slot_of(builder, draft->qstrs[i]) = (uint32_t)i;
    return builder->qstr_slots != NULL;
}

static bool append_qstr(mpy_builder *builder, mpy__text text)
{
    if (!mpy__editor_check_qstr(&builder->editor, text))
        return false;
    text.bytes = mpy__editor_copy(&builder->editor, text.bytes, text.size, 0);
    mpy__buffer_append(&builder->qstrs, &text, sizeof text);
    return update_tables(builder) && text.bytes;
}

bool mpy__builder_intern(mpy_builder *builder, mpy__text text, uint32_t *index)
{
    if (!make_room_for_qstr(builder))
        return false;
    uint32_t *slot = slot_of(builder, text);
    if (*slot == 0) {
        if (!append_qstr(builder, text))
            return false;
        *slot = (uint32_t)builder->editor.draft.qstr_count - 1;
    }
    if (index)
        *index = *slot;
    return true;
}

static bool check_text(mpy_builder *builder, const char *text, size_t size)
{
    return text || size == 0 || mpy__builder_misuse(builder, "the text is NULL");
}

mpy_status mpy_builder_add_qstr(mpy_builder *builder, const char *text, size_t size,
                                uint32_t *index, mpy_error **error)
{
    bool ok = mpy__builder_enter(builder, index) && check_text(builder, text, size) &&
              mpy__builder_intern(builder, (mpy__text){ text ? text : "", size }, index);
    return mpy__builder_leave(builder, ok, error);
}

/* Constants */

static bool append_constant(mpy_builder *builder, mpy__constant constant, uint16_t nesting,
                            uint32_t *index)
{
    mpy__buffer_append(&builder->constants, &constant, sizeof constant);
    mpy__buffer_append(&builder->nestings, &nesting, sizeof nesting);
    if (!update_tables(builder))
        return false;
    if (index)
        *index = (uint32_t)builder->editor.draft.constant_count - 1;
    return true;
}

static bool add_constant(mpy_builder *builder, mpy_constant_kind kind, mpy__text text,
                         uint32_t *index)
{
    if (kind >= MPY_CONSTANT_TUPLE)
        return mpy__builder_misuse(builder, "the kind of constant is a tuple, or is unknown");
    mpy__constant constant = { .tag = (mpy__constant_tag)kind, .text = text };
    if (kind < MPY_CONSTANT_STR && text.size != 0)
        return mpy__builder_misuse(builder, "that kind of constant has no text");
    if (kind == MPY_CONSTANT_STR && mpy__utf8_valid_prefix(text, true) != text.size)
        return mpy__builder_misuse(builder, "a str is not UTF-8");
    if (kind >= MPY_CONSTANT_INT && !mpy__is_number(&constant))
        return mpy__builder_misuse(builder, "a number is not spelled as repr() would spell it");
    constant.text.bytes = mpy__editor_copy(&builder->editor, text.bytes, text.size, 0);
    return constant.text.bytes && append_constant(builder, constant, 0, index);
}

mpy_status mpy_builder_add_constant(mpy_builder *builder, mpy_constant_kind kind, const char *text,
                                    size_t size, uint32_t *index, mpy_error **error)
{
    bool ok = mpy__builder_enter(builder, index) && check_text(builder, text, size) &&
              add_constant(builder, kind, (mpy__text){ text ? text : "", size }, index);
    return mpy__builder_leave(builder, ok, error);
}

static bool add_tuple(mpy_builder *builder, size_t count, uint32_t *index)
{
    uint16_t deepest = 0;
    if (count > builder->nestings.size / sizeof deepest)
        return mpy__builder_misuse(builder, "fewer constants were added than the tuple has items");
    mpy__constant *items = mpy__arena_array(&builder->editor.arena, count, sizeof *items);
    for (size_t i = count; items && i-- != 0;) {
        uint16_t nesting;
        builder->constants.size -= sizeof *items;
        builder->nestings.size -= sizeof nesting;
        memcpy(&items[i], builder->constants.bytes + builder->constants.size, sizeof *items);
        memcpy(&nesting, builder->nestings.bytes + builder->nestings.size, sizeof nesting);
        deepest = MPY__MAX(deepest, nesting);
        if (items[i].tag == MPY__CONSTANT_FUNCTION_TABLE)
            return mpy__builder_misuse(builder, "a tuple cannot hold the native function table");
    }
    if (deepest == MPY__NESTING_LIMIT)
        return mpy__editor_fail(&builder->editor, MPY_ERR_RANGE, "tuples are nested too deeply");
    mpy__constant tuple = { .tag = MPY__CONSTANT_TUPLE, .tuple = { items, count } };
    return items && append_constant(builder, tuple, deepest + 1, index);
}

mpy_status mpy_builder_add_tuple(mpy_builder *builder, size_t count, uint32_t *index,
                                 mpy_error **error)
{
    bool ok = mpy__builder_enter(builder, index) && add_tuple(builder, count, index);
    return mpy__builder_leave(builder, ok, error);
}

/* Starting and ending */

static const char *fault_in(const mpy_builder_options *options)
{
    uint32_t rv32_flags = MPY_ARCH_FLAG_ZBA | MPY_ARCH_FLAG_ZCMP;
    if (options->reserved != 0)
        return "the reserved option must be 0";
    if (options->base &&
        (options->source_name || options->small_int_bits || options->arch || options->arch_flags))
        return "a builder with a base takes its source name and its header from there";
    if (options->small_int_bits > 64)
        return "small integers must have 1 to 64 bits";
    if (!mpy_arch_name(options->arch))
        return "unknown architecture";
    if (options->arch_flags & ~(options->arch == MPY_ARCH_RV32IMC ? rv32_flags : 0))
        return "unrecognised arch flags";
    return NULL;
}

static bool start_from_base(mpy_builder *builder, const mpy_module *base)
{
    builder->base = mpy__module_retain(base);
    const mpy_module *input = mpy__editor_input(&builder->editor, base);
    if (!input)
        return false;
    mpy__editor_start_from(&builder->editor, input);
    mpy__buffer_append(&builder->qstrs, input->qstrs, input->qstr_count * sizeof *input->qstrs);
    mpy__buffer_append(&builder->constants, input->constants,
                       input->constant_count * sizeof *input->constants);
    return update_tables(builder);
}

static bool start_afresh(mpy_builder *builder, const mpy_builder_options *options)
{
    enum { DEFAULT_SMALL_INT_BITS = 31 };
    mpy_module *draft = &builder->editor.draft;
    draft->version = MPY__FORMAT_VERSION;
    draft->sub_version = options->arch != MPY_ARCH_NONE ? MPY__FORMAT_SUB_VERSION : 0;
    draft->small_int_bits =
        (uint8_t)(options->small_int_bits ? options->small_int_bits : DEFAULT_SMALL_INT_BITS);
    draft->arch = options->arch;
    draft->arch_flags = options->arch_flags;
    return append_qstr(builder,
                       mpy__text_of(options->source_name ? options->source_name : "<stdin>"));
}

static mpy_builder *builder_new(mpy__allocator allocator)
{
    mpy_builder *builder = mpy__allocate(&allocator, sizeof *builder);
    mpy__buffer empty = { .allocator = allocator };
    if (builder)
        *builder = (mpy_builder){
            .editor = { .arena.allocator = allocator, .error = &builder->failure },
            .qstrs = empty,
            .constants = empty,
            .nestings = empty,
            .codes = empty,
            .pending.items = empty,
        };
    return builder;
}

mpy_status mpy_builder_new(const mpy_builder_options *options, mpy_builder **builder,
                           mpy_error **error)
{
    mpy__error_reset(error);
    if (!builder)
        return mpy__fail_invalid(error, "mpy_builder_new() needs a place for the builder");
    *builder = NULL;
    mpy_builder_options chosen;
    mpy_status status = mpy__options_copy(&chosen, sizeof chosen, options, error);
    if (status != MPY_OK || fault_in(&chosen))
        return status != MPY_OK ? status : mpy__fail_invalid(error, fault_in(&chosen));
    mpy_builder *made = builder_new(mpy__allocator_from(chosen.allocate, chosen.allocate_userdata));
    if (!made)
        return mpy__fail_nomem(error);
    bool ok = chosen.base ? start_from_base(made, chosen.base) : start_afresh(made, &chosen);
    status = mpy__builder_leave(made, ok, error);
    if (status == MPY_OK)
        *builder = made;
    else
        mpy_builder_free(made);
    return status;
}

void mpy_builder_free(mpy_builder *builder)
{
    if (!builder)
        return;
    mpy__allocator allocator = builder->editor.arena.allocator;
    mpy_error_free(builder->failure);
    mpy_module_free(builder->base);
    mpy__buffer_clear(&builder->qstrs);
    mpy__buffer_clear(&builder->constants);
    mpy__buffer_clear(&builder->nestings);
    mpy__buffer_clear(&builder->codes);
    mpy__sequence_clear(&builder->pending);
    mpy__arena_clear(&builder->editor.arena);
    mpy__deallocate(&allocator, builder, sizeof *builder);
}
