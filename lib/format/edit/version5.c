/*
 * The layout of version 5. It has no tables: a qstr is spelled where it is used, and each function
 * lists its own constants, which cannot be tuples. Sizes and offsets describe the code as a runtime
 * loads it, with two bytes for each qstr.
 */
#include "format/edit/version5.h"

#include "format/fixed.h"
#include "format/instruction.h"
#include "format/output.h"
#include "format/prelude.h"

enum { WINDOW_SIZE = 32, LOADED_QSTR_SIZE = 2, OFFSET_SIZE = 2, KIND_BITS = 2 };

/* Where a constant of the module is in the list of the function that used it last. */
typedef struct listed_constant {
    const mpy__raw_code *code;
    uint32_t place;
} listed_constant;

typedef struct writer {
    mpy__editor *editor;
    mpy__buffer *file;
    uint32_t update; /* The qstr. */
    listed_constant *listed;
    mpy__fixed_index fixed;
    mpy__text window[WINDOW_SIZE]; /* The qstrs that were written last, the most recent first. */
} writer;

/* One function, on its way. */
typedef struct function {
    const mpy__raw_code *code;
    mpy__prelude prelude;
    mpy__sequence sequence;
    mpy__buffer constants; /* As the file holds them. */
    uint32_t constant_count;
    uint32_t *labels; /* Their offsets. */
    uint32_t size;    /* Of the instructions. */
    mpy__line_table lines;
} function;

static void put_qstr(writer *out, size_t index)
{
    mpy__text text = out->editor->draft.qstrs[index];
    uint32_t number = mpy__fixed_index_find(&out->fixed, text);
    if (number != 0)
        return mpy__buffer_append(out->file, (uint8_t[]){ 0, (uint8_t)number }, 2);
    size_t place = 0;
    while (place < WINDOW_SIZE && !mpy__text_equal(out->window[place], text))
        place++;
    if (place < WINDOW_SIZE) {
        mpy__put_vuint(out->file, place << 1 | 1);
    } else {
        mpy__put_vuint(out->file, (uint64_t)text.size << 1);
        mpy__put_text(out->file, text);
        place--;
    }
    memmove(out->window + 1, out->window, place * sizeof text);
    out->window[0] = text;
}

/* Constants */

/* Adds one to the function's list, and returns its place there. */
static uint32_t list_constant(function *work, const mpy__constant *constant)
{
    static const char letters[] = { 'e', 's', 'b', 'i', 'f', 'c' }; /* In the order of the tags. */
    mpy__buffer_byte(&work->constants, (uint8_t)letters[constant->tag - MPY__CONSTANT_ELLIPSIS]);
    if (constant->tag != MPY__CONSTANT_ELLIPSIS) {
        mpy__put_vuint(&work->constants, constant->text.size);
        mpy__put_text(&work->constants, constant->text);
    }
    return work->constant_count++;
}

static bool is_small_int(const mpy__constant *constant, uint32_t bits, int64_t *value)
{
    enum { MOST_DIGITS = 18 };
    if (constant->tag != MPY__CONSTANT_INT || constant->text.size > MOST_DIGITS)
        return false;
    bool is_negative = constant->text.bytes[0] == '-';
    *value = 0;
    for (size_t i = is_negative; i < constant->text.size; i++)
        *value = 10 * *value + (constant->text.bytes[i] - '0');
    *value = is_negative ? -*value : *value;
    return mpy__fits_small_int(*value, bits);
}

/* Adds instructions that push `constant`, and returns how many slots of the stack they use. */
static size_t load_constant(writer *out, function *work, const mpy__constant *constant,
                            listed_constant *listed)
{
    static const uint8_t singletons[] = {
        [MPY__CONSTANT_NONE] = MPY__BC_LOAD_CONST_NONE,
        [MPY__CONSTANT_FALSE] = MPY__BC_LOAD_CONST_FALSE,
        [MPY__CONSTANT_TRUE] = MPY__BC_LOAD_CONST_TRUE,
    };
    size_t slots = 1;
    int64_t value;
    if (constant->tag < MPY__COUNT(singletons)) {
        mpy__sequence_put(&work->sequence, singletons[constant->tag], 0);
    } else if (is_small_int(constant, out->editor->draft.small_int_bits, &value)) {
        mpy__sequence_put(&work->sequence, MPY__BC_LOAD_CONST_SMALL_INT, value);
    } else if (constant->tag == MPY__CONSTANT_TUPLE) {
        for (size_t i = 0; i < constant->tuple.count; i++) {
            size_t used =
                load_constant(out, work, &constant->tuple.items[i], &(listed_constant){ 0 });
            slots = MPY__MAX(slots, i + used);
        }
        mpy__sequence_put(&work->sequence, MPY__BC_BUILD_TUPLE, (int64_t)constant->tuple.count);
    } else {
        if (listed->code != work->code)
            *listed = (listed_constant){ work->code, list_constant(work, constant) };
        mpy__sequence_put(&work->sequence, MPY__BC_LOAD_CONST_OBJ, listed->place);
    }
    return slots;
}

