/*
 * The built-in functions that LOAD_INTRINSIC pushes. They let a module for libmpy do what version 6
 * has no instruction for, through an ordinary call and without a name that a script could rebind.
 *
 * The numbers are stored in files: add rows at the end, and never reuse or change one. The
 * functions are in vm/intrinsics.c, and doc/format.md has the same list.
 */
#pragma once

/* clang-format off */
#define MPY__INTRINSICS(X) \
    X(0, INDEX) /* (value) -> it as an int, or TypeError */ \
    /* The end of the list. */
/* clang-format on */

#define MPY__INTRINSIC_ENUMERATOR(number, name) MPY__INTRINSIC_##name = (number),
typedef enum mpy__intrinsic {
    MPY__INTRINSICS(MPY__INTRINSIC_ENUMERATOR) MPY__INTRINSIC_COUNT
} mpy__intrinsic;
