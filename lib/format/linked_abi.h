/*
 * What a module linked from C expects of its loader, beyond format/native_abi.h. The linker and the
 * VM both read these facts from here.
 */
#pragma once

#include "format/native_abi.h"

/* The entries of the function table that only C uses. */
enum {
    MPY__ENTRY_MEMSET = MPY__ENTRY_COUNT,
    MPY__ENTRY_MEMMOVE,
    MPY__ENTRY_REALLOCATE,
    MPY__ENTRY_PRINTF,
    MPY__ENTRY_VPRINTF,
    MPY__ENTRY_RAISE_MESSAGE,
    MPY__ENTRY_TYPE_OF,
    MPY__ENTRY_NEW_STR,
    MPY__ENTRY_NEW_BYTES,
    MPY__ENTRY_BYTEARRAY_OVER,
    MPY__ENTRY_FROM_FLOAT,
    MPY__ENTRY_FROM_DOUBLE,
    MPY__ENTRY_TO_FLOAT,
    MPY__ENTRY_TO_DOUBLE,
    MPY__ENTRY_FIND_METHOD,
    MPY__ENTRY_GET_BUFFER,
    MPY__ENTRY_GET_STREAM,
    MPY__ENTRY_PARSE_WITH_MAP,
    MPY__ENTRY_PARSE_WITH_PAIRS,
    MPY__ENTRY_ITEM_SIZE,
    MPY__ENTRY_LOAD_ELEMENT,
    MPY__ENTRY_STORE_ELEMENT,
    /* The rest are data. */
    MPY__ENTRY_STDOUT,
    MPY__ENTRY_TYPE_CLASS,
    MPY__ENTRY_STR_CLASS,
    MPY__ENTRY_LIST_CLASS,
    MPY__ENTRY_DICT_CLASS,
    MPY__ENTRY_FUNCTION_0_CLASS,
    MPY__ENTRY_FUNCTION_1_CLASS,
    MPY__ENTRY_FUNCTION_2_CLASS,
    MPY__ENTRY_FUNCTION_3_CLASS,
    MPY__ENTRY_FUNCTION_VAR_CLASS,
    MPY__ENTRY_EXCEPTION_CLASS,
    MPY__ENTRY_STREAM_READ,
    MPY__ENTRY_STREAM_READINTO,
    MPY__ENTRY_STREAM_READLINE,
    MPY__ENTRY_STREAM_WRITE,
    MPY__LINKED_ENTRY_COUNT
};

/* What the loader adds to a word. One more than the base of an area means that a count follows. */
enum {
    MPY__BASE_CODE = 0,
    MPY__BASE_RODATA = 2,
    MPY__BASE_BSS = 4,
    MPY__BASE_QSTR_TABLE = 6,
    MPY__BASE_CONSTANT_TABLE = 7,
    MPY__BASE_FUNCTION_TABLE = 8,
    MPY__BASE_FIRST_ENTRY = 9, /* From here on, the value of an entry of the function table. */
};

/* A record of the relocation stream starts with its base, shifted left over the first bit. */
enum { MPY__RELOCATION_HAS_ADDRESS = 1, MPY__RELOCATIONS_END = 0xFF };
