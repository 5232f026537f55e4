/* Moving values in bulk, as CBOR and as pickle. */
#include "vm_fixture.h"

typedef struct encoding {
    uint8_t bytes[64 * KIB];
    size_t size;
} encoding;

static encoding written;
static mpy_transfer_format format; /* That of the test which is running. */

#define OPTIONS(...) \
    (&(mpy_transfer_options){ sizeof(mpy_transfer_options), .format = format, __VA_ARGS__ })

static mpy_status collect(void *userdata, const char *bytes, size_t size)
{
    if (size > sizeof written.bytes - written.size)
        return MPY_ERR_RANGE;
    memcpy(written.bytes + written.size, bytes, size);
    written.size += size;
    return MPY_OK;
}

static mpy_status encode(fixture *f, mpy_value value, uint32_t flags)
{
    written.size = 0;
    return mpy_value_encode(f->vm, value, OPTIONS(.flags = flags), collect, NULL, next_error(f));
}

static mpy_status decode(fixture *f, uint32_t flags, mpy_value *value)
{
    return mpy_value_decode(f->vm, written.bytes, written.size, OPTIONS(.flags = flags), value,
                            next_error(f));
}

/* Spaces in `hex` are for the reader. */
static encoding from_hex(const char *hex)
{
    encoding result = { .size = 0 };
    while (*(hex += strspn(hex, " "))) {
        result.bytes[result.size++] = (uint8_t)strtoul((char[]){ hex[0], hex[1], 0 }, NULL, 16);
        hex += 2;
    }
    return result;
}

static void assert_encodes(fixture *f, const char *source, uint32_t flags, const char *hex)
{
    encoding expected = from_hex(hex);
    assert_ok(encode(f, eval(f, source), flags));
    if (written.size != expected.size || memcmp(written.bytes, expected.bytes, written.size) != 0)
        fail_msg("%s does not encode as %s", source, hex);
}

static void assert_decodes(fixture *f, const char *hex, const char *repr)
{
    mpy_value value;
    written = from_hex(hex);
    if (decode(f, 0, &value) != MPY_OK)
        fail_msg("%s: %s", hex, mpy_error_message(f->error));
    assert_repr(f, value, repr);
}

/* Sets the global `copy` to what comes back of the global `original`. */
static void copy_original(fixture *f, uint32_t flags)
{
    mpy_value copy;
    assert_ok(encode(f, eval(f, "original"), flags));
    assert_ok(decode(f, flags, &copy));
    assert_ok(mpy_vm_set_global(f->vm, "copy", copy, NULL));
    assert_ok(mpy_value_release(f->vm, copy));
}

static void each_type_has_its_shortest_encoding(void **state)
{
    static const char *const pairs[][2] = {
        { "None", "f6" },
        { "[False, True]", "82 f4 f5" },
        { "[23, 24, 255, 256]", "84 17 1818 18ff 190100" },
        { "[65535, 65536, 4294967296]", "83 19ffff 1a00010000 1b0000000100000000" },
        { "[-1, -24, -25]", "83 20 37 3818" },
        { "4611686018427387904", "1b 4000000000000000" },
        { "18446744073709551615", "1b ffffffffffffffff" },
        { "18446744073709551616", "c2 49 010000000000000000" },
        { "-18446744073709551616", "3b ffffffffffffffff" },
        { "-18446744073709551618", "c3 49 010000000000000001" },
        { "[-0.0, 1e+300]", "82 fb8000000000000000 fb7e37e43c8800759c" },
        { "['', 'a\\x00', b'\\xff']", "83 60 626100 41ff" },
        { "{'b': [], 'a': {}}", "a2 6162 80 6161 a0" },
        { "{(1,): ()}", "a1 da6d707974 81 01 da6d707974 80" },
        { "{frozenset({7})}", "d90102 81 da6d707966 81 07" },
        { "bytearray(b'z')", "da6d707962 417a" },
        { "(1+2j)", "d9a7f8 82 fb3ff0000000000000 fb4000000000000000" },
    };
    fixture *f = *state;
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        assert_encodes(f, pairs[i][0], 0, pairs[i][1]);
        assert_decodes(f, pairs[i][1], pairs[i][0]);
    }
}

