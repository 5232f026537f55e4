/* Any calls on a builder end in an error, or in a module that can be read back and verifies. */
#include "harness.h"

enum { LONGEST_TEXT = 8, MOST_ITEMS = 4 };

static void take_indices(choices *input, uint32_t indices[MOST_ITEMS * 2])
{
    for (size_t i = 0; i < MOST_ITEMS * 2; i += 2) {
        uint8_t byte = take_byte(input);
        indices[i] = byte & 15;
        indices[i + 1] = byte >> 4;
    }
}

static mpy_status add_code(mpy_builder *builder, choices *input, mpy_error **error)
{
    uint32_t children[MOST_ITEMS * 2], parameters[MOST_ITEMS * 2];
    uint8_t counts = take_byte(input), kinds = take_byte(input);
    take_indices(input, children);
    take_indices(input, parameters);
    choices bytes = take_bytes(input, take_byte(input) % LONGEST_TEXT);
    mpy_code_spec spec = {
        .size = sizeof spec,
        .children = children,
        .child_count = counts & 3,
        .parameters = parameters,
        .cells = bytes.data,
        .cell_count = bytes.size,
        .machine_code = bytes.data,
        .machine_code_size = bytes.size,
        .relocations = bytes.data,
        .relocations_size = kinds & 0x40 ? bytes.size : 0,
        .kind = kinds & 3,
        .flags = kinds >> 2 & 15,
        .positional_count = counts >> 2 & 3,
        .keyword_only_count = counts >> 4 & 3,
        .default_count = counts >> 6,
    };
    return mpy_builder_add_code(builder, &spec, NULL, error);
}

static mpy_status add_instruction(mpy_builder *builder, uint8_t opcode, choices *input,
                                  mpy_error **error)
{
    enum { FIRST_WITHOUT_OPERAND = 0x50 };
    mpy_instruction instruction = { .opcode = opcode };
    if (opcode < FIRST_WITHOUT_OPERAND) {
        instruction.operand = take_byte(input);
        uint8_t rest = take_byte(input);
        instruction.extra = rest & 3;
        instruction.line = rest >> 2;
    }
    return mpy_builder_add_instruction(builder, &instruction, error);
}

/* The bytes that are no opcode choose the other calls. */
static mpy_status add_something(mpy_builder *builder, choices *input, mpy_error **error)
{
    uint8_t choice = take_byte(input);
    if (choice >= 0x10)
        return add_instruction(builder, choice, input, error);
    if (choice >= 14)
        return add_code(builder, input, error);
    if (choice == 13)
        return mpy_builder_add_label(builder, take_byte(input), error);
    if (choice == MPY_CONSTANT_TUPLE)
        return mpy_builder_add_tuple(builder, take_byte(input) % MOST_ITEMS, NULL, error);
    choices text = take_bytes(input, take_byte(input) % LONGEST_TEXT);
    if (choice > MPY_CONSTANT_TUPLE)
        return mpy_builder_add_qstr(builder, (const char *)text.data, text.size, NULL, error);
    return mpy_builder_add_constant(builder, choice, (const char *)text.data, text.size, NULL,
                                    error);
}

static void check_module(const mpy_module *module)
{
    blob file = file_of(module);
    mpy_module *again;
    REQUIRE(mpy_module_read(file.bytes, file.size, NULL, &again, NULL) == MPY_OK);
    REQUIRE(mpy_module_verify(again, NULL) == MPY_OK);
    mpy_module_free(again);
    free(file.bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    size_t held = 0;
    choices input = { data, size };
    mpy_builder_options options = { sizeof options, counting_allocate, &held,
                                    .arch = MPY_ARCH_X64 };
    mpy_builder *builder;
    mpy_error *error;
    REQUIRE(mpy_builder_new(&options, &builder, NULL) == MPY_OK);
    mpy_status first = MPY_OK;
    while (input.size != 0 && first == MPY_OK)
        first = settle(add_something(builder, &input, &error), &error);
    mpy_module *module;
    mpy_status status = settle(mpy_builder_finish(builder, &module, &error), &error);
    REQUIRE(first == MPY_OK || status == first);
    mpy_builder_free(builder);
    if (status == MPY_OK)
        check_module(module);
    mpy_module_free(module);
    REQUIRE(held == 0);
    return 0;
}
