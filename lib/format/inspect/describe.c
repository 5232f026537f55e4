/* Constants, signatures and operands, spelled as Python would spell them. */
#include "format/inspect/describe.h"

#include "base/utf8.h"
#include "format/intrinsic.h"
#include "format/opcode.h"
#include "format/operator.h"
#include "format/quote.h"
#include "format/sections/details.h"

static void put(mpy__buffer *output, const char *text)
{
    mpy__buffer_append(output, text, strlen(text));
}

const char *mpy__code_kind_name(mpy_code_kind kind)
{
    static const char *const names[] = { "bytecode", "native", "viper", "asm" };
    return names[kind];
}

void mpy__describe_name(mpy__buffer *output, mpy__text name)
{
    mpy__quote_start(output, name, MPY__QUOTE_NAME, MPY__NAME_SIZE_LIMIT);
}

static void describe_tuple(mpy__buffer *output, const mpy__constant *tuple, size_t limit)
{
    size_t start = output->size;
    put(output, "(");
    for (size_t i = 0; i < tuple->tuple.count && !output->failed; i++) {
        put(output, i != 0 ? ", " : "");
        size_t used = output->size - start;
        if (used >= limit) {
            put(output, "...");
            break;
        }
        mpy__describe_constant(output, &tuple->tuple.items[i], limit - used);
    }
    put(output, tuple->tuple.count == 1 ? ",)" : ")");
}

void mpy__describe_constant(mpy__buffer *output, const mpy__constant *constant, size_t limit)
{
    static const char *const words[] = { "<function table>", "None", "False", "True", "Ellipsis" };
    if (constant->tag < MPY__COUNT(words))
        put(output, words[constant->tag]);
    else if (constant->tag == MPY__CONSTANT_TUPLE)
        describe_tuple(output, constant, limit);
    else if (constant->tag == MPY__CONSTANT_STR)
        mpy__quote_start(output, constant->text, MPY__QUOTE_STR, limit);
    else if (constant->tag == MPY__CONSTANT_BYTES)
        mpy__quote_start(output, constant->text, MPY__QUOTE_BYTES, limit);
    else
        mpy__quote_start(output, constant->text, MPY__QUOTE_NAME, limit);
}

void mpy__describe_code_name(mpy__buffer *output, const mpy_module *module,
                             const mpy__raw_code *code)
{
    if (mpy__code_has_prelude(code))
        mpy__describe_name(output, module->qstrs[code->prelude.name]);
    else
        mpy__buffer_printf(output, "<%s>", mpy__code_kind_name(code->kind));
}

/* `*` if the module does not say. Finding a name takes a search, so only the first few are shown.
 */
static mpy__text local_name(const mpy_module *module, const mpy__raw_code *code, uint64_t local)
{
    enum { SEARCHED_LOCALS = 256 };
    mpy__text name = local < mpy__named_parameter_count(&code->prelude)
                         ? module->qstrs[code->prelude.parameter_names[local]]
                         : MPY__TEXT("*");
    if (!code->details || local >= MPY__MIN(code->details->local_count, (uint32_t)SEARCHED_LOCALS))
        return name;
    mpy__input names = mpy__local_names(code->details);
    for (uint64_t i = 0; i <= local; i++)
        name = mpy__next_local_name(module, &names);
    return name;
}

void mpy__describe_qualified_name(mpy__buffer *output, const mpy_module *module,
                                  const mpy__raw_code *code)
{
    char name[MPY__NAME_SIZE_LIMIT + MPY__UTF8_MAX];
    size_t size = mpy__qualified_name(module, code, name, sizeof name);
    mpy__describe_name(output, (mpy__text){ name, MPY__MIN(size, sizeof name) });
}

const char *mpy__function_kind_name(const mpy__raw_code *code)
{
    if (mpy__code_flags(code) & MPY__CODE_COROUTINE)
        return "coroutine";
    if (mpy__code_flags(code) & MPY__CODE_ASYNC_GENERATOR)
        return "async generator";
    return code->prelude.flags & MPY__SCOPE_GENERATOR ? "generator" : NULL;
}

const char *mpy__dialect_name(mpy_dialect dialect)
{
    static const char *const names[] = { "micropython", "python" };
    return names[dialect];
}

/* Starts an item of the list that began at `start`. */
static void start_item(mpy__buffer *output, size_t start, const char *text)
{
    put(output, output->size != start ? ", " : "");
    put(output, text);
}

static void describe_parameters(mpy__buffer *output, const mpy_module *module,
                                const mpy__raw_code *code)
{
    const mpy__prelude *prelude = &code->prelude;
    size_t start = output->size;
    uint32_t index = mpy__code_free_count(module, code);
    for (; index < prelude->positional_count; index++) {
        start_item(output, start, "");
        mpy__describe_name(output, local_name(module, code, index));
        put(output, index + prelude->default_count >= prelude->positional_count ? "=..." : "");
        if (code->details &&
            index + 1 - code->details->free_count == code->details->positional_only_count)
            start_item(output, start, "/");
    }
    if (prelude->flags & MPY__SCOPE_VAR_POSITIONAL || prelude->keyword_only_count != 0)
        start_item(output, start, prelude->flags & MPY__SCOPE_VAR_POSITIONAL ? "*args" : "*");
    for (; index < mpy__named_parameter_count(prelude); index++) {
        start_item(output, start, "");
        mpy__describe_name(output, module->qstrs[prelude->parameter_names[index]]);
    }
    if (prelude->flags & MPY__SCOPE_VAR_KEYWORDS)
        start_item(output, start, "**kwargs");
}

