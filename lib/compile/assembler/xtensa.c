/* Inline assembler for Xtensa, with and without register windows. */
#include "compile/assembler/assembly.h"

enum { WIDE_SIZE = 3, NARROW_SIZE = 2, WORD_SIZE = 4, PC_AHEAD = 4 };

/* clang-format off */

static const mpy__operand_name names[] = { { "a", MPY__OPERAND_REGISTER, 0, 0, 16 } };

/* R, S and T are the fields for registers, as Xtensa's manual names them. */
enum {
    R = 1, S, T,
    SAR_AMOUNT, SLLI_AMOUNT, SRAI_AMOUNT, SRLI_AMOUNT, BIT_NUMBER,
    IMM4, IMM7, IMM8, IMM8_SHIFTED, WORD,
    BYTE_OFFSET, HALF_OFFSET, WORD_OFFSET, NARROW_OFFSET,
    ANYWHERE, TO_8_BITS, TO_12_BITS, TO_18_BITS, TO_LITERAL, TO_CALLEE,
};

static const mpy__operand_rule rules[] = {
    [R] = MPY__NAME_RULE(REGISTER, 0, MPY__BITS(3, 0, 12)),
    [S] = MPY__NAME_RULE(REGISTER, 0, MPY__BITS(3, 0, 8)),
    [T] = MPY__NAME_RULE(REGISTER, 0, MPY__BITS(3, 0, 4)),
    [SAR_AMOUNT] = MPY__INTEGER_RULE(0, 31, 1, MPY__BITS(3, 0, 8), MPY__BIT(4, 4)),
    [SLLI_AMOUNT] = MPY__NUMBER_RULE(INTEGER, MPY__RULE_NEGATED, 1, 31, 1,
                                     MPY__BIT(4, 20), MPY__BITS(3, 0, 4)),
    [SRAI_AMOUNT] = MPY__INTEGER_RULE(0, 31, 1, MPY__BIT(4, 20), MPY__BITS(3, 0, 8)),
    [SRLI_AMOUNT] = MPY__INTEGER_RULE(0, 15, 1, MPY__BITS(3, 0, 8)),
    [BIT_NUMBER] = MPY__INTEGER_RULE(0, 31, 1, MPY__BIT(4, 12), MPY__BITS(3, 0, 4)),
    [IMM4] = MPY__NUMBER_RULE(INTEGER, MPY__RULE_NOT_ZERO, -1, 15, 1, 0),
    [IMM7] = MPY__INTEGER_RULE(-32, 95, 1, MPY__BITS(3, 0, 12), MPY__BITS(6, 4, 4)),
    [IMM8] = MPY__INTEGER_RULE(-128, 127, 1, MPY__BITS(7, 0, 16)),
    [IMM8_SHIFTED] = MPY__INTEGER_RULE(-32768, 32512, 256, MPY__BITS(15, 8, 16)),
    [WORD] = MPY__INTEGER_RULE(INT32_MIN, INT32_MAX, 1, 0),
    [BYTE_OFFSET] = MPY__INTEGER_RULE(0, 255, 1, MPY__BITS(7, 0, 16)),
    [HALF_OFFSET] = MPY__INTEGER_RULE(0, 510, 2, MPY__BITS(8, 1, 16)),
    [WORD_OFFSET] = MPY__INTEGER_RULE(0, 1020, 4, MPY__BITS(9, 2, 16)),
    [NARROW_OFFSET] = MPY__INTEGER_RULE(0, 60, 4, MPY__BITS(5, 2, 12)),
    [ANYWHERE] = MPY__LABEL_RULE(INT32_MIN, INT32_MAX, 1, 0),
    [TO_8_BITS] = MPY__LABEL_RULE(-128, 127, 1, MPY__BITS(7, 0, 16)),
    [TO_12_BITS] = MPY__LABEL_RULE(-2048, 2047, 1, MPY__BITS(11, 0, 12)),
    [TO_18_BITS] = MPY__LABEL_RULE(-131072, 131071, 1, MPY__BITS(17, 0, 6)),
    [TO_LITERAL] = MPY__LABEL_RULE(-262144, -4, 4, MPY__BITS(17, 2, 8)),
    [TO_CALLEE] = MPY__LABEL_RULE(-524288, 524284, 4, MPY__BITS(19, 2, 6)),
};