/* Makes the function's instructions and constants, and the frame that they need. */
static bool lower(writer *out, function *work)
{
    uint32_t call_slots;
    size_t tuple_slots = 1;
    mpy__sequence input = mpy__version5_calls(out->editor, work->code, out->update, &call_slots);
    for (size_t i = 0; i < mpy__sequence_count(&input) && !work->sequence.items.failed; i++) {
        mpy__item item = mpy__sequence_items(&input)[i];
        size_t first = mpy__sequence_count(&work->sequence);
        if (item.opcode != MPY__BC_LOAD_CONST_OBJ) {
            mpy__sequence_add(&work->sequence, item);
            continue;
        }
        size_t slots = load_constant(out, work, &out->editor->draft.constants[item.operand],
                                     &out->listed[item.operand]);
        tuple_slots = MPY__MAX(tuple_slots, slots);
        if (!work->sequence.items.failed)
            mpy__sequence_items(&work->sequence)[first].line = item.line;
    }
    bool ok = !input.items.failed && !work->sequence.items.failed && !work->constants.failed;
    mpy__sequence_clear(&input);
    size_t state_size = (size_t)work->prelude.state_size + call_slots + tuple_slots - 1;
    work->prelude.state_size = (uint32_t)state_size;
    return ok && (state_size <= UINT16_MAX ||
                  mpy__editor_refuse(out->editor, work->code, MPY_ERR_RANGE,
                                     "needs a frame of more than 65535 slots in version 5"));
}

/* Instructions */

/* Constants and children share one list, which starts with the names of the parameters. */
static mpy__item reindexed(const function *work, mpy__item item)
{
    if (item.opcode == MPY__BC_LOAD_CONST_OBJ)
        item.operand += mpy__named_parameter_count(&work->prelude);
    else if (mpy__opcode_makes_function(item.opcode))
        item.operand += mpy__named_parameter_count(&work->prelude) + (int64_t)work->constant_count;
    return item;
}

static uint32_t loaded_size(const writer *out, const function *work, mpy__item item)
{
    uint8_t bytes[MPY__LONGEST_INSTRUCTION];
    if (item.opcode == MPY__LABEL)
        return 0;
    if (mpy__opcodes[item.opcode].operand == MPY__OPERAND_QSTR)
        return 1 + LOADED_QSTR_SIZE + mpy__has_lookup_cache(&out->editor->draft, item.opcode);
    if (mpy__opcode_has_target(item.opcode))
        return 1 + OFFSET_SIZE + (item.opcode == MPY__BC_UNWIND_JUMP);
    return (uint32_t)(mpy__encode_instruction(bytes, reindexed(work, item)) - bytes);
}

/* Finds the size of the function, the offsets of its labels and its line table. */
static bool lay_out(writer *out, function *work)
{
    work->labels =
        mpy__arena_array(&out->editor->arena, work->sequence.label_count, sizeof *work->labels);
    for (size_t i = 0; work->labels && i < mpy__sequence_count(&work->sequence); i++) {
        mpy__item item = mpy__sequence_items(&work->sequence)[i];
        if (item.opcode == MPY__LABEL)
            work->labels[item.operand] = work->size;
        mpy__line_table_add(&work->lines, work->size, item.line);
        work->size += loaded_size(out, work, item);
    }
    mpy__buffer_byte(&work->lines.bytes, 0);
    return work->labels && !work->lines.bytes.failed;
}

static bool put_jump(writer *out, const function *work, mpy__item jump, uint32_t offset)
{
    enum { SIGNED_BIAS = 0x8000 };
    int64_t distance = (int64_t)work->labels[jump.operand] - (offset + 1 + OFFSET_SIZE);
    if (jump.opcode <= MPY__BC_JUMP_IF_FALSE_OR_POP)
        distance += SIGNED_BIAS;
    uint8_t bytes[] = { jump.opcode, (uint8_t)distance, (uint8_t)(distance >> 8), jump.extra };
    mpy__buffer_append(out->file, bytes, loaded_size(out, work, jump));
    return (distance >= 0 && distance <= UINT16_MAX) ||
           mpy__editor_refuse(out->editor, work->code, MPY_ERR_RANGE,
                              "has a jump that is too long for version 5");
}

