/*
 * The module random. It is the Mersenne Twister, seeded and drawn from as in CPython, so a program
 * that seeds it gets the same numbers from both.
 *
 * Here are the generator and the plain calls of the most used functions. Random, which derives from
 * the type _Twister, and all the rest are in python/random/.
 */
#include "object/container/items.h"
#include "object/container/sequence.h"
#include "object/number/number.h"
#include "object/text/str.h"
#include "stdlib/modules.h"
#include "vm/clock.h"

enum { STATE_WORDS = 624, FEEDBACK_OFFSET = 397, WORD_BITS = 32, FRESH_SEED_LIMBS = 4 };

typedef struct twister {
    uint32_t position;
    uint32_t words[STATE_WORDS];
} twister;

typedef struct twister_object {
    const mpy__type *type;
    twister *state;
} twister_object;

/* What the module's functions draw from. */
typedef struct shared_generator {
    twister *state;
    mpy__obj instance; /* The Random with the same state, once python/random/ has been loaded. */
} shared_generator;

static void twist(twister *state)
{
    uint32_t *words = state->words;
    for (size_t i = 0, next = 1, far = FEEDBACK_OFFSET; i < STATE_WORDS; i++) {
        uint32_t mixed = (words[i] & 0x80000000U) | (words[next] & 0x7FFFFFFFU);
        words[i] = words[far] ^ mixed >> 1 ^ (-(mixed & 1) & 0x9908B0DFU);
        next = next + 1 < STATE_WORDS ? next + 1 : 0;
        far = far + 1 < STATE_WORDS ? far + 1 : 0;
    }
    state->position = 0;
}

MPY__INLINE uint32_t next_word(twister *state)
{
    if (MPY__UNLIKELY(state->position == STATE_WORDS))
        twist(state);
    uint32_t word = state->words[state->position++];
    word ^= word >> 11;
    word ^= word << 7 & 0x9D2C5680U;
    word ^= word << 15 & 0xEFC60000U;
    return word ^ word >> 18;
}

/* From 1 to 64 bits. */
MPY__INLINE uint64_t next_bits(twister *state, size_t count)
{
    uint64_t low = next_word(state);
    if (count <= WORD_BITS)
        return low >> (WORD_BITS - count);
    return low | (uint64_t)(next_word(state) >> (64 - count)) << WORD_BITS;
}

/* One round of seeding. Returns the position after `at`, which passes over the first word. */
static size_t stir(uint32_t *words, size_t at, uint32_t factor, uint32_t addend)
{
    words[at] = (words[at] ^ (words[at - 1] ^ words[at - 1] >> 30) * factor) + addend;
    if (at + 1 < STATE_WORDS)
        return at + 1;
    words[0] = words[at];
    return 1;
}

/* Matsumoto and Nishimura's seeding from an array, here the words of a magnitude. */
static void seed_with(twister *state, mpy__bigint key)
{
    uint32_t *words = state->words;
    words[0] = 19650218U;
    for (uint32_t i = 1; i < STATE_WORDS; i++)
        words[i] = 1812433253U * (words[i - 1] ^ words[i - 1] >> 30) + i;

    size_t key_words = key.size > 0 ? (mpy__bigint_bit_length(key) + WORD_BITS - 1) / WORD_BITS : 1;
    size_t at = 1;
    for (size_t round = 0; round < MPY__MAX(key_words, STATE_WORDS); round++) {
        size_t index = round % key_words;
        mpy__limb word = key.size > 0 ? key.limbs[index / 2] >> index % 2 * WORD_BITS : 0;
        at = stir(words, at, 1664525U, (uint32_t)(word + index));
    }
    for (size_t round = 1; round < STATE_WORDS; round++)
        at = stir(words, at, 1566083941U, -(uint32_t)at);
    words[0] = 0x80000000U;
    state->position = STATE_WORDS;
}

/* From the host or the system, if there is entropy. Otherwise it follows from the state so far. */
static void seed_afresh(mpy_vm *vm, twister *state)
{
    mpy__limb key[FRESH_SEED_LIMBS];
    for (size_t i = 0; i < FRESH_SEED_LIMBS; i++)
        key[i] = next_bits(state, MPY__LIMB_BITS);
    if (mpy__has_entropy(vm))
        mpy__read_entropy(vm, key, sizeof key);
    seed_with(state, mpy__bigint_trim(key, FRESH_SEED_LIMBS, false));
}

static shared_generator *shared_of(mpy_vm *vm)
{
    static const char key;
    shared_generator *shared = mpy__vm_state(vm, &key, sizeof *shared);
    if (MPY__UNLIKELY(!shared->state)) {
        twister *state = mpy__new_bytes(vm, sizeof *state);
        seed_afresh(vm, state);
        MPY__STORE(vm, shared->state, state);
    }
    return shared;
}

