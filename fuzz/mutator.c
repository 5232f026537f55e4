/*
 * libFuzzer's mutator for .mpy files. Changing random bytes nearly always stops at the reader or
 * the verifier, so this edits whole instructions with the builder, and tries again until that
 * accepts the result. It edits the sections in the same way.
 */
#include "rewrite.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

enum { ATTEMPTS = 12, LONGEST_RUN = 4 };

typedef struct function {
    const mpy_instruction *instructions;
    size_t count;
} function;

/* From `first` on, `removed` instructions give way to others. */
typedef struct edit {
    size_t first;
    size_t removed;
    mpy_instruction added[LONGEST_RUN];
    size_t added_count;
} edit;

static size_t below(uint64_t *random, size_t limit)
{
    *random = *random * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(*random >> 33) % limit;
}

static const mpy_code *choose_code(const mpy_code *code, uint64_t *random)
{
    const mpy_code *child =
        mpy_code_child(code, below(random, mpy_code_get(code, MPY_CODE_CHILD_COUNT) + 1));
    return child ? choose_code(child, random) : code;
}

static void add_run(edit *change, function target, size_t first, size_t count)
{
    for (size_t i = 0; i < count; i++)
        change->added[change->added_count++] = target.instructions[(first + i) % target.count];
}

static edit choose_edit(function target, uint64_t *random)
{
    edit change = { .first = below(random, target.count), .removed = 1 };
    mpy_instruction *added = change.added;
    size_t other = below(random, target.count);
    switch (below(random, 5)) {
    case 0: /* A neighbouring opcode, which often has the same operand and effect. */
        add_run(&change, target, change.first, 1);
        added->name = NULL;
        added->opcode ^= 1 + below(random, 7);
        break;
    case 1: /* Another operand. */
        add_run(&change, target, change.first, 1);
        added->operand = added->operand_kind == MPY_OPERAND_TARGET
                             ? (int64_t)target.instructions[other].offset
                             : added->operand ^ (int64_t)below(random, 16);
        break;
    case 2: /* Two instructions change places. */
        change.removed = 2;
        add_run(&change, target, change.first + 1, 1);
        add_run(&change, target, change.first, 1);
        break;
    case 3: /* Any opcodes. Those from 0x50 on have no operand. */
        change.removed = below(random, 3);
        for (size_t count = 1 + below(random, 2); change.added_count < count; added++) {
            added->opcode = 0x10 + below(random, 0x5A);
            added->operand = added->opcode < 0x50 ? (int64_t)below(random, 4) : 0;
            change.added_count++;
        }
        break;
    default: /* A run from elsewhere. */
        change.removed = below(random, LONGEST_RUN);
        add_run(&change, target, other, below(random, LONGEST_RUN));
    }
    return change;
}

static mpy_status note_instruction(void *found, const mpy_instruction *instruction)
{
    return append_to_blob(found, (const char *)instruction, sizeof *instruction);
}

/* The labels of the instructions that are removed stay, for the jumps that lead to them. */
static void mutate(void *random, mpy_builder *builder, const mpy_module *module,
                   const mpy_code *code)
{
    blob found = { 0 };
    mpy_code_each_instruction(module, code, note_instruction, &found);
    function target = { (const void *)found.bytes, found.size / sizeof(mpy_instruction) };
    edit change = target.count != 0 ? choose_edit(target, random) : (edit){ 0 };
    for (size_t i = 0; i < target.count; i++) {
        mpy_builder_add_label(builder, target.instructions[i].offset, NULL);
        for (size_t k = 0; i == change.first && k < change.added_count; k++)
            mpy_builder_add_instruction(builder, &change.added[k], NULL);
        if (i < change.first || i >= change.first + change.removed)
            mpy_builder_add_instruction(builder, &target.instructions[i], NULL);
    }
    free(found.bytes);
}

/* The first edited file that verifies, or nothing. */
static blob edit_module(const mpy_module *module, uint64_t *random)
{
    mpy_module *edited = NULL;
    for (size_t attempt = 0; attempt < ATTEMPTS && !edited; attempt++)
        rewrite_module(module, choose_code(mpy_module_body(module), random), mutate, random,
                       &edited);
    blob file = edited ? file_of(edited) : (blob){ 0 };
    mpy_module_free(edited);
    return file;
}

static bool verifies(blob file)
{
    mpy_module *module;
    bool valid = mpy_module_read(file.bytes, file.size, NULL, &module, NULL) == MPY_OK &&
                 mpy_module_verify(module, NULL) == MPY_OK;
    mpy_module_free(module);
    return valid;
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