static void what_other_encoders_write_is_read(void **state)
{
    fixture *f = *state;
    assert_decodes(f, "85 f93e00 f9c400 f90001 f9fc00 f97e00",
                   "[1.5, -4.0, 5.960464477539063e-08, -inf, nan]");
    assert_decodes(f, "83 fa3fc00000 f7 1b0000000000000005", "[1.5, None, 5]");
    assert_decodes(f, "9f 01 bf 6161 9fff ff 5f 4101 40 4102 ff 7f 6161 6162 ff ff",
                   "[1, {'a': []}, b'\\x01\\x02', 'ab']");
    assert_decodes(f, "82 c2 40 c3 42 0001", "[0, -2]");
    assert_decodes(f, "d9d9f7 a2 01 02 01 03", "{1: 3}");
    assert_decodes(f, "a1 82 80 d90102 81 01 00", "{((), frozenset({1})): 0}");
    assert_decodes(f, "82 d81c 6161 d81d 00", "['a', 'a']");
    assert_decodes(f, "d9a7f8 82 01 f93e00", "(1+1.5j)");
}

static void assert_damaged(fixture *f, const char *hex, const char *fault)
{
    mpy_value value = 1;
    written = from_hex(hex);
    assert_int_equal(decode(f, 0, &value), MPY_ERR_DAMAGED);
    assert_contains(mpy_error_message(f->error), fault);
    assert_int_equal(value, 0);
}

static void a_fault_is_named_with_its_offset(void **state)
{
    static const char *const pairs[][2] = {
        { "", "offset 0: it ends too soon" },
        { "81 1900", "offset 3: it ends too soon" },
        { "5b ffffffffffffffff 00", "offset 10: it ends too soon" },
        { "9f 01", "offset 2: it ends too soon" },
        { "01 02", "offset 1: bytes follow" },
        { "81 1c", "offset 1: no item starts" },
        { "81 ff", "offset 1: no item starts" },
        { "bf 01 ff", "offset 2: no item starts" },
        { "df 00", "offset 0: no item starts" },
        { "f8 20", "offset 0: this simple value" },
        { "9b 7fffffffffffffff", "offset 0: there are too few bytes" },
        { "83 83 00 00 00", "offset 1: there are too few bytes" },
        { "62 61ff", "offset 2: the text is not UTF-8" },
        { "a1 63 eda080 00", "offset 2: the text is not UTF-8" },
        { "7f 61c3 61a9 ff", "offset 2: the text is not UTF-8" },
        { "7f 4161 ff", "offset 1: this type of item" },
        { "5f 5f ff ff", "offset 1: a chunk has no length" },
        { "c0 60", "offset 0: the tag is unknown" },
        { "c2 01", "offset 1: this type of item" },
        { "a1 a0 00", "offset 1: this cannot be in a key" },
        { "d90102 81 da6d707962 40", "offset 4: this cannot be in a key" },
        { "82 d81c 01 a1 d81d 00 00", "offset 5: this cannot be in a key" },
        { "d81d 00", "offset 2: no finished item" },
        { "d81c da6d707974 81 d81d 00", "offset 10: no finished item" },
        { "d9a7f8 81 01", "offset 3: a complex number" },
        { "d9a7f8 82 01 60", "offset 3: a complex number" },
        { "da6d707968 01", "offset 0: a handle needs" },
    };
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
        assert_damaged(*state, pairs[i][0], pairs[i][1]);
}

#define BUILTINS "8c08 6275696c74696e73 "

