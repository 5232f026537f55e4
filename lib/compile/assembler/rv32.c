/* Inline assembler for RISC-V: RV32IMC with Zicsr, and the extensions Zba and Zcmp. */
#include "compile/assembler/assembly.h"
#include "format/operator.h"

enum { ZERO = 0, RA = 1, SP = 2, S0 = 8, S1 = 9, A0 = 10, S2 = 18, S11 = 27 };

/* Sets of registers: x8 to x15, which most compressed instructions are limited to, and s0 to s7. */
#define COMMON 0xFF00U
#define SAVED (3U << S0 | 0x3FU << S2)

/* clang-format off */

static const mpy__operand_name names[] = {
    { "x", MPY__OPERAND_REGISTER, 0, 0, 32 },
    { "zero", MPY__OPERAND_REGISTER, .number = ZERO },
    { "ra", MPY__OPERAND_REGISTER, .number = RA },
    { "sp", MPY__OPERAND_REGISTER, .number = SP },
    { "gp", MPY__OPERAND_REGISTER, .number = 3 },
    { "tp", MPY__OPERAND_REGISTER, .number = 4 },
    { "t", MPY__OPERAND_REGISTER, 5, 0, 3 },
    { "s", MPY__OPERAND_REGISTER, S0, 0, 2 },
    { "a", MPY__OPERAND_REGISTER, A0, 0, 8 },
    { "s", MPY__OPERAND_REGISTER, S2, 2, 10 },
    { "t", MPY__OPERAND_REGISTER, 28, 3, 4 },
};

/* C_ is for compressed instructions. A number is the bit where the field of a register starts. */
enum {
    RD = 1, RS1, RS2, BASE,
    IMM12, SHIFT, UPPER, CSR, CSR_BITS, LOAD_OFFSET, STORE_OFFSET, WORD,
    TO_13_BITS, TO_21_BITS, ANYWHERE,
    NOT_ZERO_7, NOT_ZERO_2, NOT_ZERO_OR_SP_7, ANY_2, COMMON_7, COMMON_2, SAVED_7, SAVED_2, C_BASE, LIST,
    C_IMM6, C_ADDEND, C_POSITIVE, C_SP_ADDEND, C_OFFSET, C_SP_LOAD, C_SP_STORE, C_PUSHED, C_POPPED,
    C_TO_9_BITS, C_TO_12_BITS,
};

