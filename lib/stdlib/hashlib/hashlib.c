/* The hashlib module, mostly over libmd. What only chooses an algorithm or reads a file is in
 * Python. */
#include "object/number/int.h"
#include "stdlib/hashlib/digests.h"
#include "stdlib/modules.h"
#include "stdlib/support.h"

#include <md5.h>
#include <sha1.h>
#include <sha2.h>

enum {
    PIECE_SIZE = 1 << 16, /* Hashed between two chances to stop. */
    MAX_DIGEST_SIZE = SHA512_DIGEST_LENGTH,
    MAX_BLOCK_SIZE = 168, /* That of SHAKE128. */
    OWN_COST = 8, /* Our own algorithms take some times longer for a byte than those of libmd. */
};

typedef union hash_state {
    MD5_CTX MD5;
    SHA1_CTX SHA1;
    SHA2_CTX SHA256;
    SHA2_CTX SHA224;
    SHA2_CTX SHA384;
    SHA2_CTX SHA512;
    mpy__keccak keccak;
    mpy__blake2 blake2;
} hash_state;

typedef struct algorithm {
    mpy__type type;
    size_t digest_size; /* 0 for SHAKE, where the caller chooses. */
    size_t block_size;
    bool is_from_libmd;
    void (*start)(hash_state *state);
    void (*update)(hash_state *state, const uint8_t *bytes, size_t size);
    void (*finish)(hash_state *state, uint8_t *digest);
} algorithm;

typedef struct hash {
    const algorithm *algorithm; /* Its type, which cannot be subclassed. */
    bool is_finished;
    hash_state state;
} hash;

static mpy__obj hash_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args);

static hash *expect_unfinished(mpy_vm *vm, mpy__obj value)
{
    const mpy__type *type = mpy__type_of(value);
    if (type->make != hash_make)
        mpy__raise(vm, &mpy__type_TypeError, "'%s' object isn't a hash", mpy__type_name(vm, type));
    hash *self = mpy__pointer(value);
    if (self->is_finished)
        mpy__raise(vm, &mpy__type_ValueError, "hash is final");
    return self;
}

static mpy__text expect_message(mpy_vm *vm, mpy__obj value)
{
    if (mpy__is_str(value) && !mpy__dialect_str_is_buffer(vm->dialect))
        mpy__raise(vm, &mpy__type_TypeError, "Strings must be encoded before hashing");
    return mpy__expect_data(vm, value);
}

static void absorb(mpy_vm *vm, hash *self, mpy__text data)
{
    for (size_t done = 0; done < data.size; done += PIECE_SIZE) {
        size_t size = MPY__MIN(data.size - done, PIECE_SIZE);
        mpy__charge(vm, size / 32 * (self->algorithm->is_from_libmd ? 1 : OWN_COST));
        self->algorithm->update(&self->state, (const uint8_t *)data.bytes + done, size);
    }
}

static mpy__obj hash_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    static const mpy__signature signature = {
        0, 2, 3, { MPY_QSTR_data, MPY_QSTR_string, MPY_QSTR_usedforsecurity }
    };
    mpy__obj values[3] = { MPY__NULL };
    mpy__bind_args(vm, args, &signature, values);
    if (values[0] && values[1])
        mpy__raise(vm, &mpy__type_TypeError, "'data' and 'string' are mutually exclusive");
    hash *self = mpy__object_new(vm, type, sizeof *self);
    self->algorithm->start(&self->state);
    if (values[0] || values[1])
        absorb(vm, self, expect_message(vm, values[0] ? values[0] : values[1]));
    return MPY__OBJ(self);
}

static mpy__obj hash_update(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    absorb(vm, expect_unfinished(vm, argv[0]), expect_message(vm, argv[1]));
    return MPY__NONE;
}

static mpy__obj hash_copy(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const hash *self = expect_unfinished(vm, argv[0]);
    return MPY__OBJ(memcpy(mpy__new_bytes(vm, sizeof *self), self, sizeof *self));
}

/* The digest of what it has been given so far. It can be given more. */
static mpy__text digest_so_far(mpy_vm *vm, const hash *self, uint8_t digest[static MAX_DIGEST_SIZE])
{
    mpy__charge(vm, self->algorithm->is_from_libmd ? 1 : OWN_COST); /* The last block. */
    hash_state state = self->state;
    self->algorithm->finish(&state, digest);
    return (mpy__text){ (const char *)digest, self->algorithm->digest_size };
}

static mpy__obj hash_digest(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    hash *self = expect_unfinished(vm, argv[0]);
    uint8_t digest[MAX_DIGEST_SIZE];
    mpy__obj result = mpy__bytes_new(vm, digest_so_far(vm, self, digest));
    self->is_finished =
        self->algorithm->is_from_libmd && mpy__dialect_digest_finishes_hash(vm->dialect);
    return result;
}