enum { ADDI_N = 1, TEST_ONE, TEST_TWO, MOVI, L32R, CALL0 };

#define WIDE(mnemonic, base, ...) { mnemonic, WIDE_SIZE, base, .rules = { __VA_ARGS__ } }
#define NARROW(mnemonic, base, ...) { mnemonic, NARROW_SIZE, base, .rules = { __VA_ARGS__ } }
#define BRANCH_1(mnemonic, base) { mnemonic, WIDE_SIZE, base, { S, ANYWHERE }, .special = TEST_ONE }
#define BRANCH_2(mnemonic, base) { mnemonic, WIDE_SIZE, base, { S, T, ANYWHERE }, .special = TEST_TWO }

enum { J = 0x000006 };

static const mpy__form forms[] = {
    WIDE("nop", 0x0020F0, 0),
    NARROW("nop_n", 0xF03D, 0),
    NARROW("ret", 0xF00D, 0),
    NARROW("ret_n", 0xF00D, 0),
    WIDE("add", 0x800000, R, S, T),
    WIDE("addx2", 0x900000, R, S, T),
    WIDE("addx4", 0xA00000, R, S, T),
    WIDE("addx8", 0xB00000, R, S, T),
    NARROW("add_n", 0x000A, R, S, T),
    WIDE("sub", 0xC00000, R, S, T),
    WIDE("subx2", 0xD00000, R, S, T),
    WIDE("subx4", 0xE00000, R, S, T),
    WIDE("subx8", 0xF00000, R, S, T),
    WIDE("mull", 0x820000, R, S, T),
    WIDE("and_", 0x100000, R, S, T),
    WIDE("or_", 0x200000, R, S, T),
    WIDE("xor", 0x300000, R, S, T),
    WIDE("neg", 0x600000, R, T),
    WIDE("abs_", 0x600100, R, T),
    WIDE("nsa", 0x40E000, T, S),
    WIDE("nsau", 0x40F000, T, S),
    NARROW("mov", 0x000D, T, S),
    NARROW("mov_n", 0x000D, T, S),
    { "movi", WIDE_SIZE, 0x000001, { T, WORD }, .special = MOVI },
    NARROW("movi_n", 0x000C, S, IMM7),
    WIDE("addi", 0x00C002, T, S, IMM8),
    WIDE("addmi", 0x00D002, T, S, IMM8_SHIFTED),
    { "addi_n", NARROW_SIZE, 0x000B, { R, S, IMM4 }, .special = ADDI_N },

    WIDE("src", 0x810000, R, S, T),
    WIDE("srl", 0x910000, R, T),
    WIDE("sra", 0xB10000, R, T),
    WIDE("sll", 0xA10000, R, S),
    WIDE("ssr", 0x400000, S),
    WIDE("ssl", 0x401000, S),
    WIDE("ssa8l", 0x402000, S),
    WIDE("ssa8b", 0x403000, S),
    WIDE("ssai", 0x404000, SAR_AMOUNT),
    WIDE("slli", 0x010000, R, S, SLLI_AMOUNT),
    WIDE("srai", 0x210000, R, T, SRAI_AMOUNT),
    WIDE("srli", 0x410000, R, T, SRLI_AMOUNT),

    WIDE("l8ui", 0x000002, T, S, BYTE_OFFSET),
    WIDE("s8i", 0x004002, T, S, BYTE_OFFSET),
    WIDE("l16ui", 0x001002, T, S, HALF_OFFSET),
    WIDE("l16si", 0x009002, T, S, HALF_OFFSET),
    WIDE("s16i", 0x005002, T, S, HALF_OFFSET),
    WIDE("l32i", 0x002002, T, S, WORD_OFFSET),
    WIDE("s32i", 0x006002, T, S, WORD_OFFSET),
    NARROW("l32i_n", 0x0008, T, S, NARROW_OFFSET),
    NARROW("s32i_n", 0x0009, T, S, NARROW_OFFSET),
    { "l32r", WIDE_SIZE, 0x000001, { T, ANYWHERE }, .special = L32R },

    WIDE("j", J, TO_18_BITS),
    WIDE("jx", 0x0000A0, S),
    { "call0", WIDE_SIZE, 0x000005, { ANYWHERE }, .special = CALL0 },
    WIDE("callx0", 0x0000C0, S),
    WIDE("bbci", 0x006007, S, BIT_NUMBER, TO_8_BITS),
    WIDE("bbsi", 0x00E007, S, BIT_NUMBER, TO_8_BITS),
    BRANCH_1("beqz", 0x000016),
    BRANCH_1("beqz_n", 0x000016),
    BRANCH_1("bnez", 0x000056),
    BRANCH_1("bnez_n", 0x000056),
    BRANCH_1("bltz", 0x000096),
    BRANCH_1("bgez", 0x0000D6),
    BRANCH_2("bnone", 0x000007),
    BRANCH_2("beq", 0x001007),
    BRANCH_2("blt", 0x002007),
    BRANCH_2("bltu", 0x003007),
    BRANCH_2("ball", 0x004007),
    BRANCH_2("bbc", 0x005007),
    BRANCH_2("bany", 0x008007),
    BRANCH_2("bne", 0x009007),
    BRANCH_2("bge", 0x00A007),
    BRANCH_2("bgeu", 0x00B007),
    BRANCH_2("bnall", 0x00C007),
    BRANCH_2("bbs", 0x00D007),
};