static void what_a_pickler_writes_is_read(void **state)
{
    fixture *f = *state;
    assert_decodes(f, "8004 95 0900000000000000 8a06 0000000000ff 2e", "-1099511627776");
    assert_decodes(f, "4bff 4d0001 4afeffffff 87 2e", "(255, 256, -2)");
    assert_decodes(f, "5d 7d 4e 29 73 61 28 88 89 85 65 2e", "[{None: ()}, True, (False,)]");
    assert_decodes(f, "7d 28 4b01 4e 75 28 4b02 4e 75 2e", "{1: None, 2: None}");
    assert_decodes(f, BUILTINS "8c04 6c697374 93 5d 85 52 2e", "[]");
}

static void a_fault_in_a_pickle_is_named_with_its_offset(void **state)
{
    static const char *const pairs[][2] = {
        { "4e", "offset 1: it ends too soon" },
        { "58 ffffffff 2e", "offset 6: it ends too soon" },
        { "4e 2e 2e", "offset 2: bytes follow" },
        { "2e", "offset 0: it does not end with one value" },
        { "28 2e", "offset 1: it does not end with one value" },
        { "4e 4e 2e", "offset 2: it does not end with one value" },
        { "5d 94 2e", "offset 1: the instruction is unknown" },
        { "4e 28 85 2e", "offset 2: too few values" },
        { "28 4e 65 2e", "offset 2: too few values" },
        { "5d 65 2e", "offset 1: there is no mark" },
        { "7d 4e 61 2e", "offset 2: the wrong type" },
        { "5d 7100 2e", "offset 1: the wrong type" },
        { "8c00 7100 6801 2e", "offset 4: the memo has nothing" },
        { "7d 28 4e 75 2e", "offset 3: a key has no value" },
        { "28 5d 91 2e", "offset 2: a key cannot be hashed" },
        { "8c03 eda080 2e", "offset 2: the text is not UTF-8" },
        { "8c02 6f73 8c00 93 2e", "offset 6: only builtins" },
        { BUILTINS "8c04 6576616c 93 8c01 31 85 52 2e", "offset 21: this call is not allowed" },
        { BUILTINS "8c05 6279746573 93 4b09 85 52 2e", "offset 21: this call is not allowed" },
        { BUILTINS "8c02 6964 93 4b01 85 52 2e", "offset 18: a handle needs" },
    };
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
        assert_damaged(*state, pairs[i][0], pairs[i][1]);
}

static void the_limits_are_exact(void **state)
{
    fixture *f = *state;
    mpy_value value = eval(f, "[{'key': (b'12345',)}, []]");
    enum { SIZE = 6 * 8 + 3 + 5, DEPTH = 3 };
    written.size = 0;
    assert_ok(mpy_value_encode(f->vm, value, OPTIONS(.size_limit = SIZE, .depth_limit = DEPTH),
                               collect, NULL, NULL));
    assert_int_equal(mpy_value_encode(f->vm, value, OPTIONS(.size_limit = SIZE - 1), collect, NULL,
                                      next_error(f)),
                     MPY_ERR_RANGE);
    assert_string_equal(mpy_error_message(f->error),
                        "a copy of the value would be larger than 55 bytes");
    assert_int_equal(mpy_value_encode(f->vm, value, OPTIONS(.depth_limit = DEPTH - 1), collect,
                                      NULL, next_error(f)),
                     MPY_ERR_RANGE);
    assert_string_equal(mpy_error_message(f->error),
                        "the value is cyclic, or nested more than 2 deep");
}

static void plain_encoding_has_no_tags(void **state)
{
    assert_encodes(*state, "(1,), {2}, frozenset(), bytearray(1), 0j", MPY_TRANSFER_PLAIN,
                   "85 8101 8102 80 4100 82 fb0000000000000000 fb0000000000000000");
}

