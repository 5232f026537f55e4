/*
 * Symbols. Which ones exist shows in the output: mpy-cross stores a long string as a qstr only if
 * it already knows the text, as an earlier name or as one of its own strings.
 */
#include "compile/parse/token.h"

#define TEXT_OF(literal)             \
    {                                \
        literal, sizeof(literal) - 1 \
    }
#define WORD(name, text) TEXT_OF(text),
#define KEYWORD(name, text) { TEXT_OF(text), MPY__TOKEN_##name },

static const mpy__text words[] = { MPY__WORDS(WORD) };

static const struct {
    mpy__text text;
    mpy__token_kind token;
} keywords[] = { MPY__KEYWORDS(KEYWORD) };

static const mpy__text fixed_strings[] = {
#define MPY__FIXED_STRING(number, text) TEXT_OF(text),
#include "base/fixed_strings.h"
#undef MPY__FIXED_STRING
};

/* What mpy-cross knows besides the fixed strings and our words. */
static const char *const known_to_mpy_cross[] = {
    "Interpolation",
    "UnicodeError",
    "ViperTypeError",
    "__build_class__",
    "__complex__",
    "__contains__",
    "__reversed__",
    "__traceback__",
    "bound_method",
    "difference_update",
    "format_spec",
    "heap_unlock",
    "interpolations",
    "intersection",
    "intersection_update",
    "maximum recursion depth exceeded",
    "string.templatelib",
    "symmetric_difference",
    "symmetric_difference_update",
    "templatelib",
    "unpack_from",
    "vcvt_f32_s32",
    "vcvt_s32_f32",
};

static inline bool has_text(const void *symbol, const void *text)
{
    return mpy__text_equal(((const mpy__symbol *)symbol)->text, *(const mpy__text *)text);
}

mpy__symbol *mpy__find_symbol(const mpy__compiler *compiler, mpy__text text)
{
    return mpy__index_find(&compiler->symbols, mpy__text_hash(text), &text, has_text);
}

static mpy__symbol *add_symbol(mpy__compiler *compiler, mpy__text text, uint32_t hash)
{
    mpy__symbol *symbol = mpy__scratch(compiler, sizeof *symbol);
    *symbol = (mpy__symbol){ .text = text, .token = MPY__TOKEN_NAME };
    mpy__index_add(compiler, &compiler->symbols, hash, symbol);
    return symbol;
}

mpy__symbol *mpy__intern(mpy__compiler *compiler, mpy__text text)
{
    uint32_t hash = mpy__text_hash(text);
    mpy__symbol *symbol = mpy__index_find(&compiler->symbols, hash, &text, has_text);
    return symbol ? symbol : add_symbol(compiler, text, hash);
}

mpy__symbol *mpy__intern_name(mpy__compiler *compiler, mpy__text text, mpy__span where)
{
    if (text.size > MPY__NAME_MAX)
        mpy__compile_fail(compiler, "RuntimeError", where, "name too long");
    mpy__check_encoding(compiler, text, where);
    return mpy__intern(compiler, text);
}

bool mpy__symbol_set_add(mpy__compiler *compiler, mpy__symbol_set *set, mpy__symbol *symbol)
{
    uint32_t hash = mpy__text_hash(symbol->text);
    if (mpy__index_find(set, hash, &symbol->text, has_text))
        return false;
    mpy__index_add(compiler, set, hash, symbol);
    return true;
}

bool mpy__symbol_set_has(const mpy__symbol_set *set, const mpy__symbol *symbol)
{
    return set->count != 0 &&
           mpy__index_find(set, mpy__text_hash(symbol->text), &symbol->text, has_text);
}

static void learn_strings_of_mpy_cross(mpy__compiler *compiler)
{
    for (size_t i = 0; i < MPY__COUNT(fixed_strings); i++)
        if (fixed_strings[i].size > MPY__SHORT_STRING_MAX)
            mpy__intern(compiler, fixed_strings[i]);
    for (size_t i = 0; i < MPY__COUNT(known_to_mpy_cross); i++)
        mpy__intern(compiler, mpy__text_of(known_to_mpy_cross[i]));
    mpy__intern(compiler, mpy__text_of(compiler->options->path));
}

void mpy__symbols_start(mpy__compiler *compiler)
{
    for (size_t i = 0; i < MPY__COUNT(keywords); i++)
        mpy__intern(compiler, keywords[i].text)->token = (uint8_t)keywords[i].token;
    for (size_t i = 0; i < MPY__COUNT(words); i++)
        compiler->words[i] = mpy__intern(compiler, words[i]);
    if (!compiler->follows_cpython)
        learn_strings_of_mpy_cross(compiler);
    mpy__text source_name = mpy__text_of(compiler->options->source_name);
    mpy__qstr_index(compiler, mpy__intern(compiler, source_name));
}
