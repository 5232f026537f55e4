/*
 * The back end for functions under @micropython.asm_thumb, asm_xtensa and asm_rv32. It reads the
 * function's tree itself, as the walk does not enter one.
 *
 * The body is assembled twice. The first pass places the labels, and the second fills in the
 * distances to them. Both make the same sizes, since none depends on a label that is still ahead.
 */
#pragma once

#include "compile/assembler/table.h"
#include "compile/ast.h"

typedef struct mpy__assembly mpy__assembly;

/* `mnemonic(operands)`: an instruction or a directive. */
typedef struct mpy__statement {
    mpy__text mnemonic;
    mpy__node_list operands;
    mpy__span where;
} mpy__statement;

/* A statement whose operands have passed the rules of one form. The arrays go by its rules. */
typedef struct mpy__decoded {
    const mpy__form *form;
    uint32_t bits; /* The base, with every field filled in. */
    int32_t values[MPY__MOST_RULES];
    const mpy__node *nodes[MPY__MOST_RULES];
} mpy__decoded;

/* The two parts of an address, however the instruction set spells it. */
typedef struct mpy__address {
    const mpy__node *base, *offset;
    bool is_negated; /* A minus sign stands before the offset. */
} mpy__address;

typedef struct mpy__instruction_set {
    const char *name;
    const mpy__form *forms;
    const mpy__operand_rule *rules;
    const mpy__operand_name *names; /* The first entry spells every register. */
    uint8_t form_count;
    uint8_t name_count;
    uint8_t first_parameter; /* The number of its register. */
    uint8_t pc_ahead;        /* Distances count from so many bytes after an instruction's start. */
    const char *parameters;  /* Their names, for messages. */
    void (*prologue)(mpy__assembly *as); /* NULL for none. */
    void (*epilogue)(mpy__assembly *as);
    void (*assemble)(mpy__assembly *as); /* The current statement. */
    /* These two are NULL if no rule asks for them. They fail on what is malformed. */
    mpy__address (*read_address)(mpy__assembly *as, const mpy__node *node);
    int32_t (*read_register_list)(mpy__assembly *as, const mpy__node *node);
} mpy__instruction_set;

extern const mpy__instruction_set mpy__thumb_set, mpy__xtensa_set, mpy__rv32_set;

typedef struct mpy__code_label {
    const mpy__symbol *name;
    uint32_t offset;
    uint8_t pass; /* The last that placed it, or 0. */
} mpy__code_label;

struct mpy__assembly {
    mpy__compiler *compiler;
    const mpy__instruction_set *set;
    MPY__VECTOR(mpy__statement) statements;
    const mpy__statement *current;
    mpy__index labels;
    const mpy__code_label *first_label; /* In the order of the source; NULL if there is none. */
    mpy__bytes code;
    uint8_t pass;            /* 1 or MPY__LAST_PASS. */
    uint32_t literals_taken; /* From Xtensa's pool. */
};

enum { MPY__LAST_PASS = 2 };

static inline bool mpy__statement_is(const mpy__statement *statement, const char *mnemonic)
{
    return mpy__text_equal(statement->mnemonic, mpy__text_of(mnemonic));
}

/* A syntax error at `node`, whose message starts with the current mnemonic. */
#define mpy__operand_error(as, node, format, ...)                      \
    mpy__syntax_error((as)->compiler, (node)->where, "'%.*s' " format, \
                      MPY__TEXT_ARGS((as)->current->mnemonic), ##__VA_ARGS__)

/* function.c */

/* Appends the lowest `size` bytes of `value`, which are at most 4, in little-endian order. */
void mpy__assembly_put(mpy__assembly *as, uint32_t value, unsigned size);

/* The label that `node` names. Fails if the function has none such. */
const mpy__code_label *mpy__assembly_label(mpy__assembly *as, const mpy__node *node);

/* Whether the pass has come past the label. */
static inline bool mpy__is_behind(const mpy__assembly *as, const mpy__code_label *label)
{
    return label->pass == as->pass;
}

/* Whether the current statement, given `size` bytes, would end exactly at the label. */
bool mpy__ends_at_label(const mpy__assembly *as, unsigned size, const mpy__code_label *label);

/* operand.c */

/* Finds the form of the current statement, and reads its operands. */
mpy__decoded mpy__decode_statement(mpy__assembly *as);

/* The same for a mnemonic that the table does not hold. */
mpy__decoded mpy__decode_form(mpy__assembly *as, const mpy__form *form);

/* The number that a name of that kind stands for, or -1. */
int mpy__number_of_name(const mpy__assembly *as, mpy__operand_kind kind, mpy__text name);

/* The number of the register that `node` must name. */
int mpy__read_register(mpy__assembly *as, const mpy__node *node);

/* The value of `node`, which must be an integer. */
mpy__bigint mpy__read_integer(mpy__assembly *as, const mpy__node *node);

/* The fields of rule number `rule`, filled with a value that is known to fit. */
uint32_t mpy__operand_fields(const mpy__assembly *as, unsigned rule, int32_t value);

/* The same for a distance. In the last pass, one that does not fit is an error at `node`. */
uint32_t mpy__distance_fields(mpy__assembly *as, unsigned rule, int32_t distance,
                              const mpy__node *node);

/* The option that would give the target an extension, or NULL if it has that already. */
const char *mpy__missing_option(const mpy_compile_options *options, mpy__extension extension);