static const mpy__operand_rule rules[] = {
    [RD] = MPY__NAME_RULE(REGISTER, 0, MPY__BITS(4, 0, 7)),
    [RS1] = MPY__NAME_RULE(REGISTER, 0, MPY__BITS(4, 0, 15)),
    [RS2] = MPY__NAME_RULE(REGISTER, 0, MPY__BITS(4, 0, 20)),
    [BASE] = MPY__BASE_RULE(0, MPY__BITS(4, 0, 15)),
    [IMM12] = MPY__INTEGER_RULE(-2048, 2047, 1, MPY__BITS(11, 0, 20)),
    [SHIFT] = MPY__INTEGER_RULE(0, 31, 1, MPY__BITS(4, 0, 20)),
    [UPPER] = MPY__NUMBER_RULE(INTEGER, MPY__RULE_EXACT, -0x80000, 0xFFFFF, 1, MPY__BITS(19, 0, 12)),
    [CSR] = MPY__INTEGER_RULE(0, 4095, 1, MPY__BITS(11, 0, 20)),
    [CSR_BITS] = MPY__INTEGER_RULE(0, 31, 1, MPY__BITS(4, 0, 15)),
    [LOAD_OFFSET] = MPY__OFFSET_RULE(-2048, 2047, 1, MPY__BITS(11, 0, 20)),
    [STORE_OFFSET] = MPY__OFFSET_RULE(-2048, 2047, 1, MPY__BITS(11, 5, 25), MPY__BITS(4, 0, 7)),
    [WORD] = MPY__INTEGER_RULE(INT32_MIN, INT32_MAX, 1, 0),
    [TO_13_BITS] = MPY__LABEL_RULE(-4096, 4094, 2, MPY__BIT(12, 31), MPY__BITS(10, 5, 25),
                                   MPY__BITS(4, 1, 8), MPY__BIT(11, 7)),
    [TO_21_BITS] = MPY__LABEL_RULE(-1048576, 1048574, 2, MPY__BIT(20, 31), MPY__BITS(10, 1, 21),
                                   MPY__BIT(11, 20), MPY__BITS(19, 12, 12)),
    [ANYWHERE] = MPY__LABEL_RULE(INT32_MIN, INT32_MAX, 1, 0),

    [NOT_ZERO_7] = MPY__NAME_RULE(REGISTER, 1 << ZERO, MPY__BITS(4, 0, 7)),
    [NOT_ZERO_2] = MPY__NAME_RULE(REGISTER, 1 << ZERO, MPY__BITS(4, 0, 2)),
    [NOT_ZERO_OR_SP_7] = MPY__NAME_RULE(REGISTER, 1 << ZERO | 1 << SP, MPY__BITS(4, 0, 7)),
    [ANY_2] = MPY__NAME_RULE(REGISTER, 0, MPY__BITS(4, 0, 2)),
    [COMMON_7] = MPY__NAME_RULE(REGISTER, ~COMMON, MPY__BITS(2, 0, 7)),
    [COMMON_2] = MPY__NAME_RULE(REGISTER, ~COMMON, MPY__BITS(2, 0, 2)),
    [SAVED_7] = MPY__NAME_RULE(REGISTER, ~SAVED, MPY__BITS(2, 0, 7)),
    [SAVED_2] = MPY__NAME_RULE(REGISTER, ~SAVED, MPY__BITS(2, 0, 2)),
    [C_BASE] = MPY__BASE_RULE(~COMMON, MPY__BITS(2, 0, 7)),
    [LIST] = MPY__NAME_RULE(REGISTER_LIST, 0, MPY__BITS(3, 0, 4)),
    [C_IMM6] = MPY__INTEGER_RULE(-32, 31, 1, MPY__BIT(5, 12), MPY__BITS(4, 0, 2)),
    [C_ADDEND] = MPY__NUMBER_RULE(INTEGER, MPY__RULE_NOT_ZERO, -32, 31, 1,
                                  MPY__BIT(5, 12), MPY__BITS(4, 0, 2)),
    [C_POSITIVE] = MPY__INTEGER_RULE(1, 31, 1, MPY__BITS(4, 0, 2)),
    [C_SP_ADDEND] = MPY__INTEGER_RULE(4, 1020, 4, MPY__BITS(5, 4, 11), MPY__BITS(9, 6, 7),
                                      MPY__BIT(2, 6), MPY__BIT(3, 5)),
    [C_OFFSET] = MPY__OFFSET_RULE(0, 124, 4, MPY__BITS(5, 3, 10), MPY__BIT(2, 6), MPY__BIT(6, 5)),
    [C_SP_LOAD] = MPY__INTEGER_RULE(0, 252, 4, MPY__BIT(5, 12), MPY__BITS(4, 2, 4), MPY__BITS(7, 6, 2)),
    [C_SP_STORE] = MPY__INTEGER_RULE(0, 252, 4, MPY__BITS(5, 2, 9), MPY__BITS(7, 6, 7)),
    [C_PUSHED] = MPY__NUMBER_RULE(INTEGER, MPY__RULE_EXACT | MPY__RULE_NEGATED, -48, 0, 16,
                                  MPY__BITS(5, 4, 2)),
    [C_POPPED] = MPY__INTEGER_RULE(0, 48, 16, MPY__BITS(5, 4, 2)),
    [C_TO_9_BITS] = MPY__LABEL_RULE(-256, 254, 2, MPY__BIT(8, 12), MPY__BITS(4, 3, 10),
                                    MPY__BITS(7, 6, 5), MPY__BITS(2, 1, 3), MPY__BIT(5, 2)),
    [C_TO_12_BITS] = MPY__LABEL_RULE(-2048, 2046, 2, MPY__BIT(11, 12), MPY__BIT(4, 11),
                                     MPY__BITS(9, 8, 9), MPY__BIT(10, 8), MPY__BIT(6, 7),
                                     MPY__BIT(7, 6), MPY__BITS(3, 1, 3), MPY__BIT(5, 2)),
};

enum { LA = 1, LI, MV, TWO_REGISTERS };

#define FULL(mnemonic, base, ...) { mnemonic, 4, base, .rules = { __VA_ARGS__ } }
#define SHORT(mnemonic, base, ...) { mnemonic, 2, base, .rules = { __VA_ARGS__ } }
#define ZBA(mnemonic, base) { mnemonic, 4, base, { RD, RS1, RS2 }, .extension = MPY__EXTENSION_ZBA }
#define ZCMP(mnemonic, base, ...) { mnemonic, 2, base, { __VA_ARGS__ }, .extension = MPY__EXTENSION_ZCMP }

