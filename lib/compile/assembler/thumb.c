/* Inline assembler for ARM's Thumb, Thumb-2 and single-precision floating point. */
#include "compile/assembler/assembly.h"

enum { SP = 13, LR = 14, PC = 15 };

/* Sets of registers. ARM leaves most 4-byte instructions undefined for sp and pc. */
enum { HIGH = 0xFF00, SP_OR_PC = 1 << SP | 1 << PC, SP_AND_ABOVE = 0xE000 };

/* clang-format off */

static const mpy__operand_name names[] = {
    { "r", MPY__OPERAND_REGISTER, 0, 0, 16 },
    { "sl", MPY__OPERAND_REGISTER, .number = 10 },
    { "fp", MPY__OPERAND_REGISTER, .number = 11 },
    { "sp", MPY__OPERAND_REGISTER, .number = SP },
    { "lr", MPY__OPERAND_REGISTER, .number = LR },
    { "pc", MPY__OPERAND_REGISTER, .number = PC },
    { "s", MPY__OPERAND_FPU_REGISTER, 0, 0, 32 },
    { "IPSR", MPY__OPERAND_SPECIAL_REGISTER, .number = 5 },
    { "BASEPRI", MPY__OPERAND_SPECIAL_REGISTER, .number = 17 },
    { "FPSCR", MPY__OPERAND_FPU_STATUS, .number = 0 },
    { "APSR_nzcv", MPY__OPERAND_CONDITION_FLAGS, .number = PC },
    { "i", MPY__OPERAND_INTERRUPT_FLAG, .number = 0 },
    { "eq", MPY__OPERAND_CONDITION, .number = 0 },  { "ne", MPY__OPERAND_CONDITION, .number = 1 },
    { "cs", MPY__OPERAND_CONDITION, .number = 2 },  { "cc", MPY__OPERAND_CONDITION, .number = 3 },
    { "mi", MPY__OPERAND_CONDITION, .number = 4 },  { "pl", MPY__OPERAND_CONDITION, .number = 5 },
    { "vs", MPY__OPERAND_CONDITION, .number = 6 },  { "vc", MPY__OPERAND_CONDITION, .number = 7 },
    { "hi", MPY__OPERAND_CONDITION, .number = 8 },  { "ls", MPY__OPERAND_CONDITION, .number = 9 },
    { "ge", MPY__OPERAND_CONDITION, .number = 10 }, { "lt", MPY__OPERAND_CONDITION, .number = 11 },
    { "gt", MPY__OPERAND_CONDITION, .number = 12 }, { "le", MPY__OPERAND_CONDITION, .number = 13 },
};

/* A register's rule is named for its set (Low, Any, Ordinary) and the bit where its field starts. */
enum {
    LOW_0 = 1, LOW_3, LOW_6, LOW_8, ANY_3, ANY_SPLIT,
    ORDINARY_0, ORDINARY_8, ORDINARY_12, ORDINARY_16, ORDINARY_TWICE, BELOW_SP_8,
    SD, SN, SM, SPECIAL, FPSCR, APSR, INTERRUPTS, CONDITION, LIST,
    IMM3, IMM8, IMM16, WORD, SHIFT_LEFT, SHIFT_RIGHT,
    LOW_BASE_3, LOW_BASE_16, BASE_16, BYTE_OFFSET, HALF_OFFSET, WORD_OFFSET, EXCLUSIVE_OFFSET, FPU_OFFSET,
    TO_9_BITS, TO_12_BITS, TO_21_BITS, TO_23_BITS,
};

