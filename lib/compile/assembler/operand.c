/* Matches a statement against the tables of its instruction set, and encodes its operands. */
#include "compile/assembler/assembly.h"

/* Names */

/* The number that `digits` spell, or -1. mpy-cross allows leading zeros in FPU registers alone. */
static int suffix_value(mpy__text digits, bool allows_leading_zeros)
{
    if (digits.size == 0 || (digits.size > 1 && digits.bytes[0] == '0' && !allows_leading_zeros))
        return -1;
    int value = 0;
    for (size_t i = 0; i < digits.size; i++) {
        unsigned digit = mpy__digit_value(digits.bytes[i]);
        if (digit >= 10 || value > UINT8_MAX)
            return -1;
        value = 10 * value + (int)digit;
    }
    return value;
}

static int number_by_entry(const mpy__operand_name *entry, mpy__text name)
{
    size_t size = strlen(entry->stem);
    if (name.size < size || memcmp(name.bytes, entry->stem, size) != 0)
        return -1;
    if (entry->count == 0)
        return name.size == size ? entry->number : -1;
    mpy__text digits = { name.bytes + size, name.size - size };
    int index = suffix_value(digits, entry->kind == MPY__OPERAND_FPU_REGISTER) - entry->first;
    return index >= 0 && index < entry->count ? entry->number + index : -1;
}

int mpy__number_of_name(const mpy__assembly *as, mpy__operand_kind kind, mpy__text name)
{
    int number = -1;
    for (size_t i = 0; i < as->set->name_count && number < 0; i++)
        if (as->set->names[i].kind == kind)
            number = number_by_entry(&as->set->names[i], name);
    return number;
}

static int number_of_node(const mpy__assembly *as, mpy__operand_kind kind, const mpy__node *node)
{
    return node->kind == MPY__NODE_NAME ? mpy__number_of_name(as, kind, node->symbol->text) : -1;
}

static int read_name(mpy__assembly *as, mpy__operand_kind kind, const mpy__node *node)
{
    static const char descriptions[][24] = {
        [MPY__OPERAND_REGISTER] = "a register",
        [MPY__OPERAND_FPU_REGISTER] = "an FPU register",
        [MPY__OPERAND_SPECIAL_REGISTER] = "IPSR or BASEPRI",
        [MPY__OPERAND_FPU_STATUS] = "FPSCR",
        [MPY__OPERAND_CONDITION_FLAGS] = "APSR_nzcv",
        [MPY__OPERAND_INTERRUPT_FLAG] = "the flag i",
        [MPY__OPERAND_CONDITION] = "a condition, such as eq",
    };
    int number = number_of_node(as, kind, node);
    if (number < 0)
        mpy__operand_error(as, node, "expects %s", descriptions[kind]);
    return number;
}

int mpy__read_register(mpy__assembly *as, const mpy__node *node)
{
    return read_name(as, MPY__OPERAND_REGISTER, node);
}

/* Says which registers would do, if they are one run. */
static MPY__RAISES void refuse_register(mpy__assembly *as, uint32_t forbidden,
                                        const mpy__node *node)
{
    const mpy__operand_name *all = &as->set->names[0];
    uint32_t allowed = ~forbidden & UINT32_MAX >> (32 - all->count);
    int first = __builtin_ctz(allowed), count = __builtin_popcount(allowed);
    if (allowed >> first == UINT32_MAX >> (32 - count))
        mpy__operand_error(as, node, "expects a register from %s%d to %s%d", all->stem, first,
                           all->stem, first + count - 1);
    mpy__operand_error(as, node, "cannot use %.*s here", MPY__TEXT_ARGS(node->symbol->text));
}

static int32_t name_operand(mpy__assembly *as, const mpy__operand_rule *rule, const mpy__node *node)
{
    int number = read_name(as, rule->kind, node);
    if (rule->forbidden >> number & 1)
        refuse_register(as, rule->forbidden, node);
    return number;
}

/* Integers and distances */

