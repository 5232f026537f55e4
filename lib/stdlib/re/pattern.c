/* The pattern object, and the cache of those that were compiled lately. Its methods are in re.c. */
#include "stdlib/re/re.h"

#include "object/container/dict.h"
#include "object/number/int.h"

enum { CACHE_SETS = 32, CACHE_WAYS = 8, LONGEST_SOURCE_SHOWN = 200 };

/* A pattern's hash chooses its set. In a set, the most recently used comes first. */
typedef struct cache {
    mpy__re_pattern *sets[CACHE_SETS][CACHE_WAYS];
} cache;

static cache *cache_of(mpy_vm *vm)
{
    static const char key;
    return mpy__vm_state(vm, &key, sizeof(cache));
}

void mpy__re_purge(mpy_vm *vm)
{
    memset(cache_of(vm), 0, sizeof(cache));
}

static mpy__re_pattern *pattern_new(mpy_vm *vm, mpy__obj source, uint32_t flags)
{
    mpy__re_pattern *self = mpy__object_new(vm, &mpy__type_re_pattern, sizeof *self);
    self->source = source;
    self->given_flags = flags;
    self->is_text = mpy__is_str(source);
    mpy__re_compile(vm, self);
    return self;
}

/* These two look at the text alone, whatever methods a subclass of str or bytes has. */
static uint32_t hash_of_source(mpy_vm *vm, mpy__obj source)
{
    if (mpy__is_str(source))
        return mpy__str_hash(vm, source);
    return (uint32_t)mpy__type_bytes.hash(vm, source);
}

static bool has_source(mpy_vm *vm, const mpy__re_pattern *self, mpy__obj source)
{
    if (self->source == source)
        return true;
    if (self->is_text != mpy__is_str(source) ||
        hash_of_source(vm, self->source) != hash_of_source(vm, source))
        return false;
    mpy__text text = mpy__expect_data(vm, source);
    mpy__charge_bytes(vm, text.size);
    return mpy__text_equal(mpy__expect_data(vm, self->source), text);
}

static mpy__re_pattern *cached_pattern(mpy_vm *vm, mpy__obj source, uint32_t flags)
{
    mpy__re_pattern **recent = cache_of(vm)->sets[hash_of_source(vm, source) % CACHE_SETS];
    size_t place = 0;
    while (place < CACHE_WAYS && !(recent[place] && recent[place]->given_flags == flags &&
                                   has_source(vm, recent[place], source)))
        place++;
    mpy__re_pattern *pattern = place < CACHE_WAYS ? recent[place] : pattern_new(vm, source, flags);
    for (place = MPY__MIN(place, CACHE_WAYS - 1); place > 0; place--)
        MPY__STORE(vm, recent[place], recent[place - 1]);
    MPY__STORE(vm, recent[0], pattern);
    return pattern;
}

mpy__re_pattern *mpy__re_pattern_of(mpy_vm *vm, mpy__obj source, mpy__obj flags)
{
    int64_t bits = mpy__expect_int(vm, flags);
    if (mpy__is_exactly(source, &mpy__type_re_pattern)) {
        if (bits != 0)
            mpy__raise(vm, &mpy__type_ValueError,
                       "cannot process flags argument with a compiled pattern");
        return mpy__pointer(source);
    }
    if (!mpy__is_str(source) && !mpy__is_bytes(source))
        mpy__raise(vm, &mpy__type_TypeError, "first argument must be string or compiled pattern");
    return cached_pattern(vm, source, (uint32_t)bits);
}

/* A str as bytes, or a buffer as a str. */
static mpy__obj other_kind(mpy_vm *vm, mpy__obj value)
{
    mpy__text text = mpy__expect_data(vm, value);
    return mpy__is_str(value) ? mpy__bytes_new(vm, text) : mpy__str_decode(vm, text);
}

static void check_is_string(mpy_vm *vm, mpy__obj value)
{
    if (!mpy__is_str(value) && !mpy__try_view(vm, value, &(mpy__view){ 0 }))
        mpy__raise(vm, &mpy__type_TypeError, "expected string or bytes-like object, got '%s'",
                   mpy__type_name_of(vm, value));
}