static const mpy__operand_rule rules[] = {
    [LOW_0] = MPY__NAME_RULE(REGISTER, HIGH, MPY__BITS(2, 0, 0)),
    [LOW_3] = MPY__NAME_RULE(REGISTER, HIGH, MPY__BITS(2, 0, 3)),
    [LOW_6] = MPY__NAME_RULE(REGISTER, HIGH, MPY__BITS(2, 0, 6)),
    [LOW_8] = MPY__NAME_RULE(REGISTER, HIGH, MPY__BITS(2, 0, 8)),
    [ANY_3] = MPY__NAME_RULE(REGISTER, 0, MPY__BITS(3, 0, 3)),
    [ANY_SPLIT] = MPY__NAME_RULE(REGISTER, 0, MPY__BIT(3, 7), MPY__BITS(2, 0, 0)),
    [ORDINARY_0] = MPY__NAME_RULE(REGISTER, SP_OR_PC, MPY__BITS(3, 0, 0)),
    [ORDINARY_8] = MPY__NAME_RULE(REGISTER, SP_OR_PC, MPY__BITS(3, 0, 8)),
    [ORDINARY_12] = MPY__NAME_RULE(REGISTER, SP_OR_PC, MPY__BITS(3, 0, 12)),
    [ORDINARY_16] = MPY__NAME_RULE(REGISTER, SP_OR_PC, MPY__BITS(3, 0, 16)),
    [ORDINARY_TWICE] = MPY__NAME_RULE(REGISTER, SP_OR_PC, MPY__BITS(3, 0, 16), MPY__BITS(3, 0, 0)),
    [BELOW_SP_8] = MPY__NAME_RULE(REGISTER, SP_AND_ABOVE, MPY__BITS(3, 0, 8)),
    [SD] = MPY__NAME_RULE(FPU_REGISTER, 0, MPY__BIT(0, 22), MPY__BITS(4, 1, 12)),
    [SN] = MPY__NAME_RULE(FPU_REGISTER, 0, MPY__BIT(0, 7), MPY__BITS(4, 1, 16)),
    [SM] = MPY__NAME_RULE(FPU_REGISTER, 0, MPY__BIT(0, 5), MPY__BITS(4, 1, 0)),
    [SPECIAL] = MPY__NAME_RULE(SPECIAL_REGISTER, 0, MPY__BITS(7, 0, 0)),
    [FPSCR] = MPY__NAME_RULE(FPU_STATUS, 0, 0),
    [APSR] = MPY__NAME_RULE(CONDITION_FLAGS, 0, MPY__BITS(3, 0, 12)),
    [INTERRUPTS] = MPY__NAME_RULE(INTERRUPT_FLAG, 0, 0),
    [CONDITION] = MPY__NAME_RULE(CONDITION, 0, MPY__BITS(3, 0, 4)),
    [LIST] = MPY__NAME_RULE(REGISTER_LIST, 0, MPY__BITS(7, 0, 0)),
    [IMM3] = MPY__INTEGER_RULE(0, 7, 1, MPY__BITS(2, 0, 6)),
    [IMM8] = MPY__INTEGER_RULE(0, 255, 1, MPY__BITS(7, 0, 0)),
    [IMM16] = MPY__INTEGER_RULE(0, 65535, 1, MPY__BIT(11, 26), MPY__BITS(15, 12, 16),
                                MPY__BITS(10, 8, 12), MPY__BITS(7, 0, 0)),
    [WORD] = MPY__INTEGER_RULE(INT32_MIN, INT32_MAX, 1, 0),
    [SHIFT_LEFT] = MPY__INTEGER_RULE(0, 31, 1, MPY__BITS(4, 0, 6)),
    [SHIFT_RIGHT] = MPY__INTEGER_RULE(1, 31, 1, MPY__BITS(4, 0, 6)), /* A field of 0 means 32. */
    [LOW_BASE_3] = MPY__BASE_RULE(HIGH, MPY__BITS(2, 0, 3)),
    [LOW_BASE_16] = MPY__BASE_RULE(HIGH, MPY__BITS(2, 0, 16)),
    [BASE_16] = MPY__BASE_RULE(1 << PC, MPY__BITS(3, 0, 16)),
    [BYTE_OFFSET] = MPY__OFFSET_RULE(0, 31, 1, MPY__BITS(4, 0, 6)),
    [HALF_OFFSET] = MPY__OFFSET_RULE(0, 62, 2, MPY__BITS(5, 1, 6)),
    [WORD_OFFSET] = MPY__OFFSET_RULE(0, 124, 4, MPY__BITS(6, 2, 6)),
    [EXCLUSIVE_OFFSET] = MPY__OFFSET_RULE(0, 252, 4, MPY__BITS(7, 2, 0)),
    [FPU_OFFSET] = MPY__OFFSET_RULE(0, 1020, 4, MPY__BITS(9, 2, 0)),
    [TO_9_BITS] = MPY__LABEL_RULE(-256, 254, 2, MPY__BITS(8, 1, 0)),
    [TO_12_BITS] = MPY__LABEL_RULE(-2048, 2046, 2, MPY__BITS(11, 1, 0)),
    [TO_21_BITS] = MPY__LABEL_RULE(-1048576, 1048574, 2, MPY__BIT(20, 26), MPY__BITS(17, 12, 16),
                                   MPY__BIT(18, 13), MPY__BIT(19, 11), MPY__BITS(11, 1, 0)),
    [TO_23_BITS] = MPY__LABEL_RULE(-4194304, 4194302, 2, MPY__BITS(22, 12, 16), MPY__BITS(11, 1, 0)),
};

