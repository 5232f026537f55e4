/* A function of inline assembler as a whole: its signature, statements, labels and directives. */
#include "compile/assembler/assembly.h"
#include "compile/emit.h"

enum { MOST_PARAMETERS = 4, RESULT_IS_INT = 2, STEPS_PER_STATEMENT = 8 };

/* Signature */

static const mpy__instruction_set *instruction_set_of(mpy_arch arch)
{
    if (arch >= MPY_ARCH_ARMV6 && arch <= MPY_ARCH_ARMV7EMDP)
        return &mpy__thumb_set;
    if (arch == MPY_ARCH_XTENSA || arch == MPY_ARCH_XTENSAWIN)
        return &mpy__xtensa_set;
    return arch == MPY_ARCH_RV32IMC ? &mpy__rv32_set : NULL;
}

bool mpy__has_inline_assembler(mpy_arch arch)
{
    return instruction_set_of(arch) != NULL;
}

static uint32_t count_parameters(mpy__assembly *as, const mpy__node *first)
{
    uint32_t count = 0;
    MPY__EACH (node, first) {
        if (count == MOST_PARAMETERS)
            mpy__syntax_error(as->compiler, node->where,
                              "can only have up to 4 parameters to %s assembly", as->set->name);
        int number = mpy__number_of_name(as, MPY__OPERAND_REGISTER, node->parameter.name->text);
        if (number != (int)(as->set->first_parameter + count++) || node->parameter.annotation ||
            node->parameter.default_value || node->variant > MPY__PARAMETER_POSITIONAL)
            mpy__syntax_error(as->compiler, node->where,
                              "parameters must be registers in sequence %s", as->set->parameters);
    }
    return count;
}

static uint32_t result_type(mpy__compiler *compiler, const mpy__node *annotation)
{
    static const char types[][7] = { "object", "bool", "int",
                                     "uint" }; /* As the file numbers them. */
    if (!annotation)
        return RESULT_IS_INT;
    for (uint32_t i = 0; annotation->kind == MPY__NODE_NAME && i < MPY__COUNT(types); i++)
        if (mpy__text_equal(annotation->symbol->text, mpy__text_of(types[i])))
            return i;
    mpy__syntax_error(compiler, annotation->where,
                      "unknown type: the result must be object, bool, int or uint");
}

/* Labels */

static bool is_label_named(const void *label, const void *name)
{
    return ((const mpy__code_label *)label)->name == name;
}

static mpy__code_label *find_label(const mpy__assembly *as, const mpy__symbol *name)
{
    return mpy__index_find(&as->labels, mpy__text_hash(name->text), name, is_label_named);
}

static void declare_label(mpy__assembly *as, const mpy__statement *statement)
{
    const mpy__node *name = statement->operands.first;
    if (statement->operands.count != 1 || name->kind != MPY__NODE_NAME)
        mpy__syntax_error(as->compiler, statement->where, "'label' requires 1 argument, a name");
    if (find_label(as, name->symbol))
        mpy__syntax_error(as->compiler, name->where, "label redefined");
    mpy__code_label *label = mpy__scratch(as->compiler, sizeof *label);
    *label = (mpy__code_label){ .name = name->symbol };
    mpy__index_add(as->compiler, &as->labels, mpy__text_hash(name->symbol->text), label);
    if (!as->first_label)
        as->first_label = label;
}

static void place_label(mpy__assembly *as, const mpy__node *name)
{
    mpy__code_label *label = find_label(as, name->symbol);
    MPY__ASSERT(label->pass == 0 || label->offset == as->code.count);
    label->offset = as->code.count;
    label->pass = as->pass;
}

const mpy__code_label *mpy__assembly_label(mpy__assembly *as, const mpy__node *node)
{
    if (node->kind != MPY__NODE_NAME)
        mpy__operand_error(as, node, "expects a label");
    const mpy__code_label *label = find_label(as, node->symbol);
    if (!label)
        mpy__syntax_error(as->compiler, node->where, "label '%.*s' not defined",
                          MPY__TEXT_ARGS(node->symbol->text));
    return label;
}

