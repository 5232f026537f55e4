/* The module's qstrs and constants. Each is entered at first sight, and equal ones are shared. */
#include "base/float_text.h"
#include "compile/constant/float_spelling.h"
#include "compile/literal.h"

#include <math.h>

_Static_assert((int)MPY__FLOAT_SPELLING_SIZE >= (int)MPY__FLOAT_REPR_SIZE, "one buffer for both");

uint32_t mpy__add_qstr(mpy__compiler *compiler, mpy__symbol *symbol)
{
    *MPY__PUSH_OWN(compiler, &compiler->qstrs) = symbol;
    symbol->qstr = compiler->qstrs.count;
    return symbol->qstr - 1;
}

/* The bytes that, with the tag and the sign, make the value of anything but a tuple. */
static mpy__text content_of(const mpy__literal *literal)
{
    switch (literal->tag) {
    case MPY__CONSTANT_STR:
    case MPY__CONSTANT_BYTES:
        return literal->text;
    case MPY__CONSTANT_INT:
        return (mpy__text){ (const char *)literal->integer.limbs,
                            literal->integer.size * sizeof(mpy__limb) };
    case MPY__CONSTANT_FLOAT:
    case MPY__CONSTANT_COMPLEX:
        return (mpy__text){ (const char *)&literal->number, sizeof literal->number };
    default:
        return MPY__TEXT("");
    }
}

/* A NaN equals only itself, by origin. */
static bool is_nan(const mpy__literal *literal)
{
    return literal->tag == MPY__CONSTANT_FLOAT && isnan(literal->number);
}

static bool is_negative_integer(const mpy__literal *literal)
{
    return literal->tag == MPY__CONSTANT_INT && literal->integer.is_negative;
}

static bool are_equal(const void *first, const void *second)
{
    const mpy__literal *a = first, *b = second;
    if (a == b)
        return true;
    if (a->tag != b->tag || is_nan(a) || is_negative_integer(a) != is_negative_integer(b))
        return false;
    if (a->tag != MPY__CONSTANT_TUPLE)
        return mpy__text_equal(content_of(a), content_of(b));
    bool equal = a->count == b->count;
    for (uint32_t i = 0; equal && i < a->count; i++)
        equal = are_equal(a->items[i], b->items[i]);
    return equal;
}

/* Tuples of const() names can double in size with every line, so their items are paid for. */
static void charge_item(mpy__compiler *compiler, const mpy__literal *item, mpy__span where)
{
    size_t cost = 1 + content_of(item).size / sizeof(mpy__limb);
    if (cost > compiler->constant_budget)
        mpy__syntax_error(compiler, where, "the constants of this file are too large");
    compiler->constant_budget -= cost;
}

static uint32_t hash_of(mpy__compiler *compiler, const mpy__literal *literal, mpy__span where)
{
    if (is_nan(literal))
        return mpy__text_hash((mpy__text){ (const char *)&literal, sizeof literal });
    if (literal->tag != MPY__CONSTANT_TUPLE)
        return mpy__text_hash(content_of(literal)) + 2 * literal->tag +
               is_negative_integer(literal);
    mpy__check_nesting(compiler, where);
    uint32_t chain[2] = { literal->count };
    for (uint32_t i = 0; i < literal->count; i++) {
        charge_item(compiler, literal->items[i], where);
        chain[1] = hash_of(compiler, literal->items[i], where);
        chain[0] = mpy__text_hash((mpy__text){ (const char *)chain, sizeof chain });
    }
    return chain[0];
}

static mpy__text spell_integer(mpy__compiler *compiler, mpy__bigint value)
{
    mpy__scratch_integers integers = mpy__scratch_integers_of(compiler);
    char *text = mpy__lasting(compiler, mpy__bigint_digit_bound(value, 10) + 2);
    text[0] = '-';
    size_t size = value.is_negative;
    size += mpy__bigint_write(&integers.context, value, 10, text + size);
    text[size] = '\0';
    return (mpy__text){ text, size };
}

