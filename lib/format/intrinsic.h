/*
 * The built-in functions that LOAD_INTRINSIC pushes. They let a module for libmpy do what version 6
 * has no instruction for, through an ordinary call and without a name that a script could rebind.
 *
 * The numbers are stored in files: add rows at the end, and never reuse or change one. The
 * functions are in vm/intrinsic/intrinsics.c, and doc/format.md has the same list.
 */
#pragma once

/* clang-format off */
#define MPY__INTRINSICS(X) \
    X(0, INDEX) /* (value) -> it as an int, or TypeError */ \
    X(1, MATCH_SEQUENCE) /* (value, count, is_exact) -> is it a sequence of so many, or more? */ \
    X(2, MATCH_ITEM) /* (sequence, count) -> sequence[len(sequence) - count] */ \
    X(3, MATCH_MAPPING) /* (value, count) -> is it a mapping of at least so many keys? */ \
    X(4, MATCH_KEYS) /* (mapping, keys) -> their values, or None if one is absent */ \
    X(5, MATCH_REST) /* (mapping, keys) -> a dict of the other entries */ \
    X(6, MATCH_CLASS) /* (value, class, positional count, *names) -> the attributes, or None */ \
    X(7, DICT_UPDATE) /* (dict, mapping) -> dict, with the entries of the mapping added */ \
    X(8, ANNOTATE_FUNCTION) /* (function, annotator) -> the function, annotated */ \
    X(9, ANNOTATE_BODY) /* (annotator, count) -> the __annotate__ of a class or module */ \
    X(10, REACH_ANNOTATION) /* (annotate, number): that annotation counts from now on */ \
    X(11, STAR_START) /* (exception) -> the progress of an except* statement */ \
    X(12, STAR_SPLIT) /* (progress, classes) -> the group that a clause takes, or None */ \
    X(13, STAR_ENTER) /* (progress) -> None; undoes what raising that group did to it */ \
    X(14, STAR_RAISED) /* (progress, exception) -> None; notes what a clause has raised */ \
    X(15, STAR_FINISH) /* (progress) -> what the statement raises, or None */ \
    X(16, TYPE_VAR) /* (name, bound, constraints, default) -> it; each a function or None */ \
    X(17, TYPE_VAR_TUPLE) /* (name, default) -> it, likewise */ \
    X(18, PARAM_SPEC) /* (name, default) -> it, likewise */ \
    X(19, TYPE_ALIAS) /* (name, type parameters, value) -> it, likewise */ \
    X(20, GENERIC_BASE) /* (type parameters) -> Generic[...] of them */ \
    X(21, SNAPSHOT) /* (value) -> format(value), or the value if it cannot change */ \
    X(22, ASYNC_METHOD) /* (value, name) -> its __aiter__, __anext__, __aenter__ or __aexit__ */ \
    /* The end of the list. */
/* clang-format on */

#define MPY__INTRINSIC_ENUMERATOR(number, name) MPY__INTRINSIC_##name = (number),
typedef enum mpy__intrinsic {
    MPY__INTRINSICS(MPY__INTRINSIC_ENUMERATOR) MPY__INTRINSIC_COUNT
} mpy__intrinsic;
