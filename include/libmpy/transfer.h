/**
 * @file
 * Moving a whole structure into or out of a VM in one call, for a binding in which each call is
 * slow. vm.h lists the statuses that both functions can return.
 *
 * None, bool, int, float, complex, str, bytes, bytearray, list, tuple, dict, set and frozenset have
 * an encoding. So has an instance of a subclass, as its base, if mpy_value_kind() knows that base.
 */
#ifndef LIBMPY_TRANSFER_H
#define LIBMPY_TRANSFER_H

#include <libmpy/value.h>

#ifdef __cplusplus
extern "C" {
#endif

/** How values are encoded. */
typedef uint32_t mpy_transfer_format;
enum {
    /**
     * RFC 8949. A large int has tag 2 or 3, and the types that CBOR lacks have the tags below.
     * Decoding takes indefinite lengths and floats of any width, and `undefined` gives None. In a
     * key or an item of a set, an array gives a tuple and a set a frozenset.
     */
    MPY_TRANSFER_CBOR = 0,
    /**
     * For hosts in Python, where only this has a fast reader and writer built in: protocol 4 or 5
     * of pickle, as a Pickler writes it with `fast` set. A handle is the call builtins.id(handle).
     * The only other calls are complex(real, imag), and T(value) for a value of exactly type T.
     */
    MPY_TRANSFER_PICKLE = 1
};

/** CBOR's tags. Those below 65536 are IANA's; the others spell "mpy" and a letter. */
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

/** Bits for mpy_transfer_options.flags. */
enum {
    /**
     * An object that has no encoding passes as an mpy_value. The handles that encoding makes are
     * yours to release, unless it fails. Do not decode bytes from a stranger with it.
     */
    MPY_TRANSFER_HANDLES = 1,
    /**
     * For CBOR: encodes a container that occurs twice, or in itself, only once. Keys, items of sets
     * and a tuple inside itself are still written out, and decoding refuses a reference there.
     */
    MPY_TRANSFER_SHARING = 2,
    /** For CBOR: tuples, sets and complex numbers are plain arrays, and a bytearray plain bytes. */
    MPY_TRANSFER_PLAIN = 4,
    /** Encoding takes a set, but not a frozenset, for an object that has no encoding. */
    MPY_TRANSFER_NO_SETS = 8,
    /** The same for a bytearray, and decoding makes bytes of one. */
    MPY_TRANSFER_NO_BYTEARRAYS = 16
};

/**
 * How to move a value. The limits are for encoding, and 0 lifts them. A small value can have a huge
 * copy, such as a list that holds another twice at each of 100 levels.
 */
typedef struct mpy_transfer_options {
    size_t size; /**< sizeof(mpy_transfer_options) as you compiled it. */
    /** The most bytes in the copy, counting 8 for each value and the contents of each string. */
    size_t size_limit;
    size_t depth_limit; /**< The most containers inside one another. */
    mpy_transfer_format format;
    uint32_t flags; /**< MPY_TRANSFER_ bits. */
} mpy_transfer_options;

/**
 * Encodes a value. It is charged in steps, runs no Python code, and needs no room in the heap for
 * the result. Nesting that is too deep for the stack, as in a cycle, raises RecursionError.
 *
 * @param write  Gets the bytes in pieces. If it resizes a container that is being encoded, that
 *               raises RuntimeError.
 * @return Also MPY_ERR_TYPE for an object that has no encoding, MPY_ERR_RANGE beyond a limit, and
 *         what a failed `write` returned.
 * @since 1.1
 */
MPY_API mpy_status mpy_value_encode(mpy_vm *vm, mpy_value value,
                                    const mpy_transfer_options *options, mpy_write_fn write,
                                    void *userdata, mpy_error **error);

/**
 * Makes the value that `bytes` encode. Any bytes are safe, and it is charged in steps. Nesting that
 * is too deep for the stack raises RecursionError.
 *
 * @return Also MPY_ERR_DAMAGED, naming the offset and the fault. An unknown tag is one.
 * @since 1.1
 */
MPY_API mpy_status mpy_value_decode(mpy_vm *vm, const void *bytes, size_t size,
                                    const mpy_transfer_options *options, mpy_value *value,
                                    mpy_error **error);

#ifdef __cplusplus
}
#endif

#endif