enum { PUSH = 1, POP, MOVWT, STREX };

#define NARROW(mnemonic, base, ...) { mnemonic, 2, base, .rules = { __VA_ARGS__ } }
#define WIDE(mnemonic, base, ...) { mnemonic, 4, base, { __VA_ARGS__ }, .extension = MPY__EXTENSION_THUMB2 }
#define FPU(mnemonic, base, ...) { mnemonic, 4, base, { __VA_ARGS__ }, .extension = MPY__EXTENSION_FPU }

enum { MOVT_BIT = 1 << 23 };

static const mpy__form forms[] = {
    NARROW("nop", 0xBF00, 0),
    NARROW("wfi", 0xBF30, 0),
    /* MicroPython's manual says that their operand is not used, so programs also write a number. */
    NARROW("cpsid", 0xB672, INTERRUPTS),
    NARROW("cpsid", 0xB672, WORD),
    NARROW("cpsie", 0xB662, INTERRUPTS),
    NARROW("cpsie", 0xB662, WORD),
    NARROW("mov", 0x4600, ANY_SPLIT, ANY_3),
    NARROW("mov", 0x2000, LOW_8, IMM8),
    NARROW("cmp", 0x4280, LOW_0, LOW_3),
    NARROW("cmp", 0x2800, LOW_8, IMM8),
    NARROW("add", 0x3000, LOW_8, IMM8),
    NARROW("add", 0x1800, LOW_0, LOW_3, LOW_6),
    NARROW("add", 0x1C00, LOW_0, LOW_3, IMM3),
    NARROW("sub", 0x3800, LOW_8, IMM8),
    NARROW("sub", 0x1A00, LOW_0, LOW_3, LOW_6),
    NARROW("sub", 0x1E00, LOW_0, LOW_3, IMM3),
    NARROW("and_", 0x4000, LOW_0, LOW_3),
    NARROW("eor", 0x4040, LOW_0, LOW_3),
    NARROW("lsl", 0x4080, LOW_0, LOW_3),
    NARROW("lsr", 0x40C0, LOW_0, LOW_3),
    NARROW("asr", 0x4100, LOW_0, LOW_3),
    NARROW("adc", 0x4140, LOW_0, LOW_3),
    NARROW("sbc", 0x4180, LOW_0, LOW_3),
    NARROW("ror", 0x41C0, LOW_0, LOW_3),
    NARROW("tst", 0x4200, LOW_0, LOW_3),
    NARROW("neg", 0x4240, LOW_0, LOW_3),
    NARROW("cmn", 0x42C0, LOW_0, LOW_3),
    NARROW("orr", 0x4300, LOW_0, LOW_3),
    NARROW("mul", 0x4340, LOW_0, LOW_3),
    NARROW("bic", 0x4380, LOW_0, LOW_3),
    NARROW("mvn", 0x43C0, LOW_0, LOW_3),
    NARROW("lsl", 0x0000, LOW_0, LOW_3, SHIFT_LEFT),
    NARROW("lsr", 0x0800, LOW_0, LOW_3, SHIFT_RIGHT),
    NARROW("asr", 0x1000, LOW_0, LOW_3, SHIFT_RIGHT),
    NARROW("str", 0x6000, LOW_0, LOW_BASE_3, WORD_OFFSET),
    NARROW("ldr", 0x6800, LOW_0, LOW_BASE_3, WORD_OFFSET),
    NARROW("strh", 0x8000, LOW_0, LOW_BASE_3, HALF_OFFSET),
    NARROW("ldrh", 0x8800, LOW_0, LOW_BASE_3, HALF_OFFSET),
    NARROW("strb", 0x7000, LOW_0, LOW_BASE_3, BYTE_OFFSET),
    NARROW("ldrb", 0x7800, LOW_0, LOW_BASE_3, BYTE_OFFSET),
    { "push", 2, 0xB400, { LIST }, .special = PUSH },
    { "pop", 2, 0xBC00, { LIST }, .special = POP },
    NARROW("bx", 0x4700, ANY_3),
    NARROW("b", 0xE000, TO_12_BITS),
    { "bl", 4, 0xF000F800, .rules = { TO_23_BITS } },

    WIDE("movw", 0xF2400000, ORDINARY_8, IMM16),
    WIDE("movt", 0xF2400000 | MOVT_BIT, ORDINARY_8, IMM16),
    { "movwt", 4, 0xF2400000, { ORDINARY_8, WORD }, MPY__EXTENSION_THUMB2, MOVWT },
    WIDE("clz", 0xFAB0F080, ORDINARY_8, ORDINARY_TWICE),
    WIDE("rbit", 0xFA90F0A0, ORDINARY_8, ORDINARY_TWICE),
    WIDE("sdiv", 0xFB90F0F0, ORDINARY_8, ORDINARY_16, ORDINARY_0),
    WIDE("udiv", 0xFBB0F0F0, ORDINARY_8, ORDINARY_16, ORDINARY_0),
    WIDE("ldrex", 0xE8500F00, ORDINARY_12, BASE_16, EXCLUSIVE_OFFSET),
    { "strex", 4, 0xE8400000, { ORDINARY_8, ORDINARY_12, BASE_16, EXCLUSIVE_OFFSET },
      MPY__EXTENSION_THUMB2, STREX },
    WIDE("mrs", 0xF3EF8000, BELOW_SP_8, SPECIAL),

    FPU("vadd", 0xEE300A00, SD, SN, SM),
    FPU("vsub", 0xEE300A40, SD, SN, SM),
    FPU("vmul", 0xEE200A00, SD, SN, SM),
    FPU("vdiv", 0xEE800A00, SD, SN, SM),
    FPU("vcmp", 0xEEB40AC0, SD, SM),
    FPU("vsqrt", 0xEEB10AC0, SD, SM),
    FPU("vneg", 0xEEB10A40, SD, SM),
    FPU("vcvt_f32_s32", 0xEEB80AC0, SD, SM),
    FPU("vcvt_s32_f32", 0xEEBD0AC0, SD, SM),
    FPU("vldr", 0xED900A00, SD, LOW_BASE_16, FPU_OFFSET),
    FPU("vstr", 0xED800A00, SD, LOW_BASE_16, FPU_OFFSET),
    FPU("vmov", 0xEE100A10, ORDINARY_12, SN),
    FPU("vmov", 0xEE000A10, SN, ORDINARY_12),
    FPU("vmrs", 0xEEF10A10, ORDINARY_12, FPSCR),
    FPU("vmrs", 0xEEF10A10, APSR, FPSCR),
};

