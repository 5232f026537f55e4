/*
 * libFuzzer's mutator for .mpy files. Changing random bytes nearly always stops at the reader or
 * the verifier, so this edits whole instructions, repairs the sizes and jumps around them, and
 * tries again until the verifier accepts the result. It edits the sections in the same way.
 */
#include "harness.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

enum { ATTEMPTS = 12, MOST_INSTRUCTIONS = 512, LONGEST_RUN = 4, MORE_BIT = 0x80 };

typedef struct function {
    mpy_instruction instructions[MOST_INSTRUCTIONS];
    size_t count;
    size_t size;       /* Of all its instructions. */
    size_t header_at;  /* In the file: the integer that holds its size, */
    size_t prelude_at; /* what follows that, */
    size_t code_at;    /* and its first instruction. */
    size_t header;
} function;

/* `removed` bytes of instructions at `offset` give way to others. */
typedef struct edit {
    size_t offset;
    size_t removed;
    uint8_t added[16 * LONGEST_RUN];
    size_t added_size;
} edit;

static size_t below(uint64_t *random, size_t limit)
{
    *random = *random * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(*random >> 33) % limit;
}

static mpy_status note_instruction(void *userdata, const mpy_instruction *instruction)
{
    function *found = userdata;
    if (found->count < MOST_INSTRUCTIONS)
        found->instructions[found->count++] = *instruction;
    found->size += instruction->byte_count;
    return MPY_OK;
}

static const mpy_code *choose_code(const mpy_code *code, uint64_t *random)
{
    const mpy_code *child =
        mpy_code_child(code, below(random, mpy_code_get(code, MPY_CODE_CHILD_COUNT) + 1));
    return child ? choose_code(child, random) : code;
}

static size_t vuint_size(size_t value)
{
    return value < MORE_BIT ? 1 : 1 + vuint_size(value >> 7);
}

static bool find_function(blob file, const mpy_module *module, const mpy_code *code,
                          function *found)
{
    found->count = found->size = 0;
    mpy_code_each_instruction(module, code, note_instruction, found);
    size_t size;
    const uint8_t *bytes = mpy_code_bytes(code, &size);
    const uint8_t *place = memmem(file.bytes, file.size, bytes, size);
    if (found->count == 0 || !place)
        return false;
    found->header = size << 3 | (mpy_code_child(code, 0) ? 4 : 0);
    found->prelude_at = (size_t)(place - file.bytes);
    found->header_at = found->prelude_at - vuint_size(found->header);
    found->code_at = found->prelude_at + size - found->size;
    return found->header_at < found->prelude_at;
}

/* The bytes of up to `count` instructions from `first`. */
static size_t run_size(const function *target, size_t first, size_t count)
{
    size_t size = 0;
    for (size_t i = first; i < first + count && i < target->count; i++)
        size += target->instructions[i].byte_count;
    return size;
}

static void add_run(edit *change, const uint8_t *code, const function *target, size_t first,
                    size_t count)
{
    size_t size = run_size(target, first, count);
    if (size > sizeof change->added - change->added_size)
        return;
    memcpy(change->added + change->added_size, code + target->instructions[first].offset, size);
    change->added_size += size;
}

static edit choose_edit(const uint8_t *code, const function *target, uint64_t *random)
{
    size_t index = below(random, target->count);
    edit change = { .offset = target->instructions[index].offset,
                    .removed = run_size(target, index, 1) };
    switch (below(random, 5)) {
    case 0: /* A neighbouring opcode, which often has the same operand and effect. */
        add_run(&change, code, target, index, 1);
        change.added[0] ^= 1 + below(random, 7);
        break;
    case 1: /* Another operand. */
        add_run(&change, code, target, index, 1);
        if (change.added_size != 0)
            change.added[change.added_size - 1] += below(random, 33) - 16;
        break;
    case 2: /* Two instructions change places. */
        change.removed = run_size(target, index, 2);
        add_run(&change, code, target, (index + 1) % target->count, 1);
        add_run(&change, code, target, index, 1);
        break;
    case 3: /* Any opcode, and a byte that is its operand or another opcode. */
        change.removed = run_size(target, index, below(random, 3));
        change.added[0] = 0x10 + below(random, 0x5A);
        change.added[1] = below(random, 2) ? below(random, 4) : 0x50 + below(random, 16);
        change.added_size = 1 + below(random, 2);
        break;
    default: /* A run from elsewhere. */
        change.removed = run_size(target, index, below(random, LONGEST_RUN));
        add_run(&change, code, target, below(random, target->count), below(random, LONGEST_RUN));
    }
    return change;
}

