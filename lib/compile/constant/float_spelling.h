/* Floats to and from text as mpy-cross for x86-64 does it: neither exactly nor shortest. */
#pragma once

#include "base/base.h"

enum { MPY__FLOAT_SPELLING_SIZE = 32 };

/* `text` is digits with an optional point and exponent. */
double mpy__read_float_as_mpy_cross(mpy__text text);

/* Writes no NUL, and returns the size. */
size_t mpy__spell_float_as_mpy_cross(double number, char text[MPY__FLOAT_SPELLING_SIZE]);
