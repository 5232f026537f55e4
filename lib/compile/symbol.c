/*
 * Symbols. Which ones exist shows in the output: mpy-cross stores a long string as a qstr only if
 * it already knows the text, as an earlier name or as one of its own strings.
 */
#include "compile/symbol.h"

#include "compile/parse/token.h"

/* Each is padded, and holds no pointer that would need relocating. */
typedef struct builtin_name {
    char text[22];
    uint8_t size;
    uint8_t token;
} builtin_name;

#define WORD(name, text) { text, sizeof(text) - 1, MPY__TOKEN_NAME },
#define KEYWORD(name, text) { text, sizeof(text) - 1, MPY__TOKEN_##name },

/* The words come first. */
static const builtin_name builtin_names[] = { MPY__WORDS(WORD) MPY__KEYWORDS(KEYWORD) };

/* The long strings that mpy-cross knows besides our words, by size. A space follows each. */
enum { SHORTEST_KNOWN = MPY__SHORT_STRING_MAX + 1 };
static const char *const known_to_mpy_cross[] = {
    [11 - SHORTEST_KNOWN] = "ImportError LookupError MemoryError SyntaxError __complex__ "
                            "__delitem__ __getattr__ __getitem__ __setitem__ classmethod "
                            "format_spec heap_unlock templatelib unpack_from ",
    [12 - SHORTEST_KNOWN] = "RuntimeError UnicodeError __contains__ __reversed__ bound_method "
                            "intersection staticmethod vcvt_f32_s32 vcvt_s32_f32 ",
    [13 - SHORTEST_KNOWN] = "GeneratorExit Interpolation OverflowError StopIteration "
                            "__traceback__ ",
    [14 - SHORTEST_KNOWN] = "AttributeError ViperTypeError interpolations ",
    [15 - SHORTEST_KNOWN] = "ArithmeticError __build_class__ ",
    [16 - SHORTEST_KNOWN] = "IndentationError ",
    [17 - SHORTEST_KNOWN] = "KeyboardInterrupt ZeroDivisionError difference_update ",
    [18 - SHORTEST_KNOWN] = "string.templatelib ",
    [19 - SHORTEST_KNOWN] = "NotImplementedError intersection_update ",
    [20 - SHORTEST_KNOWN] = "symmetric_difference ",
    [27 - SHORTEST_KNOWN] = "symmetric_difference_update ",
    [32 - SHORTEST_KNOWN] = "maximum recursion depth exceeded ",
};

static inline bool has_text(const void *symbol, const void *text)
{
    return mpy__text_equal(((const mpy__symbol *)symbol)->text, *(const mpy__text *)text);
}

static uint64_t hash_of(mpy__text text)
{
    char padded[sizeof(uint64_t)] = { 0 };
    if (text.size < sizeof padded) {
        for (size_t i = 0; i < text.size; i++)
            padded[i] = text.bytes[i];
        text.bytes = padded;
    }
    return mpy__padded_hash(text);
}

static size_t slot_count(const mpy__symbol_table *table)
{
    return (size_t)1 << (64 - table->shift);
}

/* Where the symbol is, or the gap where it belongs. Collisions can be contrived, so they cost. */
MPY__INLINE mpy__symbol **slot_of(mpy__compiler *compiler, mpy__text text, uint64_t hash)
{
    const mpy__symbol_table *table = &compiler->symbols;
    mpy__symbol **slot = mpy__first_slot(table, hash);
    while (*slot && !mpy__is_symbol_of(*slot, text, hash)) {
        compiler->unreported_steps++;
        slot = slot != table->slots ? slot - 1 : slot + slot_count(table) - 1;
    }
    return slot;
}

mpy__symbol_table mpy__symbol_table_new(mpy__compiler *compiler, unsigned bits)
{
    size_t size = sizeof(mpy__symbol *) << bits;
    return (mpy__symbol_table){ memset(mpy__own_allocate(compiler, size), 0, size), 0, 64 - bits };
}

void mpy__symbol_table_free(mpy__compiler *compiler, mpy__symbol_table *table)
{
    mpy__own_free(compiler, table->slots, slot_count(table) * sizeof(mpy__symbol *));
    table->slots = NULL;
}