static void a_subclass_passes_as_its_base_and_runs_no_code(void **state)
{
    fixture *f = *state;
    run(f, "def sub(base, *arguments):\n"
           "    refuse = lambda *_: 1 / 0\n"
           "    names = '__iter__', '__len__', '__getitem__', '__index__', '__rsub__', 'items'\n"
           "    return type('Sub', (base,), dict.fromkeys(names, refuse))(*arguments)");
    assert_encodes(f, "[sub(list, [1]), sub(dict, {2: 3}), sub(int, -4), sub(str, 'a')]", 0,
                   "84 8101 a10203 23 6161");
    assert_int_equal(encode(f, eval(f, "sub(set)"), 0), MPY_ERR_TYPE);
}

static void other_objects_pass_only_as_handles(void **state)
{
    fixture *f = *state;
    run(f, "original = [len, {object(): ...}, {1}, bytearray(1)]");
    assert_int_equal(encode(f, eval(f, "[range(1)]"), 0), MPY_ERR_TYPE);
    assert_string_equal(mpy_error_message(f->error), "cannot encode 'range' object");
    copy_original(f, MPY_TRANSFER_HANDLES);
    assert_eval(f, "copy == original, [a is b for a, b in zip(copy, original)]",
                "(True, [True, False, False, False])");
    copy_original(f, MPY_TRANSFER_HANDLES | MPY_TRANSFER_NO_SETS);
    assert_eval(f, "[a is b for a, b in zip(copy, original)]", "[True, False, True, False]");
    copy_original(f, MPY_TRANSFER_HANDLES | MPY_TRANSFER_NO_BYTEARRAYS);
    assert_eval(f, "[a is b for a, b in zip(copy, original)]", "[True, False, False, True]");
    mpy_value bytes;
    assert_ok(encode(f, eval(f, "bytearray(b'a')"), 0));
    assert_ok(decode(f, MPY_TRANSFER_NO_BYTEARRAYS, &bytes));
    assert_repr(f, bytes, "b'a'");
    written = from_hex(format == MPY_TRANSFER_CBOR ? "da6d707968 01"
                                                   : BUILTINS "8c02 6964 93 4b01 85 52 2e");
    assert_int_equal(decode(f, MPY_TRANSFER_HANDLES, &(mpy_value){ 0 }), MPY_ERR_HANDLE);
}

static void a_failure_releases_the_handles_that_were_written(void **state)
{
    fixture *f = *state;
    mpy_value value = eval(f, "[len] * 1000 + ['\\ud800']");
    assert_int_equal(encode(f, value, MPY_TRANSFER_HANDLES), MPY_ERR_RAISED);
    assert_string_equal(mpy_error_kind(f->error), "UnicodeError");
    enum { ARRAY_HEAD = 3, TAG_HEAD = 5, HANDLE_SIZE = TAG_HEAD + 9 };
    assert_true(written.size > 500 * HANDLE_SIZE);
    for (size_t at = ARRAY_HEAD; at + HANDLE_SIZE <= written.size; at += HANDLE_SIZE) {
        mpy_value handle = 0;
        assert_int_equal(written.bytes[at + TAG_HEAD], 0x1B);
        for (size_t i = TAG_HEAD + 1; i < HANDLE_SIZE; i++)
            handle = handle << 8 | written.bytes[at + i];
        assert_int_equal(mpy_value_kind(f->vm, handle), MPY_KIND_INVALID);
    }
}

static void sharing_keeps_identity_and_cycles(void **state)
{
    fixture *f = *state;
    assert_encodes(f, "[[]] * 2", MPY_TRANSFER_SHARING, "d81c 82 d81c 80 d81d 01");
    run(f, "pair = (1, 2); original = ([], {pair: pair}, pair, {3}, bytearray(1))\n"
           "original[0].extend(original + (original,)); original[1][0] = original[1]");
    copy_original(f, MPY_TRANSFER_SHARING);
    assert_eval(f, "[a is b for a, b in zip(copy, copy[0])]", "[True, True, True, True, True]");
    assert_eval(f, "copy[1][0] is copy[1], copy[1][pair] is copy[2], copy[0][5][0] is copy[0]",
                "(True, True, True)");
    run(f, "original = ()\nfor _ in range(40): original = original, original");
    copy_original(f, MPY_TRANSFER_SHARING);
    assert_in_range(written.size, 40, 800);
}