static twister *twister_of(mpy_vm *vm)
{
    return shared_of(vm)->state;
}

/* `seed` is None, an int, or something that stands for its hash. */
static void reseed(mpy_vm *vm, twister *state, mpy__obj seed)
{
    mpy__charge(vm, STATE_WORDS);
    if (seed == MPY__NONE) {
        seed_afresh(vm, state);
        return;
    }
    if (!mpy__is_int(seed))
        seed = mpy__int_from_unsigned(vm, (uint64_t)mpy__hash(vm, seed));
    mpy__bigint key = MPY__INT_VALUE(seed);
    mpy__charge(vm, key.size);
    seed_with(state, key);
}

static mpy__obj random_bits(mpy_vm *vm, twister *state, size_t count)
{
    if (count <= MPY__LIMB_BITS)
        return mpy__int_from_unsigned(vm, count > 0 ? next_bits(state, count) : 0);
    size_t size = (count + MPY__LIMB_BITS - 1) / MPY__LIMB_BITS;
    mpy__limb *limbs = mpy__int_allocate_limbs(MPY__INT_CONTEXT(vm), size);
    mpy__charge(vm, size);
    for (size_t i = 0; i < size; i++, count -= MPY__LIMB_BITS) {
        mpy__pace(vm, i);
        limbs[i] = next_bits(state, MPY__MIN(count, MPY__LIMB_BITS));
    }
    return mpy__int_adopt(vm, mpy__bigint_trim(limbs, size, false));
}

/* `limit` is positive. */
static int64_t small_below(mpy_vm *vm, twister *state, int64_t limit)
{
    size_t count = 64 - (size_t)__builtin_clzll((uint64_t)limit);
    int64_t number = (int64_t)next_bits(state, count);
    while (number >= limit) {
        mpy__charge(vm, 1); /* setstate() decides how often this repeats. */
        number = (int64_t)next_bits(state, count);
    }
    return number;
}

static mpy__obj random_below(mpy_vm *vm, twister *state, mpy__obj limit)
{
    mpy__bigint value = MPY__INT_VALUE(limit);
    if (value.is_negative || value.size == 0)
        mpy__raise(vm, &mpy__type_ValueError, "empty range");
    if (mpy__is_small(limit))
        return mpy__small(small_below(vm, state, mpy__small_value(limit)));
    mpy__obj number;
    do
        number = random_bits(vm, state, mpy__bigint_bit_length(value));
    while (mpy__int_order(vm, number, limit) >= 0);
    return number;
}

static double random_fraction(twister *state)
{
    int64_t high = (int64_t)next_bits(state, 27);
    int64_t low = (int64_t)next_bits(state, 26);
    return (double)(high << 26 | low) * 0x1p-53;
}

static size_t expect_bit_count(mpy_vm *vm, mpy__obj value)
{
    int64_t count = mpy__expect_int(vm, value);
    if (count < 0)
        mpy__raise(vm, &mpy__type_ValueError, "number of bits must not be negative");
    return mpy__saturated_size(count);
}

/* The type _Twister */

static mpy__obj twister_make(mpy_vm *vm, const mpy__type *type, MPY__UNUSED const mpy__args *args)
{
    static const char key;
    uint64_t *made = mpy__vm_state(vm, &key, sizeof *made);
    twister *state = mpy__new_bytes(vm, sizeof *state);
    /* Without entropy, this is what makes the generators of one VM differ. */
    reseed(vm, state, mpy__int_from_unsigned(vm, ++*made));
    twister_object *self = mpy__object_new(vm, type, sizeof *self);
    self->state = state;
    return MPY__OBJ(self);
}

static const mpy__type twister_type;

static twister_object *expect_twister(mpy_vm *vm, mpy__obj value)
{
    if (!mpy__is_instance(value, &twister_type))
        mpy__raise(vm, &mpy__type_TypeError, "expected a Random, not %s",
                   mpy__type_name_of(vm, value));
    return mpy__pointer(value);
}

static mpy__obj twister_random(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__float_new(vm, random_fraction(expect_twister(vm, argv[0])->state));
}

static mpy__obj twister_getrandbits(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return random_bits(vm, expect_twister(vm, argv[0])->state, expect_bit_count(vm, argv[1]));
}

static mpy__obj twister_below(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return random_below(vm, expect_twister(vm, argv[0])->state, mpy__expect_index(vm, argv[1]));
}

static mpy__obj twister_reseed(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    reseed(vm, expect_twister(vm, argv[0])->state, argv[1]);
    return MPY__NONE;
}

