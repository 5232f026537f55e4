/*
 * The tables that describe an instruction set. An instruction is a base value, into which the bits
 * of each operand are ORed. The tables hold no pointers, since each would cost a relocation.
 */
#pragma once

#include "base/base.h"

/* The first kinds are written as names, and each has its own set of them. */
typedef enum mpy__operand_kind {
    MPY__OPERAND_REGISTER,
    MPY__OPERAND_FPU_REGISTER,
    MPY__OPERAND_SPECIAL_REGISTER,
    MPY__OPERAND_FPU_STATUS,
    MPY__OPERAND_CONDITION_FLAGS,
    MPY__OPERAND_INTERRUPT_FLAG,
    MPY__OPERAND_CONDITION,
    MPY__OPERAND_LABEL, /* Its value is the distance to it. */
    MPY__OPERAND_INTEGER,
    MPY__OPERAND_REGISTER_LIST,
} mpy__operand_kind;

enum {
    /* An address is written as one operand, but has two rules: these, in this order. */
    MPY__RULE_BASE = 1,
    MPY__RULE_OFFSET = 2,
    MPY__RULE_NOT_ZERO = 4,
    MPY__RULE_NEGATED = 8, /* The fields hold minus the value. */
    MPY__RULE_EXACT = 16,  /* Otherwise an integer is a 32-bit word, so 0xFFFFFFFF is -1. */
};

/* A field: bits `high` down to `low` of the value, moved so that the lowest is bit `at`. */
#define MPY__BITS(high, low, at) (((high) - (low) + 1) << 10 | (low) << 5 | (at))
#define MPY__BIT(bit, at) MPY__BITS(bit, bit, at)

/* What an operand may be, and where its bits go. */
typedef struct mpy__operand_rule {
    uint8_t kind;  /* An mpy__operand_kind. */
    uint8_t flags; /* MPY__RULE_ bits. */
    uint16_t step; /* Of an integer or a distance: it is a multiple of this. */
    union {
        struct {
            int32_t least, most;
        };
        uint32_t forbidden; /* Of a name: bit n refuses number n. */
    };
    uint16_t fields[8];
} mpy__operand_rule;

/* clang-format off */
#define MPY__NAME_RULE(kind_, forbidden_, ...) \
    { MPY__OPERAND_##kind_, .forbidden = (forbidden_), .fields = { __VA_ARGS__ } }
#define MPY__BASE_RULE(forbidden_, ...) \
    { MPY__OPERAND_REGISTER, MPY__RULE_BASE, .forbidden = (forbidden_), .fields = { __VA_ARGS__ } }
#define MPY__NUMBER_RULE(kind_, flags_, least_, most_, step_, ...) \
    { MPY__OPERAND_##kind_, (flags_), (step_), .least = (least_), .most = (most_), \
      .fields = { __VA_ARGS__ } }
/* clang-format on */
#define MPY__INTEGER_RULE(...) MPY__NUMBER_RULE(INTEGER, 0, __VA_ARGS__)
#define MPY__OFFSET_RULE(...) MPY__NUMBER_RULE(INTEGER, MPY__RULE_OFFSET, __VA_ARGS__)
#define MPY__LABEL_RULE(...) MPY__NUMBER_RULE(LABEL, 0, __VA_ARGS__)

/* What only some targets of an instruction set have. */
typedef enum mpy__extension {
    MPY__EXTENSION_NONE,
    MPY__EXTENSION_THUMB2,
    MPY__EXTENSION_FPU,
    MPY__EXTENSION_ZBA,
    MPY__EXTENSION_ZCMP,
} mpy__extension;

enum { MPY__MOST_RULES = 4 };

/* One way to write a mnemonic. Where there are several, the operands choose. */
typedef struct mpy__form {
    char mnemonic[13];
    uint8_t size; /* In bytes. */
    uint32_t base;
    uint8_t rules[MPY__MOST_RULES]; /* Indices into the set's rules, of which 0 ends the list. */
    uint8_t extension;              /* An mpy__extension. */
    uint8_t special;                /* Not 0 if the fields alone do not give the encoding. */
} mpy__form;

/* One name; or, if `count` is not 0, the names `stem` + `first` and upward. */
typedef struct mpy__operand_name {
    char stem[10];
    uint8_t kind;   /* An mpy__operand_kind. */
    uint8_t number; /* That the first of them stands for. */
    uint8_t first;
    uint8_t count;
} mpy__operand_name;