/* Statements */

static bool has_no_effect(const mpy__node *node)
{
    if (node->kind != MPY__NODE_EXPRESSION || node->operand->kind != MPY__NODE_CONSTANT)
        return node->kind == MPY__NODE_PASS;
    const mpy__literal *value = node->operand->literal;
    return value->tag != MPY__CONSTANT_TUPLE || value->count != 0;
}

/* The parser turns more arguments than a call can have into `*[...]`, which has no star of its own.
 */
static mpy__node_list operands_of(const mpy__node *call)
{
    const mpy__node *first = call->list.first;
    bool is_packed = call->list.count == 1 && first->kind == MPY__NODE_STAR &&
                     first->operand->where.start == first->where.start;
    return is_packed ? first->operand->list : call->list;
}

static mpy__statement statement_of(mpy__compiler *compiler, const mpy__node *node)
{
    const mpy__node *value = node->kind == MPY__NODE_EXPRESSION ? node->operand : NULL;
    if (!value || value->kind != MPY__NODE_POSTFIX || value->pair.left->kind != MPY__NODE_NAME ||
        value->pair.right->kind != MPY__NODE_CALL || value->pair.right->next)
        mpy__syntax_error(compiler, node->where, "expecting an assembler instruction");
    return (mpy__statement){ value->pair.left->symbol->text, operands_of(value->pair.right),
                             node->where };
}

static void check_semicolon(mpy__compiler *compiler, const mpy__node *node)
{
    const char *after = compiler->source.bytes + node->where.end;
    if (after[strspn(after, " \t")] == ';')
        mpy__require_extension(compiler, node->where, "';' in inline assembler");
}

static void read_body(mpy__assembly *as, const mpy__node *body)
{
    MPY__EACH (node, body) {
        check_semicolon(as->compiler, node);
        if (has_no_effect(node))
            continue;
        mpy__statement statement = statement_of(as->compiler, node);
        if (mpy__statement_is(&statement, "label"))
            declare_label(as, &statement);
        *MPY__PUSH(as->compiler, &as->statements) = statement;
    }
}

/* Directives */