/* A tuple of the words and then the position. */
static mpy__obj twister_save(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const twister *state = expect_twister(vm, argv[0])->state;
    mpy__charge_items(vm, STATE_WORDS);
    mpy__tuple *saved = mpy__tuple_allocate(vm, STATE_WORDS + 1);
    for (size_t i = 0; i < STATE_WORDS; i++)
        saved->items[i] = mpy__small(state->words[i]);
    saved->items[STATE_WORDS] = mpy__small(state->position);
    return MPY__OBJ(saved);
}

static mpy__obj twister_restore(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    twister_object *self = expect_twister(vm, argv[0]);
    if (!mpy__has_layout(argv[1], MPY__LAYOUT_TUPLE))
        mpy__raise(vm, &mpy__type_TypeError, "state vector must be a tuple");
    const mpy__tuple *saved = mpy__pointer(argv[1]);
    if (saved->count != STATE_WORDS + 1)
        mpy__raise(vm, &mpy__type_ValueError, "state vector is the wrong size");
    mpy__charge_items(vm, STATE_WORDS);
    twister *state = mpy__new_bytes(vm, sizeof *state);
    for (size_t i = 0; i < STATE_WORDS; i++)
        state->words[i] = (uint32_t)mpy__expect_int(vm, saved->items[i]);
    int64_t position = mpy__expect_int(vm, saved->items[STATE_WORDS]);
    if (position < 0 || position > STATE_WORDS)
        mpy__raise(vm, &mpy__type_ValueError, "invalid state");
    state->position = (uint32_t)position;
    *self->state = *state;
    return MPY__NONE;
}

/* Makes this the generator behind the module's functions. */
static mpy__obj twister_share(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    twister_object *self = expect_twister(vm, argv[0]);
    shared_generator *shared = shared_of(vm);
    MPY__STORE(vm, self->state, shared->state);
    MPY__STORE(vm, shared->instance, argv[0]);
    return MPY__NONE;
}

static const mpy__builtin twister_methods[] = {
    MPY__METHOD(MPY_QSTR_random, twister_random, 1, 1),
    MPY__METHOD(MPY_QSTR_getrandbits, twister_getrandbits, 2, 2),
    MPY__METHOD(MPY_QSTR__below, twister_below, 2, 2),
    MPY__METHOD(MPY_QSTR__reseed, twister_reseed, 2, 2),
    MPY__METHOD(MPY_QSTR__save, twister_save, 1, 1),
    MPY__METHOD(MPY_QSTR__restore, twister_restore, 2, 2),
    MPY__METHOD(MPY_QSTR__share, twister_share, 1, 1),
    { 0 },
};

static const mpy__type twister_type = {
    .type = &mpy__type_type,
    .name = MPY_QSTR__Twister,
    .flags = MPY__TYPE_SUBCLASSABLE,
    .methods = twister_methods,
    .make = twister_make,
};

/* The module's functions */

/* Passes a call on to the shared Random, which takes keywords and more kinds of argument. */
static mpy__obj call_in_python(mpy_vm *vm, mpy__obj name, const mpy__args *args)
{
    shared_generator *shared = shared_of(vm);
    if (shared->instance == MPY__NULL)
        mpy__get_attr(vm, vm->library->module(vm, MPY_QSTR_random, true), MPY_QSTR_Random);
    if (shared->instance == MPY__NULL)
        mpy__raise(vm, &mpy__type_TypeError, "this call needs random.Random");
    return mpy__call_with(vm, mpy__get_attr(vm, shared->instance, name), args);
}

static mpy__obj random_choice(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    uint64_t length = mpy__length(vm, argv[0]);
    if (length == 0)
        mpy__raise(vm, &mpy__type_IndexError, "Cannot choose from an empty sequence");
    return mpy__get_item(vm, argv[0],
                         random_below(vm, twister_of(vm), mpy__int_from_unsigned(vm, length)));
}

static mpy__obj random_getrandbits(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return random_bits(vm, twister_of(vm), expect_bit_count(vm, argv[0]));
}

static mpy__obj random_randint(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__obj least = mpy__expect_index(vm, argv[0]);
    mpy__obj span = mpy__int_binary(vm, MPY__OP_SUBTRACT, mpy__expect_index(vm, argv[1]), least);
    mpy__obj count = mpy__int_binary(vm, MPY__OP_ADD, span, MPY__SMALL(1));
    return mpy__int_binary(vm, MPY__OP_ADD, least, random_below(vm, twister_of(vm), count));
}

static mpy__obj random_random(mpy_vm *vm, MPY__UNUSED size_t argc, MPY__UNUSED const mpy__obj *argv)
{
    return mpy__float_new(vm, random_fraction(twister_of(vm)));
}