static void depth_is_bounded(void **state)
{
    fixture *f = *state;
    run(f, "cycle = []; cycle.append(cycle)");
    assert_int_equal(encode(f, eval(f, "cycle"), 0), MPY_ERR_RAISED);
    assert_string_equal(mpy_error_kind(f->error), "RuntimeError");
    const char *const openings[] = { "9f 9f", "d81c", "d9d9f7", "da6d707974 9f", "bf 00" };
    for (size_t i = 0; i < sizeof openings / sizeof *openings; i++) {
        written = from_hex(openings[i]);
        for (size_t period = written.size; written.size < sizeof written.bytes; written.size++)
            written.bytes[written.size] = written.bytes[written.size - period];
        assert_int_equal(decode(f, 0, &(mpy_value){ 0 }), MPY_ERR_RAISED);
        assert_contains(mpy_error_message(f->error), "recursion");
    }
}

static mpy_status count_bytes(void *total, const char *bytes, size_t size)
{
    *(size_t *)total += size;
    return MPY_OK;
}

static void both_directions_are_charged(void **state)
{
    fixture *f = *state;
    run(f, "huge = []\nfor _ in range(100): huge = [huge, huge]");
    mpy_value huge = eval(f, "huge");
    assert_int_equal(encode(f, huge, 0), MPY_ERR_RANGE);
    assert_ok(encode(f, eval(f, "[None] * 50000"), 0));
    assert_ok(mpy_vm_set_steps(f->vm, 20000, NULL));
    assert_int_equal(decode(f, 0, &(mpy_value){ 0 }), MPY_ERR_STEPS);
    assert_ok(mpy_vm_set_steps(f->vm, 20000, NULL));
    assert_int_equal(mpy_value_encode(f->vm, huge, OPTIONS(), count_bytes, &(size_t){ 0 }, NULL),
                     MPY_ERR_STEPS);
}

static void the_encoding_may_be_larger_than_the_heap(void **state)
{
    fixture *f = *state;
    size_t total = 0;
    reopen(f, (mpy_vm_options){ .heap_limit = MIB });
    assert_ok(
        mpy_value_encode(f->vm, eval(f, "[bytes(600000)] * 10"), NULL, count_bytes, &total, NULL));
    assert_int_equal(total, 1 + 10 * (5 + 600000));
}

static mpy_status clear_victim(void *userdata, const char *bytes, size_t size)
{
    run(userdata, "victim.clear()");
    return mpy_vm_collect(((fixture *)userdata)->vm, NULL);
}

static void a_container_that_write_empties_is_an_error(void **state)
{
    static const char *const sources[] = { "victim = [str(n) for n in range(3000)]",
                                           "victim = {str(n) for n in range(3000)}",
                                           "victim = {str(n): [n] for n in range(3000)}" };
    fixture *f = *state;
    for (size_t i = 0; i < sizeof sources / sizeof *sources; i++) {
        mpy_error *error;
        run(f, sources[i]);
        assert_int_equal(
            mpy_value_encode(f->vm, eval(f, "victim"), OPTIONS(), clear_victim, f, &error),
            MPY_ERR_RAISED);
        assert_contains(mpy_error_message(error), "changed size");
        mpy_error_free(error);
    }
}

