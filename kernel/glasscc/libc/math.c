// Mathematics. A double is a sign bit, 11 bits of exponent and 52 of fraction. All our targets are
// little-endian, so the sign and the exponent are in the second of its two words.

static double from_high_word(unsigned high) {
    double x = 0;
    ((unsigned *)&x)[1] = high;
    return x;
}

double __infinity(void) { return from_high_word(0x7FF00000); }

// An x86 sets the sign of the NaN that an invalid operation makes, and printf shows it.
double __not_a_number(bool negative) { return from_high_word(negative ? 0xFFF80000 : 0x7FF80000); }

// Unlike `x < 0`, this sees the sign of a zero or a NaN.
bool __has_minus_sign(double x) { return ((int *)&x)[1] < 0; }

// x times 2 to the n, for n of any size.
double __scale(double x, int n) {
    x *= from_high_word((1023 + n % 500) << 20);
    for (; n >= 500; n -= 500)
        x *= from_high_word((1023 + 500) << 20);
    for (; n <= -500; n += 500)
        x *= from_high_word((1023 - 500) << 20);
    return x;
}

// The n for which 2 to the n <= x < 2 to the n + 1. The number is finite and above zero.
int __binary_exponent(double x) {
    if (x < DBL_MIN)
        return __binary_exponent(__scale(x, 64)) - 64;
    return (((int *)&x)[1] >> 20) - 1023;
}

// Returns the absolute value of `x`.
double fabs(double x) {
    ((int *)&x)[1] &= 0x7FFFFFFF;
    return x;
}

// Returns the square root of `x`.
double sqrt(double x) { return x < 0 ? __not_a_number(true) : __sqrt(x); }

// Returns `x` without its fraction: the nearest whole number towards zero.
double trunc(double x) {
    // From 2 to the 52 upwards a double has no room for a fraction, so adding that rounds.
    double large = 4503599627370496.0;
    double size = x < 0 ? -x : x;
    if (!(size > 0 && size < large))
        return x;
    double whole = size + large - large;
    if (whole > size)
        whole -= 1;
    return x < 0 ? -whole : whole;
}

// Returns the largest whole number that is not above `x`.
double floor(double x) {
    double whole = trunc(x);
    return whole > x ? whole - 1 : whole;
}

// Returns the smallest whole number that is not below `x`.
double ceil(double x) {
    double whole = trunc(x);
    return whole < x ? whole + 1 : whole;
}

// Returns the whole number nearest to `x`, taking halves away from zero.
double round(double x) {
    double whole = trunc(x);
    if (x - whole >= 0.5)
        return whole + 1;
    return x - whole <= -0.5 ? whole - 1 : whole;
}

// Returns the remainder of `x` divided by `y`, with the sign of `x`.
double fmod(double x, double y) {
    if (x != x || y != y)
        return x != x ? x : y;
    double rest = fabs(x);
    double divisor = fabs(y);
    if (divisor == 0 || rest > DBL_MAX)
        return __not_a_number(true);
    if (rest < divisor)
        return x;
    // Long division in base 2. Every subtraction is exact.
    int steps = __binary_exponent(rest) - __binary_exponent(divisor);
    for (double part = __scale(divisor, steps); steps >= 0; steps--, part /= 2) {
        if (rest >= part)
            rest -= part;
    }
    return x < 0 ? -rest : rest;
}