static bool is_integer(const mpy__node *node)
{
    return node->kind == MPY__NODE_CONSTANT && node->literal->tag == MPY__CONSTANT_INT;
}

mpy__bigint mpy__read_integer(mpy__assembly *as, const mpy__node *node)
{
    if (!is_integer(node))
        mpy__operand_error(as, node, "expects an integer");
    return node->literal->integer;
}

static int32_t integer_operand(mpy__assembly *as, const mpy__operand_rule *rule,
                               const mpy__node *node, bool is_negated)
{
    mpy__bigint written = mpy__read_integer(as, node);
    int64_t value;
    if (!mpy__bigint_to_int64(is_negated ? mpy__bigint_negate(written) : written, &value) ||
        value < INT32_MIN || value > UINT32_MAX)
        mpy__operand_error(as, node, "integer does not fit in 32 bits");
    if (!(rule->flags & MPY__RULE_EXACT))
        value = (int32_t)value;
    if (value < rule->least || value > rule->most)
        mpy__operand_error(as, node, "expects an integer from %d to %d", rule->least, rule->most);
    if (value % rule->step != 0)
        mpy__operand_error(as, node, "expects a multiple of %d", rule->step);
    if (value == 0 && rule->flags & MPY__RULE_NOT_ZERO)
        mpy__operand_error(as, node, "cannot use 0 here");
    return (int32_t)value;
}

/* In the first pass a label that is still ahead has offset 0, so the result then means nothing. */
static int32_t distance_to(mpy__assembly *as, const mpy__node *node)
{
    return (int32_t)(mpy__assembly_label(as, node)->offset - as->code.count - as->set->pc_ahead);
}

uint32_t mpy__operand_fields(const mpy__assembly *as, unsigned rule, int32_t value)
{
    const mpy__operand_rule *chosen = &as->set->rules[rule];
    uint32_t source = chosen->flags & MPY__RULE_NEGATED ? 0 - (uint32_t)value : (uint32_t)value;
    uint32_t bits = 0;
    for (size_t i = 0; i < MPY__COUNT(chosen->fields) && chosen->fields[i] != 0; i++) {
        unsigned field = chosen->fields[i], width = field >> 10, low = field >> 5 & 31;
        bits |= (source >> low & ((1U << width) - 1)) << (field & 31);
    }
    return bits;
}

uint32_t mpy__distance_fields(mpy__assembly *as, unsigned rule, int32_t distance,
                              const mpy__node *node)
{
    const mpy__operand_rule *chosen = &as->set->rules[rule];
    if (as->pass != MPY__LAST_PASS)
        return 0;
    if (distance < chosen->least || distance > chosen->most)
        mpy__operand_error(as, node, "is out of range: it reaches from %d to %d bytes, not %d",
                           chosen->least, chosen->most, distance);
    if (distance % chosen->step != 0)
        mpy__operand_error(as, node,
                           "needs a distance that is a multiple of %d, not %d: use align()",
                           chosen->step, distance);
    return mpy__operand_fields(as, rule, distance);
}

/* Operands */

static size_t rule_count(const mpy__form *form)
{
    size_t count = 0;
    while (count < MPY__MOST_RULES && form->rules[count] != 0)
        count++;
    return count;
}

static uint32_t operand_count(const mpy__assembly *as, const mpy__form *form)
{
    uint32_t count = 0;
    for (size_t i = 0; i < rule_count(form); i++)
        count += !(as->set->rules[form->rules[i]].flags & MPY__RULE_BASE);
    return count;
}

static int32_t value_of(mpy__assembly *as, const mpy__operand_rule *rule, const mpy__node *node,
                        bool is_negated)
{
    switch (rule->kind) {
    case MPY__OPERAND_LABEL:
        return distance_to(as, node);
    case MPY__OPERAND_INTEGER:
        return integer_operand(as, rule, node, is_negated);
    case MPY__OPERAND_REGISTER_LIST:
        return as->set->read_register_list(as, node);
    default:
        return name_operand(as, rule, node);
    }
}

