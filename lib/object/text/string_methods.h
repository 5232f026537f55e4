/*
 * The methods of str, bytes and bytearray, by the file that has them. Those called mpy__string_...
 * take any of the three as `self`.
 */
#pragma once

#include "object/text/string_view.h"

#pragma GCC visibility push(hidden)

/* string_methods.c */
extern const mpy__builtin mpy__str_methods[], mpy__bytes_methods[], mpy__bytearray_methods[];

/* string_find.c */
mpy__c_method mpy__string_find, mpy__string_rfind, mpy__string_index, mpy__string_rindex,
    mpy__string_count, mpy__string_startswith, mpy__string_endswith, mpy__string_removeprefix,
    mpy__string_removesuffix, mpy__string_partition, mpy__string_rpartition, mpy__string_replace;
mpy__c_keyword_method mpy__string_replace_with_keywords;

/* string_split.c */
mpy__c_method mpy__string_split, mpy__string_rsplit, mpy__string_join;
mpy__c_keyword_method mpy__string_split_with_keywords, mpy__string_rsplit_with_keywords,
    mpy__string_splitlines;

/* string_margins.c */
mpy__c_method mpy__string_strip, mpy__string_lstrip, mpy__string_rstrip, mpy__string_center,
    mpy__string_ljust, mpy__string_rjust, mpy__string_zfill;
mpy__c_keyword_method mpy__string_expandtabs;

/* string_case.c */
mpy__c_method mpy__string_lower, mpy__string_upper, mpy__string_casefold, mpy__string_swapcase,
    mpy__string_capitalize, mpy__string_title, mpy__string_islower, mpy__string_isupper,
    mpy__string_istitle, mpy__string_isalpha, mpy__string_isalnum, mpy__string_isdecimal,
    mpy__string_isdigit, mpy__string_isnumeric, mpy__string_isspace, mpy__string_isprintable,
    mpy__string_isidentifier, mpy__string_isascii;

/* string_translate.c */
mpy__c_method mpy__str_maketrans, mpy__str_translate, mpy__bytes_maketrans;
mpy__c_keyword_method mpy__bytes_translate;

/* codec.c */
mpy__c_method mpy__str_encode, mpy__bytes_decode;
mpy__c_keyword_method mpy__str_encode_with_keywords, mpy__bytes_decode_with_keywords;

/* `encoding` and `errors` are strs, or MPY__NULL for the default. `scratch` is empty. */
mpy__text mpy__encode(mpy__obj str, mpy__obj encoding, mpy__obj errors, mpy__writer *scratch);
mpy__obj mpy__decode(mpy_vm *vm, mpy__text bytes, mpy__obj encoding, mpy__obj errors);

/* bytes_hex.c; `self` is anything with a view. */
mpy__c_method mpy__bytes_fromhex;
mpy__c_keyword_method mpy__bytes_hex;

/* format_fields.c */
mpy__c_method mpy__str_format, mpy__str_format_map;
mpy__c_keyword_method mpy__str_format_with_keywords, mpy__bytes_format;

#pragma GCC visibility pop