void mpy__assembly_put(mpy__assembly *as, uint32_t value, unsigned size)
{
    uint8_t *bytes = mpy__bytes_extend(as->compiler, &as->code, size);
    for (unsigned i = 0; i < size; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
}

/* A short directive can ask for any number of bytes, so they are paid for like folded constants. */
static uint8_t *reserve(mpy__assembly *as, uint32_t size)
{
    mpy__compiler *compiler = as->compiler;
    size_t cost = as->pass == MPY__LAST_PASS ? 0 : size / sizeof(uint64_t);
    if (cost > compiler->constant_budget)
        mpy__syntax_error(compiler, as->current->where, "the constants of this file are too large");
    compiler->constant_budget -= cost;
    return mpy__bytes_extend(compiler, &as->code, size);
}

/* The value of a size or an alignment, or -1 if `node` is not fit to be one. */
static int32_t size_in(const mpy__node *node)
{
    int64_t size;
    bool is_size =
        node && node->kind == MPY__NODE_CONSTANT && node->literal->tag == MPY__CONSTANT_INT &&
        mpy__bigint_to_int64(node->literal->integer, &size) && size >= 0 && size <= INT32_MAX;
    return is_size ? (int32_t)size : -1;
}

static uint32_t padding_at(const mpy__assembly *as, const mpy__statement *align, uint32_t offset)
{
    int32_t unit = size_in(align->operands.first);
    if (align->operands.count != 1 || unit <= 0 || (unit & (unit - 1)) != 0)
        mpy__syntax_error(as->compiler, align->where,
                          "'align' requires 1 argument, a power of two");
    return (0 - offset) & (uint32_t)(unit - 1);
}

static void align(mpy__assembly *as)
{
    uint32_t padding = padding_at(as, as->current, as->code.count);
    if (padding != 0)
        memset(reserve(as, padding), 0, padding);
}

static uint8_t magnitude_byte(mpy__bigint value, size_t index)
{
    size_t limb = index / sizeof(mpy__limb), shift = index % sizeof(mpy__limb) * 8;
    return limb < value.size ? (uint8_t)(value.limbs[limb] >> shift) : 0;
}

/* Writes `value` in two's complement. Returns whether it fits, as signed or as unsigned. */
static bool store_integer(uint8_t *bytes, uint32_t size, mpy__bigint value)
{
    unsigned carry = value.is_negative, inversion = value.is_negative ? 0xFF : 0;
    for (uint32_t i = 0; i < size; i++) {
        unsigned sum = (magnitude_byte(value, i) ^ inversion) + carry;
        bytes[i] = (uint8_t)sum;
        carry = sum >> 8;
    }
    return mpy__bigint_bit_length(value) <= (uint64_t)size * 8 &&
           (!value.is_negative || bytes[size - 1] >= 0x80);
}

static void data(mpy__assembly *as)
{
    const mpy__node_list *operands = &as->current->operands;
    int32_t size = size_in(operands->first);
    if (operands->count < 2 || size < 0)
        mpy__syntax_error(as->compiler, as->current->where,
                          "'data' requires at least 2 arguments, a size and the values");
    MPY__EACH (node, operands->first->next) {
        mpy__bigint value = mpy__read_integer(as, node);
        bool fits = size == 0 ? value.size == 0
                              : store_integer(reserve(as, (uint32_t)size), (uint32_t)size, value);
        if (!fits)
            mpy__operand_error(as, node, "value does not fit in a size of %d", size);
    }
}

bool mpy__ends_at_label(const mpy__assembly *as, unsigned size, const mpy__code_label *label)
{
    const mpy__statement *end = as->statements.items + as->statements.count;
    for (const mpy__statement *next = as->current + 1; next < end; next++) {
        if (mpy__statement_is(next, "label")) {
            if (next->operands.first->symbol == label->name)
                return true;
        } else if (!mpy__statement_is(next, "align") ||
                   padding_at(as, next, as->code.count + size) != 0) {
            break;
        }
    }
    return false;
}

/* Passes */

static void assemble_statement(mpy__assembly *as)
{
    mpy__compile_charge(as->compiler, STEPS_PER_STATEMENT);
    if (mpy__statement_is(as->current, "label"))
        place_label(as, as->current->operands.first);
    else if (mpy__statement_is(as->current, "align"))
        align(as);
    else if (mpy__statement_is(as->current, "data"))
        data(as);
    else
        as->set->assemble(as);
}

static void make_pass(mpy__assembly *as)
{
    as->code.count = 0;
    if (as->set->prologue)
        as->set->prologue(as);
    for (uint32_t i = 0; i < as->statements.count; i++) {
        as->current = &as->statements.items[i];
        assemble_statement(as);
    }
    as->set->epilogue(as);
}

void mpy__emit_assembly(mpy__compiler *compiler, const mpy__unit *unit)
{
    if (unit->kind != MPY__UNIT_FUNCTION)
        mpy__syntax_error(compiler, unit->where, "inline assembler must be a function%s",
                          unit->kind == MPY__UNIT_CLASS ? "" : " without type parameters");
    mpy__assembly as = { .compiler = compiler, .set = instruction_set_of(compiler->options->arch) };
    mpy__linkage *linkage = mpy__lasting(compiler, sizeof *linkage);
    *linkage = (mpy__linkage){ 0 };
    linkage->asm_argument_count = count_parameters(&as, unit->node->definition.parameters);
    linkage->asm_result_type = result_type(compiler, unit->node->definition.result);
    read_body(&as, unit->node->definition.body);
    for (as.pass = 1; as.pass <= MPY__LAST_PASS; as.pass++)
        make_pass(&as);
    unit->code->linkage = linkage;
    unit->code->bytes = mpy__lasting_text(compiler, mpy__bytes_text(&as.code));
}