/* Applies the form's rule at `index` to `node`, or to its own part of that if it is an address. */
static void apply_rule(mpy__assembly *as, mpy__decoded *decoded, size_t index,
                       const mpy__node *node)
{
    unsigned number = decoded->form->rules[index];
    const mpy__operand_rule *rule = &as->set->rules[number];
    mpy__address address = { 0 };
    if (rule->flags & (MPY__RULE_BASE | MPY__RULE_OFFSET)) {
        address = as->set->read_address(as, node);
        node = rule->flags & MPY__RULE_BASE ? address.base : address.offset;
    }
    int32_t value = value_of(as, rule, node, address.is_negated);
    decoded->nodes[index] = node;
    decoded->values[index] = value;
    decoded->bits |= rule->kind == MPY__OPERAND_LABEL
                         ? mpy__distance_fields(as, number, value, node)
                         : mpy__operand_fields(as, number, value);
}

/* Forms */

const char *mpy__missing_option(const mpy_compile_options *options, mpy__extension extension)
{
    mpy_arch arch = options->arch;
    switch (extension) {
    case MPY__EXTENSION_THUMB2:
        return arch != MPY_ARCH_ARMV6 && arch != MPY_ARCH_ARMV6M ? NULL : "-march=armv7m or later";
    case MPY__EXTENSION_FPU:
        return arch == MPY_ARCH_ARMV7EMSP || arch == MPY_ARCH_ARMV7EMDP
                   ? NULL
                   : "-march=armv7emsp or armv7emdp";
    case MPY__EXTENSION_ZBA:
        return options->arch_flags & MPY_ARCH_FLAG_ZBA ? NULL : "-march-flags=zba";
    case MPY__EXTENSION_ZCMP:
        return options->arch_flags & MPY_ARCH_FLAG_ZCMP ? NULL : "-march-flags=zcmp";
    default:
        return NULL;
    }
}

static void check_form(mpy__assembly *as, const mpy__form *form)
{
    const mpy__statement *statement = as->current;
    if (!form || operand_count(as, form) != statement->operands.count)
        mpy__syntax_error(as->compiler, statement->where,
                          "unsupported %s instruction '%.*s' with %u arguments", as->set->name,
                          MPY__TEXT_ARGS(statement->mnemonic), statement->operands.count);
    const char *option = mpy__missing_option(as->compiler->options, form->extension);
    if (option)
        mpy__operand_error(as, statement, "needs %s", option);
}

mpy__decoded mpy__decode_form(mpy__assembly *as, const mpy__form *form)
{
    check_form(as, form);
    mpy__decoded decoded = { .form = form, .bits = form->base };
    const mpy__node *node = as->current->operands.first;
    for (size_t i = 0; i < rule_count(form); i++) {
        apply_rule(as, &decoded, i, node);
        if (!(as->set->rules[form->rules[i]].flags & MPY__RULE_BASE))
            node = node->next;
    }
    return decoded;
}

/* How well the operands suit a form: 0 if their number is wrong, and more for each of its kind. */
static unsigned fitness(const mpy__assembly *as, const mpy__form *form)
{
    if (operand_count(as, form) != as->current->operands.count)
        return 0;
    unsigned score = 1;
    const uint8_t *rule = form->rules;
    MPY__EACH (node, as->current->operands.first) {
        mpy__operand_kind kind = as->set->rules[*rule++].kind;
        score += kind == MPY__OPERAND_INTEGER ? node->kind != MPY__NODE_NAME
                                              : number_of_node(as, kind, node) >= 0;
    }
    return score;
}

mpy__decoded mpy__decode_statement(mpy__assembly *as)
{
    const mpy__form *best = NULL, *end = as->set->forms + as->set->form_count;
    for (const mpy__form *form = as->set->forms; form < end; form++)
        if (form->mnemonic[0] == as->current->mnemonic.bytes[0] &&
            mpy__statement_is(as->current, form->mnemonic) &&
            (!best || fitness(as, form) > fitness(as, best)))
            best = form;
    return mpy__decode_form(as, best);
}