static MPY__NOINLINE void grow_table(mpy__compiler *compiler)
{
    mpy__symbol_table old = compiler->symbols;
    mpy__symbol_table table = mpy__symbol_table_new(compiler, 64 - old.shift + 1);
    for (mpy__symbol **next = old.slots + slot_count(&old); next-- != old.slots;) {
        if (!*next)
            continue;
        mpy__symbol **slot = mpy__first_slot(&table, (*next)->hash);
        while (*slot)
            slot = slot != table.slots ? slot - 1 : slot + slot_count(&table) - 1;
        *slot = *next;
    }
    table.count = old.count;
    compiler->symbols = table;
    mpy__symbol_table_free(compiler, &old);
}

static MPY__NOINLINE mpy__symbol *add_symbol(mpy__compiler *compiler, mpy__text text, uint64_t hash,
                                             mpy__symbol **slot)
{
    mpy__symbol *symbol = *slot = mpy__scratch(compiler, sizeof *symbol);
    *symbol =
        (mpy__symbol){ text, hash, .token = MPY__TOKEN_NAME, .is_unseen = compiler->walks_early };
    compiler->longest_symbol = MPY__MAX(compiler->longest_symbol, text.size);
    if (++compiler->symbols.count >= slot_count(&compiler->symbols) / 2)
        grow_table(compiler);
    return symbol;
}

mpy__symbol *mpy__intern_hashed(mpy__compiler *compiler, mpy__text text, uint64_t hash)
{
    mpy__symbol **slot = slot_of(compiler, text, hash);
    return *slot ? *slot : add_symbol(compiler, text, hash, slot);
}

mpy__symbol *mpy__find_symbol(mpy__compiler *compiler, mpy__text text)
{
    return *slot_of(compiler, text, hash_of(text));
}

mpy__symbol *mpy__intern(mpy__compiler *compiler, mpy__text text)
{
    return mpy__intern_hashed(compiler, text, hash_of(text));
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

static bool is_known_to_mpy_cross(mpy__text text)
{
    size_t row = text.size - SHORTEST_KNOWN;
    const char *known = row < MPY__COUNT(known_to_mpy_cross) ? known_to_mpy_cross[row] : NULL;
    for (; known && *known != '\0'; known += text.size + 1)
        if (*known == *text.bytes && memcmp(known, text.bytes, text.size) == 0)
            return true;
    return false;
}

mpy__symbol *mpy__symbol_for_string(mpy__compiler *compiler, mpy__text text)
{
    if (text.size > MPY__NAME_MAX)
        return NULL;
    if (text.size <= MPY__SHORT_STRING_MAX ||
        (!compiler->follows_cpython && is_known_to_mpy_cross(text)))
        return mpy__intern_hashed(compiler, text, mpy__padded_hash(text));
    if (text.size > compiler->longest_symbol)
        return NULL;
    mpy__symbol *symbol = *slot_of(compiler, text, mpy__padded_hash(text));
    return symbol && !symbol->is_unseen ? symbol : NULL;
}

/* Room for as many symbols as a source of that size usually has, up to a point. */
static unsigned first_table_bits(size_t source_size)
{
    enum { FEWEST_BITS = 8, MOST_BITS = 11, SOURCE_BYTES_PER_SLOT = 16 };
    unsigned bits = FEWEST_BITS;
    while (bits < MOST_BITS && (size_t)SOURCE_BYTES_PER_SLOT << bits < source_size)
        bits++;
    return bits;
}

void mpy__symbols_start(mpy__compiler *compiler)
{
    compiler->symbols = mpy__symbol_table_new(compiler, first_table_bits(compiler->source.size));
    for (size_t i = 0; i < MPY__COUNT(builtin_names); i++) {
        mpy__text text = { builtin_names[i].text, builtin_names[i].size };
        mpy__symbol *symbol = mpy__intern_hashed(compiler, text, mpy__padded_hash(text));
        symbol->token = builtin_names[i].token;
        if (i < MPY__WORD_COUNT)
            compiler->words[i] = symbol;
    }
    if (!compiler->follows_cpython)
        mpy__intern(compiler, mpy__text_of(compiler->options->path));
    mpy__text source_name = mpy__text_of(compiler->options->source_name);
    mpy__qstr_index(compiler, mpy__intern(compiler, source_name));
}