/* What the pseudo-instructions are made of. */
enum { ADDI = 0x13, LUI = 0x37, AUIPC = 0x17, C_ADDI = 0x0001, C_LI = 0x4001, C_LUI = 0x6001, C_JR = 0x8002 };

static const mpy__form forms[] = {
    FULL("ecall", 0x00000073, 0),
    FULL("ebreak", 0x00100073, 0),
    FULL("add", 0x00000033, RD, RS1, RS2),
    FULL("sub", 0x40000033, RD, RS1, RS2),
    FULL("sll", 0x00001033, RD, RS1, RS2),
    FULL("slt", 0x00002033, RD, RS1, RS2),
    FULL("sltu", 0x00003033, RD, RS1, RS2),
    FULL("xor", 0x00004033, RD, RS1, RS2),
    FULL("srl", 0x00005033, RD, RS1, RS2),
    FULL("sra", 0x40005033, RD, RS1, RS2),
    FULL("or_", 0x00006033, RD, RS1, RS2),
    FULL("and_", 0x00007033, RD, RS1, RS2),
    FULL("mul", 0x02000033, RD, RS1, RS2),
    FULL("mulh", 0x02001033, RD, RS1, RS2),
    FULL("mulhsu", 0x02002033, RD, RS1, RS2),
    FULL("mulhu", 0x02003033, RD, RS1, RS2),
    FULL("div", 0x02004033, RD, RS1, RS2),
    FULL("divu", 0x02005033, RD, RS1, RS2),
    FULL("rem", 0x02006033, RD, RS1, RS2),
    FULL("remu", 0x02007033, RD, RS1, RS2),
    FULL("addi", ADDI, RD, RS1, IMM12),
    FULL("slti", 0x00002013, RD, RS1, IMM12),
    FULL("sltiu", 0x00003013, RD, RS1, IMM12),
    FULL("xori", 0x00004013, RD, RS1, IMM12),
    FULL("ori", 0x00006013, RD, RS1, IMM12),
    FULL("andi", 0x00007013, RD, RS1, IMM12),
    FULL("slli", 0x00001013, RD, RS1, SHIFT),
    FULL("srli", 0x00005013, RD, RS1, SHIFT),
    FULL("srai", 0x40005013, RD, RS1, SHIFT),
    FULL("lui", LUI, RD, UPPER),
    FULL("auipc", AUIPC, RD, UPPER),
    FULL("lb", 0x00000003, RD, BASE, LOAD_OFFSET),
    FULL("lh", 0x00001003, RD, BASE, LOAD_OFFSET),
    FULL("lw", 0x00002003, RD, BASE, LOAD_OFFSET),
    FULL("lbu", 0x00004003, RD, BASE, LOAD_OFFSET),
    FULL("lhu", 0x00005003, RD, BASE, LOAD_OFFSET),
    FULL("sb", 0x00000023, RS2, BASE, STORE_OFFSET),
    FULL("sh", 0x00001023, RS2, BASE, STORE_OFFSET),
    FULL("sw", 0x00002023, RS2, BASE, STORE_OFFSET),
    FULL("csrrw", 0x00001073, RD, RS1, CSR),
    FULL("csrrs", 0x00002073, RD, RS1, CSR),
    FULL("csrrc", 0x00003073, RD, RS1, CSR),
    FULL("csrrwi", 0x00005073, RD, CSR, CSR_BITS),
    FULL("csrrsi", 0x00006073, RD, CSR, CSR_BITS),
    FULL("csrrci", 0x00007073, RD, CSR, CSR_BITS),
    FULL("beq", 0x00000063, RS1, RS2, TO_13_BITS),
    FULL("bne", 0x00001063, RS1, RS2, TO_13_BITS),
    FULL("blt", 0x00004063, RS1, RS2, TO_13_BITS),
    FULL("bge", 0x00005063, RS1, RS2, TO_13_BITS),
    FULL("bltu", 0x00006063, RS1, RS2, TO_13_BITS),
    FULL("bgeu", 0x00007063, RS1, RS2, TO_13_BITS),
    FULL("jal", 0x0000006F, RD, TO_21_BITS),
    FULL("jalr", 0x00000067, RD, RS1, IMM12),

    { "la", 4, 0, { RD, ANYWHERE }, .special = LA },
    { "li", 4, 0, { NOT_ZERO_7, WORD }, .special = LI },
    { "mv", 2, 0x8002, { NOT_ZERO_7, ANY_2 }, .special = MV },

    SHORT("c_nop", 0x0001, 0),
    SHORT("c_ebreak", 0x9002, 0),
    SHORT("c_mv", 0x8002, NOT_ZERO_7, NOT_ZERO_2),
    SHORT("c_add", 0x9002, NOT_ZERO_7, NOT_ZERO_2),
    SHORT("c_sub", 0x8C01, COMMON_7, COMMON_2),
    SHORT("c_xor", 0x8C21, COMMON_7, COMMON_2),
    SHORT("c_or", 0x8C41, COMMON_7, COMMON_2),
    SHORT("c_and", 0x8C61, COMMON_7, COMMON_2),
    SHORT("c_li", C_LI, NOT_ZERO_7, C_IMM6),
    SHORT("c_lui", C_LUI, NOT_ZERO_OR_SP_7, C_POSITIVE),
    SHORT("c_addi", C_ADDI, NOT_ZERO_7, C_ADDEND),
    SHORT("c_addi4spn", 0x0000, COMMON_2, C_SP_ADDEND),
    SHORT("c_andi", 0x8801, COMMON_7, C_IMM6),
    SHORT("c_slli", 0x0002, NOT_ZERO_7, C_POSITIVE),
    SHORT("c_srli", 0x8001, COMMON_7, C_POSITIVE),
    SHORT("c_srai", 0x8401, COMMON_7, C_POSITIVE),
    SHORT("c_lw", 0x4000, COMMON_2, C_BASE, C_OFFSET),
    SHORT("c_sw", 0xC000, COMMON_2, C_BASE, C_OFFSET),
    SHORT("c_lwsp", 0x4002, NOT_ZERO_7, C_SP_LOAD),
    SHORT("c_swsp", 0xC002, ANY_2, C_SP_STORE),
    SHORT("c_beqz", 0xC001, COMMON_7, C_TO_9_BITS),
    SHORT("c_bnez", 0xE001, COMMON_7, C_TO_9_BITS),
    SHORT("c_j", 0xA001, C_TO_12_BITS),
    SHORT("c_jal", 0x2001, C_TO_12_BITS),
    SHORT("c_jr", C_JR, NOT_ZERO_7),
    SHORT("c_jalr", 0x9002, NOT_ZERO_7),

    ZBA("sh1add", 0x20002033),
    ZBA("sh2add", 0x20004033),
    ZBA("sh3add", 0x20006033),
    ZCMP("cm_push", 0xB802, LIST, C_PUSHED),
    ZCMP("cm_pop", 0xBA02, LIST, C_POPPED),
    ZCMP("cm_popretz", 0xBC02, LIST, C_POPPED),
    ZCMP("cm_popret", 0xBE02, LIST, C_POPPED),
    { "cm_mvsa01", 2, 0xAC22, { SAVED_7, SAVED_2 }, MPY__EXTENSION_ZCMP, TWO_REGISTERS },
    { "cm_mva01s", 2, 0xAC62, { SAVED_7, SAVED_2 }, MPY__EXTENSION_ZCMP, TWO_REGISTERS },
};