/* MicroPython has none, so it can leave the hash usable as CPython does. */
static mpy__obj hash_hexdigest(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    uint8_t digest[MAX_DIGEST_SIZE];
    mpy__writer out;
    mpy__writer_start(vm, &out);
    mpy__write_hex(&out, digest_so_far(vm, expect_unfinished(vm, argv[0]), digest));
    return mpy__writer_str(&out);
}

static mpy__obj hash_get_attr(MPY__UNUSED mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    const algorithm *kind = ((const hash *)mpy__pointer(self))->algorithm;
    if (name == MPY_QSTR_digest_size)
        return mpy__small((int64_t)kind->digest_size);
    if (name == MPY_QSTR_block_size)
        return mpy__small((int64_t)kind->block_size);
    return name == MPY_QSTR_name ? kind->type.name : MPY__NULL;
}

static const mpy__builtin hash_methods[] = {
    MPY__METHOD(MPY_QSTR_update, hash_update, 2, 2),
    MPY__METHOD(MPY_QSTR_copy, hash_copy, 1, 1),
    MPY__METHOD(MPY_QSTR_digest, hash_digest, 1, 1),
    MPY__METHOD(MPY_QSTR_hexdigest, hash_hexdigest, 1, 1),
    { 0 },
};

/* libmd lacks SHA-224, which is SHA-256 from other initial values (FIPS 180-4, 5.3.2), cut short.
 */
#ifndef SHA224_DIGEST_LENGTH
enum { SHA224_DIGEST_LENGTH = 28, SHA224_BLOCK_LENGTH = SHA256_BLOCK_LENGTH };

static void SHA224Init(SHA2_CTX *context)
{
    static const uint32_t initial[] = { 0xC1059ED8, 0x367CD507, 0x3070DD17, 0xF70E5939,
                                        0xFFC00B31, 0x68581511, 0x64F98FA7, 0xBEFA4FA4 };
    SHA256Init(context);
    memcpy(context->state.st32, initial, sizeof initial);
}

#define SHA224Update SHA256Update
#define SHA224Final SHA256Final /* Every digest has room for the four bytes more. */
#endif

/* `NAME` is the prefix of libmd's functions and constants. */
#define DEFINE_ALGORITHM(NAME, python_name)                                         \
    static void start_##NAME(hash_state *state)                                     \
    {                                                                               \
        NAME##Init(&state->NAME);                                                   \
    }                                                                               \
    static void update_##NAME(hash_state *state, const uint8_t *bytes, size_t size) \
    {                                                                               \
        NAME##Update(&state->NAME, bytes, size);                                    \
    }                                                                               \
    static void finish_##NAME(hash_state *state, uint8_t *digest)                   \
    {                                                                               \
        NAME##Final(digest, &state->NAME);                                          \
    }                                                                               \
    static const algorithm algorithm_##NAME = {                                     \
        .type = { .type = &mpy__type_type,                                          \
                  .name = (python_name),                                            \
                  .flags = MPY__TYPE_NO_POINTERS,                                   \
                  .methods = hash_methods,                                          \
                  .make = hash_make,                                                \
                  .get_attr = hash_get_attr },                                      \
        .digest_size = NAME##_DIGEST_LENGTH,                                        \
        .block_size = NAME##_BLOCK_LENGTH,                                          \
        .is_from_libmd = true,                                                      \
        .start = start_##NAME,                                                      \
        .update = update_##NAME,                                                    \
        .finish = finish_##NAME,                                                    \
    }

DEFINE_ALGORITHM(MD5, MPY_QSTR_md5);
DEFINE_ALGORITHM(SHA1, MPY_QSTR_sha1);
DEFINE_ALGORITHM(SHA224, MPY_QSTR_sha224);
DEFINE_ALGORITHM(SHA256, MPY_QSTR_sha256);
DEFINE_ALGORITHM(SHA384, MPY_QSTR_sha384);
DEFINE_ALGORITHM(SHA512, MPY_QSTR_sha512);

static void update_keccak(hash_state *state, const uint8_t *bytes, size_t size)
{
    mpy__keccak_update(&state->keccak, bytes, size);
}

/* The digest of SHA-3 is half of what the rate leaves of the state. */
static void finish_keccak(hash_state *state, uint8_t *digest)
{
    mpy__keccak_finish(&state->keccak);
    mpy__keccak_squeeze(&state->keccak, digest,
                        (sizeof state->keccak.lanes - state->keccak.rate) / 2);
}