/* The mnemonics of these carry a part of the encoding. */
static const mpy__form narrow_branch = NARROW("", 0xD000, TO_9_BITS);
static const mpy__form wide_branch = WIDE("", 0xF0008000, TO_21_BITS);
static const mpy__form if_then = { "", 2, 0xBF00, { CONDITION }, .extension = MPY__EXTENSION_THUMB2 };

/* clang-format on */

/* A 4-byte instruction is two halfwords, the high one first. */
static void put(mpy__assembly *as, uint32_t bits, unsigned size)
{
    mpy__assembly_put(as, size == 4 ? bits << 16 | bits >> 16 : bits, size);
}

/* Operands */

static mpy__address read_address(mpy__assembly *as, const mpy__node *node)
{
    if (node->kind != MPY__NODE_LIST || node->list.count != 2)
        mpy__operand_error(as, node, "expects an address of the form [a, b]");
    return (mpy__address){ .base = node->list.first, .offset = node->list.first->next };
}

static int32_t read_register_list(mpy__assembly *as, const mpy__node *node)
{
    if (node->kind != MPY__NODE_SET)
        mpy__operand_error(as, node, "expects {r0, r1, ...}");
    int32_t list = 0;
    MPY__EACH (item, node->list.first)
        list |= 1 << mpy__read_register(as, item);
    return list;
}

/* Instructions */

static void check_wide_list(mpy__assembly *as, const mpy__node *node, uint32_t list, bool is_push)
{
    const char *lack = mpy__missing_option(as->compiler->options, MPY__EXTENSION_THUMB2);
    if (list & 1 << SP)
        mpy__operand_error(as, node, "cannot use sp");
    if (list & 1 << PC && (is_push || list & 1 << LR))
        mpy__operand_error(as, node, "cannot use %s", is_push ? "pc" : "both lr and pc");
    if (lack)
        mpy__operand_error(as, node, "needs %s for these registers", lack);
}

static void push_or_pop(mpy__assembly *as, const mpy__decoded *it)
{
    bool is_push = it->form->special == PUSH;
    uint32_t list = (uint32_t)it->values[0], high = list & HIGH;
    if (high == 0 || high == 1U << (is_push ? LR : PC))
        return put(as, it->bits | (high ? 0x100 : 0), 2);
    check_wide_list(as, it->nodes[0], list, is_push);
    /* The wide form is undefined for one register. ARM prescribes a store or load in its place. */
    if (__builtin_popcount(list) == 1)
        put(as, (is_push ? 0xF84D0D04 : 0xF85D0B04) | (uint32_t)__builtin_ctz(list) << 12, 4);
    else
        put(as, (is_push ? 0xE92D0000 : 0xE8BD0000) | list, 4);
}