/* clang-format on */

/* Operands */

/* What stands in `(x)`, `[x]` or `.x`, which mpy-cross takes alike. NULL for any other trailer. */
static const mpy__node *base_in(mpy__assembly *as, const mpy__node *trailer)
{
    if (trailer->kind == MPY__NODE_CALL)
        return trailer->list.count == 1 ? trailer->list.first : NULL;
    if (trailer->kind == MPY__NODE_SUBSCRIPT)
        return trailer->operand;
    mpy__node *name = mpy__scratch(as->compiler, sizeof *name);
    *name =
        (mpy__node){ .kind = MPY__NODE_NAME, .where = trailer->where, .symbol = trailer->symbol };
    return name;
}

/* In `-4(sp)` Python applies the sign last, to the call. */
static mpy__address read_address(mpy__assembly *as, const mpy__node *node)
{
    bool is_negated = node->kind == MPY__NODE_UNARY && node->variant == MPY__OP_NEGATIVE;
    bool has_plus = node->kind == MPY__NODE_UNARY && node->variant == MPY__OP_POSITIVE;
    const mpy__node *call = is_negated || has_plus ? node->operand : node;
    bool has_one_trailer = call->kind == MPY__NODE_POSTFIX && !call->pair.right->next;
    const mpy__node *base = has_one_trailer ? base_in(as, call->pair.right) : NULL;
    if (!base)
        mpy__operand_error(as, node, "expects an address of the form 4(a0)");
    return (mpy__address){ base, call->pair.left, is_negated };
}