static void misuse_is_refused(void **state)
{
    fixture *f = *state;
    mpy_value value = eval(f, "1");
    const mpy_transfer_options unknown = { sizeof unknown, .format = 2 };
    const mpy_transfer_options unsuitable = { sizeof unsuitable, .format = MPY_TRANSFER_PICKLE,
                                              .flags = MPY_TRANSFER_SHARING };
    assert_int_equal(mpy_value_encode(f->vm, value, &unsuitable, collect, NULL, NULL),
                     MPY_ERR_INVALID);
    assert_int_equal(encode(f, 0, 0), MPY_ERR_HANDLE);
    assert_int_equal(encode(f, value, 1U << 31), MPY_ERR_INVALID);
    assert_int_equal(mpy_value_encode(f->vm, value, NULL, NULL, NULL, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_value_encode(NULL, value, NULL, collect, NULL, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_value_decode(f->vm, "\1", 1, &unknown, &value, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_value_decode(f->vm, NULL, 1, NULL, &value, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_value_decode(f->vm, "\1", 1, NULL, NULL, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_value_decode(NULL, "\1", 1, NULL, &value, NULL), MPY_ERR_INVALID);
}

static const char generator[] =
    "import random\n"
    "random.seed(15)\n"
    "below, pick = random.randrange, random.choice\n"
    "def text(): return ''.join(pick('ab\\0\\xe9\\u20ac\\U0001f600') for _ in range(below(30)))\n"
    "def scalar():\n"
    "    whole = pick([1, -1]) * (2 ** below(130) + below(-2, 2))\n"
    "    return pick([None, True, False, whole, whole / 7, whole * 1j, text(), text().encode()])\n"
    "def some(make, depth): return [make(depth - 1) for _ in range(below(5))]\n"
    "def key(depth):\n"
    "    return pick([tuple, frozenset])(some(key, depth)) if below(3) < depth else scalar()\n"
    "def value(depth):\n"
    "    kind = below(6) if depth > 0 else 0\n"
    "    if kind == 0: return pick([key(1), bytearray(below(300))])\n"
    "    if kind == 1: return set(some(key, 2))\n"
    "    if kind <= 3: return dict(zip(some(key, 2), some(value, depth)))\n"
    "    return pick([list, tuple])(some(value, depth) * below(1, 3))\n"
    "def exact(x):\n"
    "    if type(x) in (set, frozenset): return type(x).__name__, sorted(repr(exact(y)) for y in "
    "x)\n"
    "    if type(x) is dict: return 'dict', exact(list(x.items()))\n"
    "    if type(x) in (list, tuple): return type(x).__name__, [exact(y) for y in x]\n"
    "    return repr(x)\n";

static uint32_t sharing_if_possible(void)
{
    return format == MPY_TRANSFER_CBOR ? MPY_TRANSFER_SHARING : 0;
}

static void check_round_trips(fixture *f, int count)
{
    run(f, generator);
    for (int i = 0; i < count; i++) {
        run(f, "original = value(3)");
        copy_original(f, i % 2 ? sharing_if_possible() : 0);
        run(f, "assert exact(copy) == exact(original), original");
    }
}

static void random_values_come_back_the_same(void **state)
{
    check_round_trips(*state, 400);
}

static void they_do_with_a_collection_at_every_allocation(void **state)
{
    check_round_trips(*state, 12);
}

static const char rich_value[] =
    "original = [{'n': 7 ** 40 + n, 'tags': {str(n), (n, 1e300)}, 'raw': bytearray(n), 'f': len}\n"
    "            for n in range(40)] * 2";

static void no_part_of_an_encoding_is_taken_for_the_whole(void **state)
{
    fixture *f = *state;
    const uint32_t flags = MPY_TRANSFER_HANDLES | sharing_if_possible();
    run(f, rich_value);
    assert_ok(encode(f, eval(f, "original[:5]"), flags));
    while (written.size-- > 0)
        assert_int_equal(decode(f, flags, &(mpy_value){ 0 }), MPY_ERR_DAMAGED);
}

static mpy_status try_round_trip(fixture *f, mpy_value original, mpy_value *copy)
{
    const uint32_t flags = MPY_TRANSFER_HANDLES | sharing_if_possible();
    mpy_status status = encode(f, original, flags);
    status = status == MPY_OK ? decode(f, flags, copy) : status;
    if (status != MPY_OK)
        assert_int_equal(status, MPY_ERR_NOMEM);
    return status;
}

static void assert_is_copy(fixture *f, mpy_value copy)
{
    assert_ok(mpy_vm_set_global(f->vm, "copy", copy, NULL));
    assert_eval(f, "copy == original", "True");
}

/* Filler leaves a little more room each time, so that each allocation in turn finds none. */
static void the_heap_may_fill_anywhere(void **state)
{
    static char buffer[256 * KIB], zeros[sizeof buffer];
    fixture *f = *state;
    size_t failures = 0;
    mpy_value copy = 0;
    for (size_t room = 0; copy == 0; room += 96) {
        mpy_value filler;
        reopen(f, (mpy_vm_options){ .buffer = buffer, .heap_limit = sizeof buffer });
        run(f, rich_value);
        mpy_value original = eval(f, "original");
        if (mpy_value_new_bytes(f->vm, zeros, sizeof zeros - room, &filler, NULL) != MPY_OK)
            continue;
        failures += try_round_trip(f, original, &copy) != MPY_OK;
        assert_ok(mpy_value_release(f->vm, filler));
        mpy_value later;
        /* A stale word of the stack may keep the filler, but only until a call has failed. */
        if (try_round_trip(f, original, &later) != MPY_OK)
            assert_ok(try_round_trip(f, original, &later));
        assert_is_copy(f, copy ? copy : later);
    }
    assert_true(failures > 20);
}

static void the_allocator_may_fail_anywhere(void **state)
{
    fixture *f = *state;
    mpy_value copy = 0;
    size_t request = 1;
    for (; copy == 0; request++) {
        reopen(f, (mpy_vm_options){ 0 });
        run(f, "original = [[len] * 500, [[]] * 9, [{n: str(n)} for n in range(2000)]]");
        mpy_value original = eval(f, "original");
        f->book.fail_from = f->book.requests + request;
        try_round_trip(f, original, &copy);
        f->book.fail_from = 0;
        assert_eval(f, "len(original)", "3");
    }
    assert_true(request > 2);
    assert_is_copy(f, copy);
}

int main(void)
{
    const struct CMUnitTest for_cbor[] = {
        WITH_STRESSED_VM(each_type_has_its_shortest_encoding),
        WITH_STRESSED_VM(what_other_encoders_write_is_read),
        WITH_VM(a_fault_is_named_with_its_offset),
        WITH_VM(plain_encoding_has_no_tags),
        WITH_VM(a_subclass_passes_as_its_base_and_runs_no_code),
        WITH_STRESSED_VM(a_failure_releases_the_handles_that_were_written),
        WITH_STRESSED_VM(sharing_keeps_identity_and_cycles),
        WITH_VM(depth_is_bounded),
        WITH_VM(the_encoding_may_be_larger_than_the_heap),
        WITH_VM(misuse_is_refused),
    };
    const struct CMUnitTest for_pickle[] = {
        WITH_STRESSED_VM(what_a_pickler_writes_is_read),
        WITH_VM(a_fault_in_a_pickle_is_named_with_its_offset),
    };
    const struct CMUnitTest for_both[] = {
        WITH_STRESSED_VM(other_objects_pass_only_as_handles),
        WITH_VM(the_limits_are_exact),
        WITH_VM(both_directions_are_charged),
        WITH_VM(a_container_that_write_empties_is_an_error),
        WITH_VM(random_values_come_back_the_same),
        WITH_STRESSED_VM(they_do_with_a_collection_at_every_allocation),
        WITH_VM(no_part_of_an_encoding_is_taken_for_the_whole),
        WITH_VM(the_heap_may_fill_anywhere),
        WITH_VM(the_allocator_may_fail_anywhere),
    };
    int failures = cmocka_run_group_tests(for_cbor, NULL, NULL);
    failures += cmocka_run_group_tests(for_both, NULL, NULL);
    format = MPY_TRANSFER_PICKLE;
    failures += cmocka_run_group_tests(for_pickle, NULL, NULL);
    return failures + cmocka_run_group_tests(for_both, NULL, NULL);
}