/* bCC, bCC_n and bCC_w. Returns false for any other mnemonic. */
static bool conditional_branch(mpy__assembly *as, mpy__text mnemonic)
{
    if (mnemonic.size < 3 || mnemonic.bytes[0] != 'b')
        return false;
    mpy__text name = { mnemonic.bytes + 1, 2 }, suffix = { mnemonic.bytes + 3, mnemonic.size - 3 };
    int condition = mpy__number_of_name(as, MPY__OPERAND_CONDITION, name);
    bool is_wide = mpy__text_equal(suffix, MPY__TEXT("_w"));
    if (condition < 0 || !(is_wide || suffix.size == 0 || mpy__text_equal(suffix, MPY__TEXT("_n"))))
        return false;
    mpy__decoded it = mpy__decode_form(as, is_wide ? &wide_branch : &narrow_branch);
    put(as, it.bits | (uint32_t)condition << (is_wide ? 22 : 8), it.form->size);
    return true;
}

/* `it` and up to three letters, each t or e. Returns false for any other mnemonic. */
static bool if_then_block(mpy__assembly *as, mpy__text mnemonic)
{
    if (mnemonic.size < 2 || mnemonic.size > 5 || memcmp(mnemonic.bytes, "it", 2) != 0)
        return false;
    uint32_t end_mark = 8, letters = 0, elses = 0;
    for (size_t i = 2; i < mnemonic.size; i++, end_mark >>= 1) {
        if (mnemonic.bytes[i] != 't' && mnemonic.bytes[i] != 'e')
            return false;
        letters |= end_mark;
        elses |= mnemonic.bytes[i] == 'e' ? end_mark : 0;
    }
    /* Each letter's bit is the lowest of the condition under which its instruction runs. */
    mpy__decoded it = mpy__decode_form(as, &if_then);
    put(as, it.bits | ((it.values[0] & 1 ? letters : 0) ^ elses) | end_mark, 2);
    return true;
}

static void assemble(mpy__assembly *as)
{
    if (conditional_branch(as, as->current->mnemonic) || if_then_block(as, as->current->mnemonic))
        return;
    mpy__decoded it = mpy__decode_statement(as);
    switch (it.form->special) {
    case PUSH:
    case POP:
        return push_or_pop(as, &it);
    case MOVWT:
        put(as, it.bits | mpy__operand_fields(as, IMM16, it.values[1]), 4);
        return put(as, it.bits | MOVT_BIT | mpy__operand_fields(as, IMM16, it.values[1] >> 16), 4);
    case STREX:
        if (it.values[0] == it.values[1] || it.values[0] == it.values[2])
            mpy__operand_error(as, it.nodes[0], "needs a register of its own for the result");
        MPY__FALLTHROUGH;
    default:
        put(as, it.bits, it.form->size);
    }
}

/* Functions */

/* An armv6 runtime calls in the ARM state. This calls what follows it in the Thumb state. */
static void switch_to_thumb(mpy__assembly *as)
{
    static const uint32_t instructions[] = {
        0xE92D4010, /* push {r4, lr} */
        0xE28FE009, /* add lr, pc, #9 */
        0xE12FFF3E, /* blx lr */
        0xE8BD4010, /* pop {r4, lr} */
        0xE12FFF1E, /* bx lr */
    };
    for (size_t i = 0; i < MPY__COUNT(instructions); i++)
        mpy__assembly_put(as, instructions[i], 4);
}

static void prologue(mpy__assembly *as)
{
    if (as->compiler->options->arch == MPY_ARCH_ARMV6)
        switch_to_thumb(as);
    put(as, 0xB5F2, 2); /* push {r1, r4-r7, lr} */
}

static void epilogue(mpy__assembly *as)
{
    put(as, 0xBDF2, 2); /* pop {r1, r4-r7, pc} */
}

const mpy__instruction_set mpy__thumb_set = {
    .name = "Thumb",
    .forms = forms,
    .rules = rules,
    .names = names,
    .form_count = MPY__COUNT(forms),
    .name_count = MPY__COUNT(names),
    .first_parameter = 0,
    .pc_ahead = 4,
    .parameters = "r0 to r3",
    .prologue = prologue,
    .epilogue = epilogue,
    .assemble = assemble,
    .read_address = read_address,
    .read_register_list = read_register_list,
};