/* How many registers `s0` or `s0-sN` stands for, or -1. */
static int saved_register_count(mpy__assembly *as, const mpy__node *node)
{
    if (node->kind != MPY__NODE_ARITHMETIC)
        return mpy__read_register(as, node) == S0 ? 1 : -1;
    const mpy__node *first = node->list.first, *last = first->next;
    if (last->next || last->joiner != MPY__OP_SUBTRACT || mpy__read_register(as, first) != S0)
        return -1;
    int number = mpy__read_register(as, last);
    return number == S1 ? 2 : number >= S2 && number <= S11 ? number - S2 + 3 : -1;
}

/* Zcmp numbers the lists from 4, and has none that ends at s10. */
static int32_t read_register_list(mpy__assembly *as, const mpy__node *node)
{
    enum { ONLY_RA = 4, LONGEST = 15, UP_TO_S10 = 11 };
    int count = -1;
    if (node->kind == MPY__NODE_SET && node->list.count <= 2 &&
        mpy__read_register(as, node->list.first) == RA)
        count = node->list.count == 1 ? 0 : saved_register_count(as, node->list.first->next);
    if (count < 0 || count == UP_TO_S10)
        mpy__operand_error(as, node, "expects {ra}, {ra, s0} or {ra, s0-sN}, where N is not 10");
    return MPY__MIN(ONLY_RA + count, LONGEST);
}

/* Pseudo-instructions. A word is made of an upper part and a signed lower one of 12 bits. */

static int32_t lower_part(int32_t word)
{
    return ((word & 0xFFF) ^ 0x800) - 0x800;
}

static int32_t upper_part(int32_t word)
{
    return (int32_t)((uint32_t)word - (uint32_t)lower_part(word)) >> 12;
}

static void put_with_immediate(mpy__assembly *as, uint32_t base, int32_t to, unsigned rule,
                               int32_t value)
{
    uint32_t bits = base | mpy__operand_fields(as, RD, to) | mpy__operand_fields(as, rule, value);
    mpy__assembly_put(as, bits, rule == C_IMM6 ? 2 : 4);
}

static void add_immediate(mpy__assembly *as, int32_t to, int32_t from, int32_t value)
{
    put_with_immediate(as, ADDI | mpy__operand_fields(as, RS1, from), to, IMM12, value);
}

/* It chooses the short forms in the cases that mpy-cross does. With sp, c.lui is another opcode. */
static void load_immediate(mpy__assembly *as, int32_t to, int32_t word)
{
    int32_t upper = upper_part(word), lower = lower_part(word);
    if (word >= -32 && word <= 31)
        return put_with_immediate(as, C_LI, to, C_IMM6, word);
    if (upper == 0)
        return add_immediate(as, to, ZERO, word);
    if (upper >= -16 && upper <= 15 && to != SP)
        put_with_immediate(as, C_LUI, to, C_IMM6, upper);
    else
        put_with_immediate(as, LUI, to, UPPER, upper);
    if (lower >= 1 && lower <= 31)
        put_with_immediate(as, C_ADDI, to, C_IMM6, lower);
    else if (lower != 0)
        add_immediate(as, to, to, lower);
}

static void load_address(mpy__assembly *as, int32_t to, int32_t distance)
{
    put_with_immediate(as, AUIPC, to, UPPER, upper_part(distance));
    add_immediate(as, to, to, lower_part(distance));
}

static void assemble(mpy__assembly *as)
{
    mpy__decoded it = mpy__decode_statement(as);
    unsigned special = it.form->special;
    if (special == TWO_REGISTERS && it.values[0] == it.values[1])
        mpy__operand_error(as, it.nodes[1], "needs two different registers");
    if (special == LA)
        load_address(as, it.values[0], it.values[1]);
    else if (special == LI)
        load_immediate(as, it.values[0], it.values[1]);
    else if (special == MV && it.values[1] == ZERO) /* As c.mv, that would be a jump. */
        load_immediate(as, it.values[0], 0);
    else
        mpy__assembly_put(as, it.bits, it.form->size);
}

/* Functions */

static void epilogue(mpy__assembly *as)
{
    mpy__assembly_put(as, C_JR | mpy__operand_fields(as, RD, RA), 2);
}

const mpy__instruction_set mpy__rv32_set = {
    .name = "RV32",
    .forms = forms,
    .rules = rules,
    .names = names,
    .form_count = MPY__COUNT(forms),
    .name_count = MPY__COUNT(names),
    .first_parameter = A0,
    .pc_ahead = 0,
    .parameters = "a0 to a3",
    .epilogue = epilogue,
    .assemble = assemble,
    .read_address = read_address,
    .read_register_list = read_register_list,
};