static bool put_instructions(writer *out, const function *work)
{
    uint32_t offset = 0;
    for (size_t i = 0; i < mpy__sequence_count(&work->sequence); i++) {
        mpy__item item = reindexed(work, mpy__sequence_items(&work->sequence)[i]);
        uint8_t bytes[MPY__LONGEST_INSTRUCTION];
        if (mpy__opcodes[item.opcode].operand == MPY__OPERAND_QSTR) {
            mpy__buffer_byte(out->file, item.opcode);
            put_qstr(out, (size_t)item.operand);
            if (mpy__has_lookup_cache(&out->editor->draft, item.opcode))
                mpy__buffer_byte(out->file, 0);
        } else if (mpy__opcode_has_target(item.opcode)) {
            if (!put_jump(out, work, item, offset))
                return false;
        } else if (item.opcode != MPY__LABEL) {
            const uint8_t *end = mpy__encode_instruction(bytes, item);
            mpy__buffer_append(out->file, bytes, (size_t)(end - bytes));
        }
        offset += loaded_size(out, work, mpy__sequence_items(&work->sequence)[i]);
    }
    return true;
}

/* Functions */

static void put_prelude(writer *out, const function *work)
{
    const mpy__prelude *prelude = &work->prelude;
    mpy__prelude_sizes sizes = { 2 * LOADED_QSTR_SIZE + (uint32_t)work->lines.bytes.size,
                                 (uint32_t)prelude->cells.size };
    uint8_t headers[MPY__LONGEST_PRELUDE_HEADERS];
    size_t header_size = (size_t)(mpy__prelude_write_headers(headers, prelude, sizes) - headers);
    uint64_t size = (uint64_t)header_size + sizes.info + sizes.cells + work->size;
    mpy__put_vuint(out->file, size << KIND_BITS | MPY_CODE_BYTECODE);
    mpy__buffer_append(out->file, headers, header_size);
    put_qstr(out, prelude->name);
    put_qstr(out, 0);
    mpy__put_text(out->file, mpy__buffer_text(&work->lines.bytes));
    mpy__put_text(out->file, prelude->cells);
}

static void put_list(writer *out, const function *work)
{
    mpy__put_vuint(out->file, work->constant_count);
    mpy__put_vuint(out->file, work->code->child_count);
    for (size_t i = 0; i < mpy__named_parameter_count(&work->prelude); i++)
        put_qstr(out, work->prelude.parameter_names[i]);
    mpy__put_text(out->file, mpy__buffer_text(&work->constants));
}

static bool put_function(mpy__editor *editor, mpy__raw_code *code, void *context)
{
    writer *out = context;
    function work = {
        .code = code,
        .prelude = code->prelude,
        .sequence = mpy__sequence_new(editor),
        .constants.allocator = editor->arena.allocator,
        .lines = { .bytes.allocator = editor->arena.allocator, .line = 1 },
    };
    bool ok = lower(out, &work) && lay_out(out, &work);
    if (ok) {
        put_prelude(out, &work);
        ok = put_instructions(out, &work);
        put_list(out, &work);
    }
    mpy__sequence_clear(&work.sequence);
    mpy__buffer_clear(&work.constants);
    mpy__buffer_clear(&work.lines.bytes);
    return ok && !out->file->failed;
}

bool mpy__write_version5(mpy__editor *editor, uint8_t features, mpy__buffer *file)
{
    mpy_module *draft = &editor->draft;
    writer out = {
        .editor = editor,
        .file = file,
        .update = (uint32_t)draft->qstr_count,
        .listed = mpy__arena_array(&editor->arena, draft->constant_count, sizeof *out.listed),
    };
    mpy__text *qstrs =
        mpy__editor_copy(editor, draft->qstrs, draft->qstr_count * sizeof *qstrs, sizeof *qstrs);
    if (!out.listed || !qstrs)
        return false;
    qstrs[draft->qstr_count++] = MPY__TEXT("update");
    draft->qstrs = qstrs;
    draft->features = features;
    mpy__fixed_index_build(&out.fixed);
    uint8_t header[] = { MPY__MAGIC_FOR_BOARDS, MPY__FORMAT_OLD_VERSION, features,
                         draft->small_int_bits, WINDOW_SIZE };
    mpy__buffer_append(file, header, sizeof header);
    return mpy__edit_tree(editor, &draft->body, put_function, &out);
}
