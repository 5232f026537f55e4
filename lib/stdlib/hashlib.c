/* The hashlib module, over libmd. As in MicroPython, digest() finishes a hash for good. */
#include "stdlib/modules.h"
#include "stdlib/support.h"

#include <md5.h>
#include <sha1.h>
#include <sha2.h>

enum { PIECE_SIZE = 1 << 16 }; /* Hashed between two chances to stop. */

typedef union hash_state {
    MD5_CTX MD5;
    SHA1_CTX SHA1;
    SHA2_CTX SHA256;
    SHA2_CTX SHA512;
} hash_state;

typedef struct algorithm {
    mpy__type type;
    size_t digest_size;
    size_t block_size;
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

static void absorb(mpy_vm *vm, hash *self, mpy__obj value)
{
    mpy__text data = mpy__expect_data(vm, value);
    for (size_t done = 0; done < data.size; done += PIECE_SIZE) {
        size_t size = MPY__MIN(data.size - done, PIECE_SIZE);
        mpy__charge_bytes(vm, size);
        self->algorithm->update(&self->state, (const uint8_t *)data.bytes + done, size);
    }
}

static mpy__obj hash_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    mpy__check_args(vm, args, 0, 1);
    hash *self = mpy__object_new(vm, type, sizeof *self);
    self->algorithm->start(&self->state);
    if (args->count > 0)
        absorb(vm, self, args->values[0]);
    return MPY__OBJ(self);
}

static mpy__obj hash_update(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    absorb(vm, expect_unfinished(vm, argv[0]), argv[1]);
    return MPY__NONE;
}

static mpy__obj hash_copy(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const hash *self = expect_unfinished(vm, argv[0]);
    return MPY__OBJ(memcpy(mpy__new_bytes(vm, sizeof *self), self, sizeof *self));
}

static mpy__obj hash_digest(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    hash *self = expect_unfinished(vm, argv[0]);
    mpy__string *digest = mpy__bytes_allocate(vm, self->algorithm->digest_size);
    self->algorithm->finish(&self->state, (uint8_t *)digest->bytes);
    self->is_finished = true;
    return MPY__OBJ(digest);
}

/* MicroPython has none, so it can leave the hash usable as CPython does. */
static mpy__obj hash_hexdigest(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    hash copy = *expect_unfinished(vm, argv[0]);
    uint8_t digest[SHA512_DIGEST_LENGTH];
    copy.algorithm->finish(&copy.state, digest);
    mpy__writer out;
    mpy__writer_start(vm, &out);
    mpy__write_hex(&out, (mpy__text){ (const char *)digest, copy.algorithm->digest_size });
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
        .start = start_##NAME,                                                      \
        .update = update_##NAME,                                                    \
        .finish = finish_##NAME,                                                    \
    }

DEFINE_ALGORITHM(MD5, MPY_QSTR_md5);
DEFINE_ALGORITHM(SHA1, MPY_QSTR_sha1);
DEFINE_ALGORITHM(SHA256, MPY_QSTR_sha256);
DEFINE_ALGORITHM(SHA512, MPY_QSTR_sha512);

static const mpy__member members[] = {
    { MPY_QSTR_md5, MPY__OBJ(&algorithm_MD5) },
    { MPY_QSTR_sha1, MPY__OBJ(&algorithm_SHA1) },
    { MPY_QSTR_sha256, MPY__OBJ(&algorithm_SHA256) },
    { MPY_QSTR_sha512, MPY__OBJ(&algorithm_SHA512) },
    { 0 },
};

const mpy__module_definition mpy__module_hashlib = { .name = MPY_QSTR_hashlib, .members = members };
