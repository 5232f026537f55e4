/*
 * The instructions of pickle that plain data needs. A pickle is a program for a stack machine. Its
 * operands follow each instruction, and are little-endian except for a float.
 */
#pragma once

typedef enum mpy__pickle_op {
    MPY__PICKLE_PROTOCOL = 0x80, /* One byte. */
    MPY__PICKLE_FRAME = 0x95,    /* Eight bytes, which only tell a reader how far to read ahead. */
    MPY__PICKLE_STOP = 0x2E,

    MPY__PICKLE_NONE = 0x4E,
    MPY__PICKLE_TRUE = 0x88,
    MPY__PICKLE_FALSE = 0x89,
    MPY__PICKLE_UINT8 = 0x4B,
    MPY__PICKLE_UINT16 = 0x4D,
    MPY__PICKLE_INT32 = 0x4A,
    MPY__PICKLE_FLOAT = 0x47,

    /* A size of so many bits, and then the contents. An int is in two's complement. */
    MPY__PICKLE_LONG_8 = 0x8A,
    MPY__PICKLE_LONG_32 = 0x8B,
    MPY__PICKLE_STR_8 = 0x8C,
    MPY__PICKLE_STR_32 = 0x58,
    MPY__PICKLE_BYTES_8 = 0x43,
    MPY__PICKLE_BYTES_32 = 0x42,
    MPY__PICKLE_BYTEARRAY_64 = 0x96,

    MPY__PICKLE_EMPTY_LIST = 0x5D,
    MPY__PICKLE_EMPTY_DICT = 0x7D,
    MPY__PICKLE_EMPTY_SET = 0x8F,
    MPY__PICKLE_EMPTY_TUPLE = 0x29,

    /* These take a fixed number of values from the stack. */
    MPY__PICKLE_APPEND = 0x61,
    MPY__PICKLE_SET_ITEM = 0x73,
    MPY__PICKLE_TUPLE_1 = 0x85,
    MPY__PICKLE_TUPLE_2 = 0x86,
    MPY__PICKLE_TUPLE_3 = 0x87,
    MPY__PICKLE_GLOBAL = 0x93, /* A module's name, and a name in it. */
    MPY__PICKLE_CALL = 0x52,   /* A global, and a tuple of arguments. */

    /* The first marks the stack, and the others take all that is above the latest mark. */
    MPY__PICKLE_MARK = 0x28,
    MPY__PICKLE_APPEND_ALL = 0x65,
    MPY__PICKLE_SET_ITEMS = 0x75,
    MPY__PICKLE_ADD_ALL = 0x90,
    MPY__PICKLE_TUPLE = 0x74,
    MPY__PICKLE_FROZEN_SET = 0x91,

    /* One byte numbers a place in the memo, to which the top is copied or from which it comes. */
    MPY__PICKLE_REMEMBER = 0x71,
    MPY__PICKLE_RECALL = 0x68,
} mpy__pickle_op;
