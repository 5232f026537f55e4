/* What C libraries do not agree on in <math.h>. */
#pragma once

#include "base/power.h"

#include <math.h>

/*
 * The power that the compiler folds and the VM computes. On Linux that is the C library's, as it is
 * for mpy-cross there. Any good pow() differs from that about once in 1000, in the last bit.
 */
static inline double mpy__pow(double base, double exponent)
{
#if defined(_WIN32) || defined(__APPLE__)
    return mpy__rounded_power(base, exponent);
#else
    return pow(base, exponent);
#endif
}

/* lgamma() puts the sign in a global variable. Windows has nothing else, and nothing reads it. */
static inline double mpy__log_gamma(double x)
{
#ifdef _WIN32
    return lgamma(x);
#else
    extern double lgamma_r(double x, int *sign); /* macOS declares it only on request. */
    int sign;
    return lgamma_r(x, &sign);
#endif
}
