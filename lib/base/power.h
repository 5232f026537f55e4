/* A pow() of our own, for hosts whose C library has a poor or an unknown one. */
#pragma once

/* The double nearest to the true power, unless that is subnormal or within 2**-82 of a tie. */
double mpy__rounded_power(double base, double exponent);