/* clang-format on */

/* Branches */

static bool is_close_behind(const mpy__assembly *as, const mpy__code_label *label, unsigned rule)
{
    return mpy__is_behind(as, label) &&
           (int32_t)(label->offset - as->code.count - PC_AHEAD) >= rules[rule].least;
}

/*
 * As in mpy-cross, a forward branch is long however near it goes, with one exception. mpy-cross
 * sizes it as if it went to the function's first label, and that size stands if it skips nothing.
 */
static bool is_single_instruction(const mpy__assembly *as, const mpy__code_label *label,
                                  unsigned rule)
{
    if (mpy__is_behind(as, label))
        return is_close_behind(as, label, rule);
    return is_close_behind(as, as->first_label, rule) && mpy__ends_at_label(as, WIDE_SIZE, label);
}

/* The long form is the opposite branch, over a jump. */
static void branch(mpy__assembly *as, const mpy__decoded *it)
{
    bool has_two = it->form->special == TEST_TWO;
    unsigned rule = has_two ? TO_8_BITS : TO_12_BITS, opposite = has_two ? 0x8000 : 0x40;
    const mpy__node *target = it->nodes[1 + has_two];
    int32_t distance = it->values[1 + has_two];
    if (is_single_instruction(as, mpy__assembly_label(as, target), rule))
        return mpy__assembly_put(as, it->bits | mpy__operand_fields(as, rule, distance), WIDE_SIZE);
    uint32_t skip = mpy__operand_fields(as, rule, 2 * WIDE_SIZE - PC_AHEAD);
    uint32_t jump = J | mpy__distance_fields(as, TO_18_BITS, distance - WIDE_SIZE, target);
    mpy__assembly_put(as, (it->bits ^ opposite) | skip, WIDE_SIZE);
    mpy__assembly_put(as, jump, WIDE_SIZE);
}

/* Calls and literals. Their distances count from the start of a word. */

static uint32_t call_fields(mpy__assembly *as, const mpy__node *callee)
{
    uint32_t next_word = (uint32_t)mpy__round_up(as->code.count + 1, WORD_SIZE);
    int32_t distance = (int32_t)(mpy__assembly_label(as, callee)->offset - next_word);
    return mpy__distance_fields(as, TO_CALLEE, distance, callee);
}

