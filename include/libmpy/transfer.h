/**
 * @file
 * Moving a whole structure into or out of a VM in one call, as CBOR (RFC 8949).
 *
 * None, bool, int, float, str, bytes, list and dict are CBOR's own items; a large int has tag 2 or
 * 3. The other types have the tags below. vm.h lists the statuses that both functions can return.
 */
#ifndef LIBMPY_TRANSFER_H
#define LIBMPY_TRANSFER_H

#include <libmpy/value.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Tags. Those below 65536 are IANA's; the others spell "mpy" and a letter. */
enum {
    MPY_TAG_SHAREABLE = 28,          /**< On a container that MPY_TAG_SHARED may refer to. */
    MPY_TAG_SHARED = 29,             /**< On the number of an earlier shareable one, from 0. */
    MPY_TAG_SET = 258,               /**< On an array. */
    MPY_TAG_COMPLEX = 43000,         /**< On an array of two floats. */
    MPY_TAG_BYTEARRAY = 0x6D707962,  /**< On bytes. */
    MPY_TAG_FROZEN_SET = 0x6D707966, /**< On an array. */
    MPY_TAG_HANDLE = 0x6D707968,     /**< On an mpy_value, as an unsigned int. */
    MPY_TAG_TUPLE = 0x6D707974       /**< On an array. */
};

/** Bits for the `flags` of both functions. Decoding heeds only the first. */
enum {
    /**
     * Any other object passes as MPY_TAG_HANDLE. The handles that encoding makes are yours to
     * release, unless it fails. Do not decode bytes from a stranger with it.
     */
    MPY_TRANSFER_HANDLES = 1,
    /**
     * Encodes a container that occurs twice, or in itself, only once. Keys, items of sets, and a
     * tuple inside itself are still written out, and decoding refuses a reference there.
     */
    MPY_TRANSFER_SHARING = 2,
    /** Encodes tuples, sets and complex numbers as plain arrays, and a bytearray as plain bytes. */
    MPY_TRANSFER_PLAIN = 4,
    /** Takes a set, but not a frozenset, for an object that has no encoding. */
    MPY_TRANSFER_NO_SETS = 8,
    /** The same for a bytearray. */
    MPY_TRANSFER_NO_BYTEARRAYS = 16
};

/**
 * Encodes a value. It is charged in steps, runs no Python code, and needs no room in the heap for
 * the result. An instance of a subclass passes as its base does if mpy_value_kind() knows that
 * base; otherwise it has no encoding.
 *
 * Nesting that is too deep for the stack raises RecursionError, as a cycle does without
 * MPY_TRANSFER_SHARING. A small value can have a huge encoding, so limit the steps or the output.
 *
 * @param write  Gets the bytes in pieces. If it resizes a container that is being encoded, that
 *               raises RuntimeError.
 * @return Also MPY_ERR_TYPE for an object that has no encoding, and what a failed `write` returned.
 * @since 1.1
 */
MPY_API mpy_status mpy_value_encode(mpy_vm *vm, mpy_value value, uint32_t flags, mpy_write_fn write,
                                    void *userdata, mpy_error **error);

/**
 * Makes the value of one CBOR item. Any bytes are safe, and it is charged in steps.
 *
 * It takes indefinite lengths and floats of any width, and `undefined` gives None. In a key or an
 * item of a set, an array gives a tuple and a set a frozenset. Nesting that is too deep for the
 * stack raises RecursionError.
 *
 * @return Also MPY_ERR_DAMAGED, naming the offset and the fault. An unknown tag is one.
 * @since 1.1
 */
MPY_API mpy_status mpy_value_decode(mpy_vm *vm, const void *bytes, size_t size, uint32_t flags,
                                    mpy_value *value, mpy_error **error);

#ifdef __cplusplus
}
#endif

#endif