static mpy__text spell_float(mpy__compiler *compiler, const mpy__literal *literal)
{
    char text[MPY__FLOAT_SPELLING_SIZE + 1];
    size_t size = compiler->follows_cpython ? mpy__float_repr(literal->number, text)
                                            : mpy__spell_float_as_mpy_cross(literal->number, text);
    if (literal->tag == MPY__CONSTANT_COMPLEX) {
        if (memcmp(text + size - 2, ".0", 2) == 0)
            size -= 2;
        text[size++] = 'j';
    }
    return mpy__lasting_text(compiler, (mpy__text){ text, size });
}

static mpy__constant constant_of(mpy__compiler *compiler, const mpy__literal *literal,
                                 mpy__span where)
{
    mpy__constant constant = { .tag = literal->tag };
    if (literal->tag == MPY__CONSTANT_STR)
        mpy__check_encoding(compiler, literal->text, where);
    if (literal->tag == MPY__CONSTANT_STR || literal->tag == MPY__CONSTANT_BYTES) {
        constant.text = mpy__lasting_text(compiler, literal->text);
    } else if (literal->tag == MPY__CONSTANT_INT) {
        constant.text = spell_integer(compiler, literal->integer);
    } else if (literal->tag == MPY__CONSTANT_FLOAT || literal->tag == MPY__CONSTANT_COMPLEX) {
        constant.text = spell_float(compiler, literal);
    } else if (literal->tag == MPY__CONSTANT_TUPLE) {
        mpy__check_nesting(compiler, where);
        mpy__constant *items = mpy__lasting(compiler, literal->count * sizeof *items);
        for (uint32_t i = 0; i < literal->count; i++)
            items[i] = constant_of(compiler, literal->items[i], where);
        constant.tuple.items = items;
        constant.tuple.count = literal->count;
    }
    return constant;
}

uint32_t mpy__constant_index(mpy__compiler *compiler, mpy__literal *literal, mpy__span where)
{
    if (literal->index != 0)
        return literal->index - 1;
    uint32_t hash = hash_of(compiler, literal, where);
    mpy__literal *equal = mpy__index_find(&compiler->constant_index, hash, literal, are_equal);
    if (!equal) {
        mpy__constant constant = constant_of(compiler, literal, where);
        *MPY__PUSH_OWN(compiler, &compiler->constants) = constant;
        equal = mpy__keep_literal(compiler, literal);
        equal->index = compiler->constants.count;
        mpy__index_add(compiler, &compiler->constant_index, hash, equal);
    }
    literal->index = equal->index;
    return literal->index - 1;
}

uint32_t mpy__str_constant_index(mpy__compiler *compiler, mpy__text text)
{
    mpy__literal *literal = mpy__literal_new(compiler, MPY__CONSTANT_STR);
    literal->text = text;
    return mpy__constant_index(compiler, literal, (mpy__span){ 0 });
}

uint32_t mpy__function_table_index(mpy__compiler *compiler)
{
    mpy__literal *marker = mpy__literal_new(compiler, MPY__CONSTANT_FUNCTION_TABLE);
    return mpy__constant_index(compiler, marker, (mpy__span){ 0 });
}

const mpy__text *mpy__lasting_qstrs(mpy__compiler *compiler, size_t first)
{
    mpy__symbol *const *symbols = compiler->qstrs.items + first;
    size_t count = compiler->qstrs.count - first, size = count * sizeof(mpy__text);
    for (size_t i = 0; i < count; i++)
        size += symbols[i]->text.size + 1;
    mpy__text *texts = mpy__lasting(compiler, size);
    char *next = (char *)(texts + count);
    for (size_t i = 0; i < count; i++) {
        mpy__text text = symbols[i]->text;
        texts[i] = (mpy__text){ memcpy(next, text.bytes, text.size), text.size };
        next += text.size;
        *next++ = '\0';
    }
    return texts;
}

void mpy__finish_tables(mpy__compiler *compiler)
{
    mpy_module *module = compiler->module;
    mpy__index_clear(compiler, &compiler->constant_index);
    module->constant_count = compiler->constants.count;
    mpy__text constants = { (const char *)compiler->constants.items,
                            module->constant_count * sizeof(mpy__constant) };
    module->constants = (const void *)mpy__lasting_text(compiler, constants).bytes;
    MPY__CLEAR_OWN(compiler, &compiler->constants);
    module->qstr_count = compiler->qstrs.count;
    module->qstrs = mpy__lasting_qstrs(compiler, 0);
}