/* digest(length) */
static mpy__obj shake_digest(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { 2, 0, 2, { 0, MPY_QSTR_length } };
    mpy__obj values[2];
    mpy__bind_args(vm, args, &signature, values);
    int64_t length = mpy__expect_int(vm, values[1]);
    if (length < 0)
        mpy__raise(vm, &mpy__type_ValueError, "negative digest length");
    if (length > MPY__STRING_MAX_SIZE / 4)
        mpy__raise(vm, &mpy__type_OverflowError, "digest length is too large");
    const hash *self = expect_unfinished(vm, values[0]);
    if (self->algorithm->digest_size != 0)
        mpy__raise(vm, &mpy__type_TypeError, "this hash has a fixed length");
    mpy__keccak state = self->state.keccak;
    mpy__charge(vm, OWN_COST);
    mpy__keccak_finish(&state);
    mpy__string *digest = mpy__bytes_allocate(vm, mpy__saturated_size(length));
    for (size_t done = 0; done < digest->size; done += PIECE_SIZE) {
        size_t size = MPY__MIN(digest->size - done, PIECE_SIZE);
        mpy__charge(vm, size / 32 * OWN_COST);
        mpy__keccak_squeeze(&state, (uint8_t *)digest->bytes + done, size);
    }
    return MPY__OBJ(digest);
}

static mpy__obj shake_hexdigest(mpy_vm *vm, const mpy__args *args)
{
    return mpy__call_method(vm, shake_digest(vm, args), MPY_QSTR_hex, 0, NULL);
}

static const mpy__builtin shake_methods[] = {
    MPY__METHOD(MPY_QSTR_update, hash_update, 2, 2),
    MPY__METHOD(MPY_QSTR_copy, hash_copy, 1, 1),
    MPY__KEYWORD_METHOD(MPY_QSTR_digest, shake_digest, 1, 2),
    MPY__KEYWORD_METHOD(MPY_QSTR_hexdigest, shake_hexdigest, 1, 2),
    { 0 },
};

/* `bits` is the number in the algorithm's name, and twice that of the state's 1,600 are kept
 * hidden. */
#define DEFINE_KECCAK(NAME, python_name, bits, is_shake)                                  \
    static void start_##NAME(hash_state *state)                                           \
    {                                                                                     \
        state->keccak =                                                                   \
            (mpy__keccak){ .rate = 200 - (bits) / 4,                                      \
                           .suffix = (is_shake) ? MPY__SHAKE_SUFFIX : MPY__SHA3_SUFFIX }; \
    }                                                                                     \
    static const algorithm algorithm_##NAME = {                                           \
        .type = { .type = &mpy__type_type,                                                \
                  .name = (python_name),                                                  \
                  .flags = MPY__TYPE_NO_POINTERS,                                         \
                  .methods = (is_shake) ? shake_methods : hash_methods,                   \
                  .make = hash_make,                                                      \
                  .get_attr = hash_get_attr },                                            \
        .digest_size = (is_shake) ? 0 : (bits) / 8,                                       \
        .block_size = 200 - (bits) / 4,                                                   \
        .start = start_##NAME,                                                            \
        .update = update_keccak,                                                          \
        .finish = finish_keccak,                                                          \
    }

DEFINE_KECCAK(SHA3_224, MPY_QSTR_sha3_224, 224, false);
DEFINE_KECCAK(SHA3_256, MPY_QSTR_sha3_256, 256, false);
DEFINE_KECCAK(SHA3_384, MPY_QSTR_sha3_384, 384, false);
DEFINE_KECCAK(SHA3_512, MPY_QSTR_sha3_512, 512, false);
DEFINE_KECCAK(SHAKE128, MPY_QSTR_shake_128, 128, true);
DEFINE_KECCAK(SHAKE256, MPY_QSTR_shake_256, 256, true);

static void start_blake2(hash_state *state)
{
    mpy__blake2_start(&state->blake2, sizeof(uint64_t), (const uint8_t[64]){ 64, 0, 1, 1 }, false);
}

static void update_blake2(hash_state *state, const uint8_t *bytes, size_t size)
{
    mpy__blake2_update(&state->blake2, bytes, size);
}

static void finish_blake2(hash_state *state, uint8_t *digest)
{
    memset(digest, 0, MAX_DIGEST_SIZE);
    mpy__blake2_finish(&state->blake2, digest);
}

/* What the classes of _blake2.py hold. They cut its digest to their size. */
static const algorithm algorithm_BLAKE2 = {
    .type = { .type = &mpy__type_type,
              .name = MPY_QSTR_blake2,
              .flags = MPY__TYPE_NO_POINTERS,
              .methods = hash_methods,
              .make = hash_make },
    .digest_size = MAX_DIGEST_SIZE,
    .block_size = sizeof((mpy__blake2 *)NULL)->block,
    .start = start_blake2,
    .update = update_blake2,
    .finish = finish_blake2,
};