mpy__re_pattern *mpy__re_pattern_for(mpy_vm *vm, mpy__re_pattern *pattern, mpy__obj subject)
{
    check_is_string(vm, subject);
    if (mpy__is_str(subject) == pattern->is_text)
        return pattern;
    if (!mpy__dialect_re_is_lenient(vm->dialect))
        mpy__raise(vm, &mpy__type_TypeError, "cannot use a %s pattern on a %s-like object",
                   pattern->is_text ? "string" : "bytes", pattern->is_text ? "bytes" : "string");
    uint32_t flags = pattern->given_flags & ~(uint32_t)MPY__RE_ALPHABETS;
    return cached_pattern(vm, other_kind(vm, pattern->source), flags | MPY__RE_ASCII);
}

mpy__obj mpy__re_expect_kind(mpy_vm *vm, const mpy__re_pattern *pattern, mpy__obj value)
{
    check_is_string(vm, value);
    if (pattern->is_text ? mpy__is_str(value) : mpy__is_bytes(value))
        return value;
    if (!pattern->is_text && !mpy__is_str(value))
        return mpy__bytes_new(vm, mpy__expect_data(vm, value));
    if (!mpy__dialect_re_is_lenient(vm->dialect))
        mpy__raise_wrong_type(vm, pattern->is_text ? &mpy__type_str : &mpy__type_bytes, value);
    return other_kind(vm, value);
}

mpy__obj mpy__re_copy(MPY__UNUSED mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return argv[0];
}

static int64_t pattern_hash(mpy_vm *vm, mpy__obj pattern)
{
    const mpy__re_pattern *self = mpy__pointer(pattern);
    return hash_of_source(vm, self->source) ^ self->flags;
}

static mpy__obj pattern_compare(mpy_vm *vm, mpy__binary_op op, mpy__obj pattern, mpy__obj other)
{
    if ((op != MPY__OP_EQUAL && op != MPY__OP_NOT_EQUAL) ||
        !mpy__is_exactly(other, &mpy__type_re_pattern))
        return MPY__NOT_IMPLEMENTED;
    const mpy__re_pattern *left = mpy__pointer(pattern);
    const mpy__re_pattern *right = mpy__pointer(other);
    bool is_equal = left->flags == right->flags && has_source(vm, left, right->source);
    return mpy__bool(is_equal == (op == MPY__OP_EQUAL));
}

static mpy__obj pattern_get_attr(mpy_vm *vm, mpy__obj pattern, mpy__obj name)
{
    const mpy__re_pattern *self = mpy__pointer(pattern);
    switch (name) {
    case MPY_QSTR_pattern:
        return self->source;
    case MPY_QSTR_flags:
        return mpy__small(self->flags);
    case MPY_QSTR_groups:
        return mpy__small((int64_t)self->group_count);
    case MPY_QSTR_groupindex:
        return MPY__OBJ(mpy__dict_read_only_copy(vm, self->group_names));
    default:
        return MPY__NULL;
    }
}

static void print_flags(uint32_t flags, mpy__writer *out)
{
    /* By bit, from MPY__RE_IGNORECASE up. */
    static const char names[][12] = { "IGNORECASE", "LOCALE",  "MULTILINE", "DOTALL",
                                      "UNICODE",    "VERBOSE", "DEBUG",     "ASCII" };
    const char *separator = ", ";
    for (size_t i = 0; i < MPY__COUNT(names); i++) {
        uint32_t flag = (uint32_t)MPY__RE_IGNORECASE << i;
        if (flags & flag) {
            mpy__write_format(out, "%sre.%s", separator, names[i]);
            separator = "|";
        }
        flags &= ~flag;
    }
    if (flags != 0)
        mpy__write_format(out, "%s0x%x", separator, flags);
}

static void pattern_print(mpy_vm *vm, mpy__obj pattern, MPY__UNUSED mpy__print_style style,
                          mpy__writer *out)
{
    const mpy__re_pattern *self = mpy__pointer(pattern);
    mpy__text shown = mpy__str_text(vm, mpy__to_str(vm, self->source, MPY__PRINT_REPR));
    mpy__write_string(out, "re.compile(");
    mpy__write(
        out, (mpy__text){ shown.bytes, mpy__skip_characters(vm, shown, 0, LONGEST_SOURCE_SHOWN) });
    print_flags(self->flags & ~(uint32_t)MPY__RE_UNICODE, out);
    mpy__write_byte(out, ')');
}

const mpy__type mpy__type_re_pattern = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_Pattern,
    .module = MPY_QSTR_re,
    .methods = mpy__re_pattern_methods,
    .release = mpy__re_release,
    .print = pattern_print,
    .hash = pattern_hash,
    .compare = pattern_compare,
    .get_attr = pattern_get_attr,
};