static mpy__obj random_randrange(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__obj start = mpy__expect_index(vm, argv[0]);
    if (argc == 1)
        return random_below(vm, twister_of(vm), start);
    mpy__obj stop = mpy__expect_index(vm, argv[1]);
    mpy__obj step = argc > 2 ? mpy__expect_index(vm, argv[2]) : MPY__SMALL(1);
    if (step == MPY__SMALL(0))
        mpy__raise(vm, &mpy__type_ValueError, "zero step");

    /* Rounding the way back down rounds the count up. */
    mpy__obj way_back = mpy__int_binary(vm, MPY__OP_SUBTRACT, start, stop);
    mpy__obj steps_back = mpy__int_binary(vm, MPY__OP_FLOOR_DIVIDE, way_back, step);
    mpy__obj index = random_below(vm, twister_of(vm),
                                  mpy__int_binary(vm, MPY__OP_SUBTRACT, MPY__SMALL(0), steps_back));
    return mpy__int_binary(vm, MPY__OP_ADD, start,
                           mpy__int_binary(vm, MPY__OP_MULTIPLY, index, step));
}

static mpy__obj random_seed(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    shared_generator *shared = shared_of(vm);
    mpy__obj seed = argc > 0 ? argv[0] : MPY__NONE;
    bool is_plain = seed == MPY__NONE || mpy__is_int(seed) || mpy__is_float(seed);
    if (!is_plain || shared->instance != MPY__NULL) /* gauss() may have a number put by. */
        return call_in_python(vm, MPY_QSTR_seed, &(mpy__args){ argc, argv, 0, NULL });
    reseed(vm, shared->state, seed);
    return MPY__NONE;
}

static mpy__obj random_shuffle(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    twister *state = twister_of(vm);
    for (int64_t count = (int64_t)mpy__length(vm, argv[0]); count > 1; count--) {
        mpy__charge(vm, 1);
        mpy__obj last = mpy__int_new(vm, count - 1);
        mpy__obj chosen = mpy__int_new(vm, small_below(vm, state, count));
        mpy__obj chosen_item = mpy__get_item(vm, argv[0], chosen);
        mpy__obj last_item = mpy__get_item(vm, argv[0], last);
        mpy__set_item(vm, argv[0], last, chosen_item);
        mpy__set_item(vm, argv[0], chosen, last_item);
    }
    return MPY__NONE;
}

static mpy__obj random_uniform(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    double from = mpy__expect_float(vm, argv[0]);
    double to = mpy__expect_float(vm, argv[1]);
    return mpy__float_new(vm, from + (to - from) * random_fraction(twister_of(vm)));
}

/* Defines NAME_plain, for calls with `least` to `most` positional arguments, and NAME_general. */
#define ENTRY_POINTS(name, qstr, least, most)                                   \
    static mpy__obj name##_general(mpy_vm *vm, const mpy__args *args)           \
    {                                                                           \
        return call_in_python(vm, qstr, args);                                  \
    }                                                                           \
    static mpy__obj name##_plain(mpy_vm *vm, size_t argc, const mpy__obj *argv) \
    {                                                                           \
        if (MPY__LIKELY(argc - (least) <= (most) - (least)))                    \
            return name(vm, argc, argv);                                        \
        return name##_general(vm, &(mpy__args){ argc, argv, 0, NULL });         \
    }

ENTRY_POINTS(random_choice, MPY_QSTR_choice, 1, 1)
ENTRY_POINTS(random_randint, MPY_QSTR_randint, 2, 2)
ENTRY_POINTS(random_randrange, MPY_QSTR_randrange, 1, 3)
ENTRY_POINTS(random_seed, MPY_QSTR_seed, 0, 1)
ENTRY_POINTS(random_shuffle, MPY_QSTR_shuffle, 1, 1)
ENTRY_POINTS(random_uniform, MPY_QSTR_uniform, 2, 2)

#define BOTH_WAYS(qstr, name) \
    MPY__BUILTIN(MPY__BIND_NOTHING, qstr, name##_plain, name##_general, 0, MPY__ANY_COUNT)

static const mpy__builtin functions[] = {
    BOTH_WAYS(MPY_QSTR_choice, random_choice),
    MPY__FUNCTION(MPY_QSTR_getrandbits, random_getrandbits, 1, 1),
    BOTH_WAYS(MPY_QSTR_randint, random_randint),
    MPY__FUNCTION(MPY_QSTR_random, random_random, 0, 0),
    BOTH_WAYS(MPY_QSTR_randrange, random_randrange),
    BOTH_WAYS(MPY_QSTR_seed, random_seed),
    BOTH_WAYS(MPY_QSTR_shuffle, random_shuffle),
    BOTH_WAYS(MPY_QSTR_uniform, random_uniform),
    { 0 },
};

static const mpy__member members[] = {
    { MPY_QSTR__Twister, .object = &twister_type },
    { 0 },
};

const mpy__module_definition mpy__module_random = {
    .name = MPY_QSTR_random,
    .functions = functions,
    .members = members,
};
