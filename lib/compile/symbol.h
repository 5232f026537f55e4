/*
 * Finding the symbol for a name, which the lexer does for every other token. The hash of a text of
 * up to 8 bytes differs from that of any other of its size, so most names are never compared.
 */
#pragma once

#include "compile/context.h"

/* The lexer may read this many bytes past the end of the source. */
enum { MPY__TEXT_PADDING = 16 };

/* For any one `hash`, no two words give the same result. */
static inline uint64_t mpy__mix_word(uint64_t hash, uint64_t word)
{
    return ((hash << 32 | hash >> 32) ^ word) * UINT64_C(0x9E3779B97F4A7C15);
}

static inline uint64_t mpy__load_word(const char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* The hash of `text`, from whose start 8 bytes can be read. Its last word may overlap another. */
MPY__INLINE uint64_t mpy__padded_hash(mpy__text text)
{
    static const char masks[16] = "\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF";
    uint64_t hash = 0;
    if (text.size <= sizeof hash)
        return mpy__mix_word(0, mpy__load_word(text.bytes) &
                                    mpy__load_word(masks + sizeof hash - text.size));
    for (size_t done = 0; done < text.size - sizeof hash; done += sizeof hash)
        hash = mpy__mix_word(hash, mpy__load_word(text.bytes + done));
    return mpy__mix_word(hash, mpy__load_word(text.bytes + text.size - sizeof hash));
}

/* Given equal hashes and sizes, the last words are equal if all the others are. */
MPY__INLINE bool mpy__is_symbol_of(const mpy__symbol *symbol, mpy__text text, uint64_t hash)
{
    if (symbol->hash != hash || symbol->text.size != text.size)
        return false;
    for (size_t done = 0; done + sizeof hash < text.size; done += sizeof hash)
        if (mpy__load_word(symbol->text.bytes + done) != mpy__load_word(text.bytes + done))
            return false;
    return true;
}

/* The high bits of a product are the ones that all of its input has a say in. */
static inline mpy__symbol **mpy__first_slot(const mpy__symbol_table *table, uint64_t hash)
{
    return &table->slots[hash >> table->shift];
}

/* The symbol by which a str is loaded as a qstr, or NULL. `text` lasts, and is padded. */
mpy__symbol *mpy__symbol_for_string(mpy__compiler *compiler, mpy__text text);

/* As mpy__intern(), for a text whose hash is known. */
mpy__symbol *mpy__intern_hashed(mpy__compiler *compiler, mpy__text text, uint64_t hash);

/* An empty table of 2 ** `bits` slots. */
mpy__symbol_table mpy__symbol_table_new(mpy__compiler *compiler, unsigned bits);

/* The symbols live on, but can no longer be found. */
void mpy__symbol_table_free(mpy__compiler *compiler, mpy__symbol_table *table);