/* Adjusts the jumps that cross the edit, where their low byte can take the difference. */
static void repair_jumps(uint8_t *code, const function *target, const edit *change)
{
    int growth = (int)change->added_size - (int)change->removed;
    for (size_t i = 0; i < target->count; i++) {
        const mpy_instruction *jump = &target->instructions[i];
        bool starts_before = jump->offset < change->offset;
        bool ends_before = jump->operand <= (int64_t)change->offset;
        if (jump->operand_kind == MPY_OPERAND_TARGET && starts_before != ends_before)
            code[jump->offset + 1] += starts_before ? growth : -growth;
    }
}

static void append(blob *file, const uint8_t *bytes, size_t size)
{
    append_to_blob(file, (const char *)bytes, size);
}

static blob apply_edit(blob file, const function *target, const edit *change)
{
    blob repaired = { 0 };
    append(&repaired, file.bytes, file.size);
    repair_jumps(repaired.bytes + target->code_at, target, change);
    blob edited = { 0 };
    append(&edited, file.bytes, target->header_at);
    size_t header = target->header + (change->added_size << 3) - (change->removed << 3);
    for (size_t i = vuint_size(header); i-- != 0;)
        append(&edited, &(uint8_t){ (header >> 7 * i & 0x7F) | (i != 0 ? MORE_BIT : 0) }, 1);
    size_t start = target->code_at + change->offset;
    append(&edited, repaired.bytes + target->prelude_at, start - target->prelude_at);
    append(&edited, change->added, change->added_size);
    append(&edited, repaired.bytes + start + change->removed, file.size - start - change->removed);
    free(repaired.bytes);
    return edited;
}

static bool verifies(blob file)
{
    mpy_module *module;
    bool valid = mpy_module_read(file.bytes, file.size, NULL, &module, NULL) == MPY_OK &&
                 mpy_module_verify(module, NULL) == MPY_OK;
    mpy_module_free(module);
    return valid;
}

/* The first edited file that verifies, or the last that does not. */
static blob edit_module(const mpy_module *module, uint64_t *random)
{
    blob file = file_of(module);
    blob edited = { 0 };
    function target;
    for (size_t attempt = 0; attempt < ATTEMPTS && !verifies(edited); attempt++) {
        if (!find_function(file, module, choose_code(mpy_module_body(module), random), &target))
            continue;
        edit change = choose_edit(file.bytes + target.code_at, &target, random);
        free(edited.bytes);
        edited = apply_edit(file, &target, &change);
    }
    free(file.bytes);
    return edited;
}

/* Changes one byte of the sections. Most of those are small counts, flags and indices. */
static blob edit_sections(const mpy_module *module, uint64_t *random)
{
    static const char magic[] = "\x89LMS";
    blob file = file_of(module);
    uint8_t *start = memmem(file.bytes, file.size, magic, sizeof magic - 1);
    for (size_t attempt = 0; start && attempt < ATTEMPTS; attempt++) {
        uint8_t *place = start + below(random, (size_t)(file.bytes + file.size - start));
        uint8_t before = *place;
        *place = below(random, 2) ? below(random, 16) : before ^ 1U << below(random, 4);
        if (verifies(file) || attempt + 1 == ATTEMPTS)
            break;
        *place = before;
    }
    return file;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    uint64_t random = seed;
    mpy_module *module = below(&random, 4) != 0 ? module_of(data, size) : NULL;
    blob edited = { 0 };
    if (mpy_module_get(module, MPY_MODULE_FOR_LIBMPY) && below(&random, 3) == 0)
        edited = edit_sections(module, &random);
    else if (mpy_module_get(module, MPY_MODULE_VERSION) == 6)
        edited = edit_module(module, &random);
    mpy_module_free(module);
    bool is_usable = edited.size != 0 && edited.size <= max_size;
    if (is_usable)
        memcpy(data, edited.bytes, edited.size);
    free(edited.bytes);
    return is_usable ? edited.size : LLVMFuzzerMutate(data, size, max_size);
}