/* _start_blake2(parameter_block, is_last_node) */
static mpy__obj blake2_new(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    bool is_last_node = mpy__is_true(vm, argv[1]);
    mpy__view parameters = mpy__expect_view(vm, argv[0]);
    if (parameters.size != 32 && parameters.size != 64)
        mpy__raise(vm, &mpy__type_ValueError, "a parameter block has 32 or 64 bytes");
    hash *self = mpy__object_new(vm, &algorithm_BLAKE2.type, sizeof *self);
    mpy__blake2_start(&self->state.blake2, parameters.size / 8, parameters.bytes, is_last_node);
    return MPY__OBJ(self);
}

/* HMAC (RFC 2104) with its key absorbed, ready for any message. */
typedef struct keyed_hash {
    hash inner;
    hash outer;
} keyed_hash;

static hash start_padded(mpy_vm *vm, const algorithm *kind, mpy__text key, char pad)
{
    char block[MAX_BLOCK_SIZE];
    for (size_t i = 0; i < kind->block_size; i++)
        block[i] = (char)((i < key.size ? key.bytes[i] : 0) ^ pad);
    hash self = { .algorithm = kind };
    kind->start(&self.state);
    absorb(vm, &self, (mpy__text){ block, kind->block_size });
    return self;
}

/* `empty` is a hash that has been given nothing. */
static keyed_hash keyed_hash_of(mpy_vm *vm, hash empty, mpy__text key)
{
    uint8_t short_key[MAX_DIGEST_SIZE];
    if (key.size > empty.algorithm->block_size) {
        absorb(vm, &empty, key);
        key = digest_so_far(vm, &empty, short_key);
    }
    return (keyed_hash){ start_padded(vm, empty.algorithm, key, 0x36),
                         start_padded(vm, empty.algorithm, key, 0x5C) };
}

/* `message` may lie in `code`. */
static mpy__text authenticate(mpy_vm *vm, keyed_hash keyed, mpy__text message,
                              uint8_t code[static MAX_DIGEST_SIZE])
{
    mpy__charge(vm, keyed.inner.algorithm->is_from_libmd ? 4 : 4 * OWN_COST);
    absorb(vm, &keyed.inner, message);
    absorb(vm, &keyed.outer, digest_so_far(vm, &keyed.inner, code));
    return digest_so_far(vm, &keyed.outer, code);
}

/* _pbkdf2_block(empty_hash, password, salt_and_index, iterations): the function F of RFC 8018. */
static mpy__obj pbkdf2_block(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    int64_t iterations = mpy__expect_int(vm, argv[3]);
    keyed_hash keyed =
        keyed_hash_of(vm, *expect_unfinished(vm, argv[0]), expect_message(vm, argv[1]));
    mpy__text message = expect_message(vm, argv[2]);
    mpy__string *block = mpy__bytes_allocate(vm, keyed.inner.algorithm->digest_size);
    uint8_t code[MAX_DIGEST_SIZE];
    for (; iterations > 0; iterations--) {
        message = authenticate(vm, keyed, message, code);
        for (size_t i = 0; i < message.size; i++)
            block->bytes[i] = (char)(block->bytes[i] ^ message.bytes[i]);
    }
    return MPY__OBJ(block);
}

static const mpy__builtin functions[] = {
    MPY__FUNCTION(MPY_QSTR__pbkdf2_block, pbkdf2_block, 4, 4),
    MPY__FUNCTION(MPY_QSTR__start_blake2, blake2_new, 2, 2),
    { 0 },
};

static const mpy__member members[] = {
    { MPY_QSTR_md5, .object = &algorithm_MD5 },
    { MPY_QSTR_sha1, .object = &algorithm_SHA1 },
    { MPY_QSTR_sha224, .object = &algorithm_SHA224 },
    { MPY_QSTR_sha256, .object = &algorithm_SHA256 },
    { MPY_QSTR_sha384, .object = &algorithm_SHA384 },
    { MPY_QSTR_sha512, .object = &algorithm_SHA512 },
    { MPY_QSTR_sha3_224, .object = &algorithm_SHA3_224 },
    { MPY_QSTR_sha3_256, .object = &algorithm_SHA3_256 },
    { MPY_QSTR_sha3_384, .object = &algorithm_SHA3_384 },
    { MPY_QSTR_sha3_512, .object = &algorithm_SHA3_512 },
    { MPY_QSTR_shake_128, .object = &algorithm_SHAKE128 },
    { MPY_QSTR_shake_256, .object = &algorithm_SHAKE256 },
    { 0 },
};

const mpy__module_definition mpy__module_hashlib = {
    .name = MPY_QSTR_hashlib,
    .functions = functions,
    .members = members,
};