void mpy__describe_signature(mpy__buffer *output, const mpy_module *module,
                             const mpy__raw_code *code)
{
    mpy__describe_code_name(output, module, code);
    if (!mpy__code_has_prelude(code))
        return;
    put(output, "(");
    describe_parameters(output, module, code);
    put(output, ")");
}

static void describe_binary_operator(mpy__buffer *output, mpy__binary_op op)
{
    static const char *const tests[] = { "<", ">", "==", "<=", ">=", "!=", "in", "is", "matches" };
    static const char *const arithmetic[] = { "|", "^", "&",  "<<", ">>", "+", "-",
                                              "*", "@", "//", "/",  "%",  "**" };
    put(output, op < MPY__COUNT(tests) ? tests[op] : arithmetic[mpy__op_plain(op) - MPY__OP_OR]);
    put(output, mpy__op_is_inplace(op) ? "=" : "");
}

static void describe_number(mpy__buffer *output, uint8_t opcode, uint32_t number)
{
    static const char *const unary[] = { "+", "-", "~", "not" };
    static const char *const containers[] = { "list", "dict", "set", "unknown container" };
#define INTRINSIC_NAME(number, name) [number] = #name,
    static const char *const intrinsics[] = { MPY__INTRINSICS(INTRINSIC_NAME) };
    if (opcode == MPY__BC_LOAD_INTRINSIC)
        put(output, number < MPY__INTRINSIC_COUNT ? intrinsics[number] : "unknown");
    else if (opcode == MPY__BC_UNARY_OP)
        put(output, unary[number]);
    else if (opcode == MPY__BC_BINARY_OP)
        describe_binary_operator(output, number);
    else if (opcode == MPY__BC_STORE_COMP)
        mpy__buffer_printf(output, "%s at depth %u", containers[number & 3], number >> 2);
    else if (opcode == MPY__BC_UNPACK_EX)
        mpy__buffer_printf(output, "%u before the star, %u after", number & 0xFF, number >> 8);
    else if (opcode >= MPY__BC_CALL_FUNCTION && opcode <= MPY__BC_CALL_METHOD_VAR_KW &&
             number >> 8 != 0)
        mpy__buffer_printf(output, "%u positional, %u by keyword", number & 0xFF, number >> 8);
}

static void describe_extra(mpy__buffer *output, const mpy_instruction *instruction)
{
    uint32_t extra = instruction->extra;
    if (instruction->opcode == MPY__BC_UNWIND_JUMP)
        mpy__buffer_printf(output, "blocks: %u%s", extra & MPY__UNWIND_BLOCK_MASK,
                           extra & MPY__UNWIND_POPS_ITERATOR ? ", and an iterator" : "");
    else if (extra != 0)
        mpy__buffer_printf(output, ", cells: %u", extra);
}

static void describe_local(mpy__buffer *output, const mpy_module *module, const mpy__raw_code *code,
                           uint64_t local)
{
    mpy__text name = local_name(module, code, local);
    if (!mpy__text_equal(name, MPY__TEXT("*")))
        mpy__describe_name(output, name);
}

void mpy__describe_operand(mpy__buffer *output, const mpy_module *module, const mpy__raw_code *code,
                           const mpy_instruction *instruction)
{
    mpy_operand_kind kind = instruction->operand_kind;
    uint64_t index = (uint64_t)instruction->operand;
    bool is_string = instruction->opcode == MPY__BC_LOAD_CONST_STRING;
    if (kind == MPY_OPERAND_QSTR && index < module->qstr_count)
        mpy__quote_start(output, module->qstrs[index], is_string ? MPY__QUOTE_STR : MPY__QUOTE_NAME,
                         MPY__BRIEF_SIZE);
    else if (kind == MPY_OPERAND_CONSTANT && index < module->constant_count)
        mpy__describe_constant(output, &module->constants[index], MPY__BRIEF_SIZE);
    else if (kind == MPY_OPERAND_CHILD && index < code->child_count)
        mpy__describe_code_name(output, module, &code->children[index]);
    else if (kind == MPY_OPERAND_LOCAL)
        describe_local(output, module, code, index);
    else if (kind == MPY_OPERAND_NUMBER)
        describe_number(output, mpy__opcodes[instruction->opcode].first, (uint32_t)index);
    else if (kind != MPY_OPERAND_NONE && kind != MPY_OPERAND_TARGET)
        put(output, "out of range");
    describe_extra(output, instruction);
}

void mpy__describe_hex(mpy__buffer *output, mpy__text bytes, const char *separator)
{
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < bytes.size; i++) {
        uint8_t byte = (uint8_t)bytes.bytes[i];
        put(output, i != 0 ? separator : "");
        mpy__buffer_byte(output, (uint8_t)digits[byte >> 4]);
        mpy__buffer_byte(output, (uint8_t)digits[byte & 15]);
    }
}
