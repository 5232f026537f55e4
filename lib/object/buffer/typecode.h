/* Machine values as array, memoryview and struct name them: b B h H i I l L q Q e f d and so on. */
#pragma once

#include "runtime/object.h"

/* The native size, or 0 for a typecode that none of the three has. */
size_t mpy__typecode_size(char typecode);

/* Is it one of b B h H i I l L q Q n N, which have a range? */
bool mpy__typecode_is_integer(char typecode);

/* For such a code, and an int of any kind. */
bool mpy__typecode_holds(char typecode, size_t size, mpy__obj integer);

/* One native element, at any alignment. */
mpy__obj mpy__typecode_load(mpy_vm *vm, char typecode, const uint8_t *element);

/* The same for element `index` of a row. */
mpy__obj mpy__typecode_load_at(mpy_vm *vm, char typecode, const uint8_t *row, size_t index);

/* Stores a number that plainly fits its element. For any other value it returns false. */
bool mpy__typecode_try_store_at(char typecode, mpy__obj value, uint8_t *row, size_t index);

/* Converting `value` may run Python code, so convert into a local and find its place afterwards. */
void mpy__typecode_store(mpy_vm *vm, char typecode, mpy__obj value, uint8_t *element);

/* For struct, which has its own sizes and byte order: an element as the low `size` bytes of a word.
 */
mpy__obj mpy__typecode_decode(mpy_vm *vm, char typecode, size_t size, uint64_t bits);

/* An int gives its lowest bits, and a float that is too large an infinity. */
uint64_t mpy__typecode_encode(mpy_vm *vm, char typecode, mpy__obj value);

/* The `size` bytes at `element`, of 1, 2, 4 or 8, in the host's order. */
uint64_t mpy__element_read(const uint8_t *element, size_t size);
void mpy__element_write(uint8_t *element, size_t size, uint64_t bits);