static uint32_t load_fields(mpy__assembly *as, uint32_t offset, const mpy__node *node)
{
    uint32_t origin = (uint32_t)mpy__round_up(as->code.count, WORD_SIZE);
    return mpy__distance_fields(as, TO_LITERAL, (int32_t)(offset - origin), node);
}

/* Stores `value` in the next word of the pool, and returns the offset of that. */
static uint32_t add_literal(mpy__assembly *as, uint32_t value)
{
    uint32_t offset = WORD_SIZE * ++as->literals_taken;
    for (unsigned i = 0; i < WORD_SIZE; i++)
        as->code.items[offset + i] = (uint8_t)(value >> 8 * i);
    return offset;
}

/* The pool comes first, behind a jump, and has a word for each movi. */
static void reserve_pool(mpy__assembly *as)
{
    int32_t size = 0;
    for (uint32_t i = 0; i < as->statements.count; i++) {
        const mpy__statement *statement = &as->statements.items[i];
        size += mpy__statement_is(statement, "movi") ? WORD_SIZE : 0;
        if (size > rules[TO_18_BITS].most)
            mpy__syntax_error(as->compiler, statement->where, "too many 'movi' in one function");
    }
    as->literals_taken = 0;
    if (size == 0)
        return;
    mpy__assembly_put(as, J | mpy__operand_fields(as, TO_18_BITS, size), WORD_SIZE);
    mpy__bytes_extend(as->compiler, &as->code, (size_t)size);
}

/* Instructions */

static uint32_t special_fields(mpy__assembly *as, const mpy__decoded *it)
{
    switch (it->form->special) {
    case ADDI_N: /* A field of 0 means -1. */
        return mpy__operand_fields(as, T, MPY__MAX(it->values[2], 0));
    case MOVI:
        return load_fields(as, add_literal(as, (uint32_t)it->values[1]), it->nodes[1]);
    case L32R:
        return load_fields(as, mpy__assembly_label(as, it->nodes[1])->offset, it->nodes[1]);
    case CALL0:
        return call_fields(as, it->nodes[0]);
    default:
        return 0;
    }
}

static void assemble(mpy__assembly *as)
{
    mpy__decoded it = mpy__decode_statement(as);
    if (it.form->special == TEST_ONE || it.form->special == TEST_TWO)
        branch(as, &it);
    else
        mpy__assembly_put(as, it.bits | special_fields(as, &it), it.form->size);
}

/* Functions */

static bool has_windows(const mpy__assembly *as)
{
    return as->compiler->options->arch == MPY_ARCH_XTENSAWIN;
}

static void prologue(mpy__assembly *as)
{
    reserve_pool(as);
    mpy__bytes_append(as->compiler, &as->code,
                      has_windows(as) ? MPY__TEXT("\x36\x61\x00" /* entry a1, 48 */
                                                  "\x09\x01")    /* save a0 */
                                      : MPY__TEXT("\x12\xC1\xE0" /* addi a1, a1, -32 */
                                                  "\x09\x01"     /* save a0, and a12 to a15 */
                                                  "\xC9\x11\xD9\x21\xE9\x31\xF9\x41"));
}

static void epilogue(mpy__assembly *as)
{
    mpy__bytes_append(as->compiler, &as->code,
                      has_windows(as) ? MPY__TEXT("\x08\x01"  /* restore a0 */
                                                  "\x1D\xF0") /* retw.n */
                                      : MPY__TEXT("\xF8\x41\xE8\x31\xD8\x21\xC8\x11"
                                                  "\x08\x01"     /* restore a15 to a12, and a0 */
                                                  "\x12\xC1\x20" /* addi a1, a1, 32 */
                                                  "\x0D\xF0"));  /* ret.n */
}

const mpy__instruction_set mpy__xtensa_set = {
    .name = "Xtensa",
    .forms = forms,
    .rules = rules,
    .names = names,
    .form_count = MPY__COUNT(forms),
    .name_count = MPY__COUNT(names),
    .first_parameter = 2,
    .pc_ahead = PC_AHEAD,
    .parameters = "a2 to a5",
    .prologue = prologue,
    .epilogue = epilogue,
    .assemble = assemble,
};
