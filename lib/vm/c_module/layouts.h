/*
 * The structures that are compiled into a C module for x64, and so cannot change.
 *
 * Small ints, qstrs, None and the bools are the same words to C as to the VM. Any other value is a
 * pointer to an object whose first word is its class. C follows that pointer after testing only two
 * bits, so it must never be given an immediate float.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef uintptr_t mpy__c_value;

/* Besides 0, the word that is no value: "load", "store" or "go on", according to the slot. */
enum { MPY__C_SENTINEL = 4 };

typedef enum mpy__c_slot {
    MPY__C_MAKE,      /* (class, count, keyword count, values) */
    MPY__C_PRINT,     /* (printer, self, 0 for str or 1 for repr) */
    MPY__C_CALL,      /* (self, count, keyword count, values) */
    MPY__C_UNARY,     /* (op, self). This and the next give 0 for what they do not know. */
    MPY__C_BINARY,    /* (op, self, other) */
    MPY__C_ATTRIBUTE, /* (self, qstr, two values) */
    MPY__C_SUBSCRIPT, /* (self, key, value or 0 or the sentinel) */
    MPY__C_ITERATE,   /* The flags of the class say what it is. */
    MPY__C_BUFFER,    /* (self, mpy__c_buffer, access), giving 0 for success */
    MPY__C_PROTOCOL,  /* An mpy__c_stream. */
    MPY__C_PARENT,
    MPY__C_MEMBERS, /* An mpy__c_dict. */
    MPY__C_SLOT_COUNT
} mpy__c_slot;

/* Bits of mpy__c_class.flags. */
enum {
    MPY__C_MAY_DIFFER_FROM_ITSELF = 0x04,
    MPY__C_COMPARES_WITH_OTHERS = 0x08,
    MPY__C_HAS_NOT_EQUAL = 0x10,
    MPY__C_ITERATE_MASK = 0x180,
    MPY__C_ITERATE_IS_ITER = 0, /* (self, four words that it may build the iterator in) */
    MPY__C_ITERATE_IS_NEXT = 0x80,
    MPY__C_ITERATE_IS_BOTH = 0x100, /* It points to those two functions. */
    MPY__C_ITERATES_LINES = 0x180,
};

/* The operators that follow those of the bytecode. */
enum {
    MPY__C_BOOL = 4,
    MPY__C_LENGTH,
    MPY__C_HASH,
    MPY__C_ABS,
    MPY__C_INT,
    MPY__C_FLOAT,
    MPY__C_COMPLEX,
};
enum { MPY__C_CONTAINS = 36, MPY__C_FIRST_REFLECTED };

typedef struct mpy__c_class {
    const struct mpy__c_class *class;
    uint16_t flags;
    uint16_t name;
    uint8_t slot_numbers[MPY__C_SLOT_COUNT]; /* From 1, or 0 for a slot that it lacks. */
    uintptr_t slots[];
} mpy__c_class;

static inline uintptr_t mpy__c_slot_of(const mpy__c_class *class, mpy__c_slot slot)
{
    return class->slot_numbers[slot] ? class->slots[class->slot_numbers[slot] - 1] : 0;
}

/* Where the class says how many arguments it takes, its code is in word 1. */
typedef struct mpy__c_function {
    const mpy__c_class *class;
    uintptr_t code_or_signature;
    uintptr_t code;
} mpy__c_function;

enum { MPY__C_TAKES_KEYWORDS = 1 }; /* In a signature. */

typedef struct mpy__c_string {
    const mpy__c_class *class;
    size_t hash;
    size_t size;
    const char *bytes;
} mpy__c_string;

typedef struct mpy__c_tuple {
    const mpy__c_class *class;
    size_t count;
    mpy__c_value items[];
} mpy__c_tuple;

typedef struct mpy__c_list {
    const mpy__c_class *class;
    size_t capacity;
    size_t count;
    mpy__c_value *items;
} mpy__c_list;

typedef struct mpy__c_map {
    size_t flags_and_count;
    size_t capacity;
    mpy__c_value *pairs; /* A key of 0 or the sentinel marks a free pair. */
} mpy__c_map;

enum { MPY__C_MAP_IS_FIXED = 2, MPY__C_MAP_IS_ORDERED = 4, MPY__C_MAP_COUNT_SHIFT = 3 };

/* How many of the pairs may be in use. */
static inline size_t mpy__c_map_extent(const mpy__c_map *map)
{
    return map->flags_and_count & MPY__C_MAP_IS_ORDERED
               ? map->flags_and_count >> MPY__C_MAP_COUNT_SHIFT
               : map->capacity;
}

static inline int mpy__c_is_key(mpy__c_value key)
{
    return key != 0 && key != MPY__C_SENTINEL;
}

typedef struct mpy__c_dict {
    const mpy__c_class *class;
    mpy__c_map map;
} mpy__c_dict;

typedef struct mpy__c_buffer {
    void *bytes;
    size_t size;
    int typecode;
} mpy__c_buffer;

enum { MPY__C_READ = 1, MPY__C_WRITE = 2, MPY__C_RAISE_IF_ABSENT = 4 };
enum { MPY__C_BYTEARRAY_TYPECODE = 1 };

typedef struct mpy__c_printer {
    void *context;
    uintptr_t write; /* (context, text, size) */
} mpy__c_printer;

/* Each function gives a count, or -1 with an error number in the `int` that it is pointed to. */
typedef struct mpy__c_stream {
    uintptr_t read; /* These two: (self, bytes, size, error) */
    uintptr_t write;
    uintptr_t control; /* (self, request, argument, error) */
    uintptr_t flags;   /* Bit 0 is set for text. */
} mpy__c_stream;
