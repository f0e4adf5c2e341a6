// Exact conversion between doubles and decimal digits. Every double is a decimal fraction that
// ends, so long arithmetic as taught at school gives the true digits, and the true rounding.

// The number 0.DIGITS times 10 to the `point`. The first digit is not '0'; zero has no digits.
struct __decimal {
    int count;
    int point;
    char digits[1600];
};

// No double, and no tie between two, has as many significant digits as this.
enum { __MOST_DIGITS = 800 };

// Keeps the first `kept` digits, and adds one to the last of them if the rest, followed by
// more that are not zero if `has_more`, are over a half. A tie goes to the even neighbour.
static void round_decimal(struct __decimal *number, int kept, bool has_more) {
    char *digits = number->digits;
    if (kept >= number->count)
        return;
    for (int i = kept + 1; !has_more && i < number->count && kept >= 0; i++)
        has_more = digits[i] != '0';
    number->count = kept < 0 ? 0 : kept;
    if (kept < 0 || digits[kept] < '5')
        return;
    if (digits[kept] == '5' && !has_more && (kept == 0 || digits[kept - 1] % 2 == 0))
        return;
    while (kept > 0 && digits[kept - 1] == '9')
        kept--;
    if (kept == 0) {
        digits[kept++] = '0';
        number->point++;
    }
    digits[kept - 1]++;
    number->count = kept;
}

// Multiplies by `factor` and adds `carry` at the last digit. Both are at most 2 to the 28.
static void multiply_decimal(struct __decimal *number, unsigned factor, unsigned carry) {
    char *digits = number->digits;
    int grown = 0;
    for (char *digit = digits + number->count; digit != digits;) {
        digit--;
        carry += (*digit - '0') * factor;
        *digit = (char)('0' + carry % 10);
        carry /= 10;
    }
    for (unsigned rest = carry; rest != 0; rest /= 10)
        grown++;
    if (number->count != 0)
        memmove(digits + grown, digits, number->count);
    number->count += grown;
    number->point += grown;
    for (; carry != 0; carry /= 10)
        digits[--grown] = (char)('0' + carry % 10);
}

// Writes the digits of the whole part of `x`, and returns its fraction.
static double split_off_whole(struct __decimal *number, double x) {
    // A limb is a digit in base 2 to the 28, so ten times a limb still fits in a word.
    int limbs = 1;
    for (; x >= 1 << 28; x /= 1 << 28)
        limbs++;
    number->count = number->point = 0;
    for (;; x *= 1 << 28) {
        int limb = (int)x;
        multiply_decimal(number, 1 << 28, limb);
        x -= limb;
        if (--limbs == 0)
            return x;
    }
}

// Rounds `x`, which is finite and not negative, to `places` digits: after the decimal point if
// `after_point`, and otherwise in all.
void __to_decimal(struct __decimal *number, double x, int places, bool after_point) {
    unsigned limbs[40];
    unsigned *end = limbs;
    for (x = split_off_whole(number, x); x != 0; end++) {
        x *= 1 << 28;
        *end = (int)x;
        x -= (int)x;
    }
    // Multiplying the fraction by ten pushes its next digit out at the front.
    while (end != limbs && number->count - (after_point ? number->point : 0) <= places) {
        unsigned carry = 0;
        for (unsigned *limb = end; limb != limbs;) {
            limb--;
            carry += *limb * 10;
            *limb = carry & 0xFFFFFFF;
            carry >>= 28;
        }
        if (carry == 0 && number->count == 0)
            number->point--;
        else
            number->digits[number->count++] = (char)('0' + carry);
        if (end[-1] == 0)
            end--;
    }
    if (places < 2 * __MOST_DIGITS)
        round_decimal(number, after_point ? number->point + places : places, end != limbs);
}

// The whole number that the first `count` digits make, with zeros for any that are missing.
static double leading_digits(const struct __decimal *number, int count) {
    double value = 0;
    for (int i = 0; i < count; i++)
        value = value * 10 + (i < number->count ? number->digits[i] - '0' : 0);
    return value;
}

// Returns the nearest double, or the nearest float if `is_float`. It uses the number up.
double __from_decimal(struct __decimal *number, bool is_float) {
    if (number->count == 0 || number->point < -330)
        return 0;
    if (number->point > 310)
        return __infinity();

    // If the digits and the power of ten are both exact, one operation rounds correctly.
    int tens = number->point - number->count;
    if (number->count <= (is_float ? 7 : 15) && abs(tens) <= (is_float ? 10 : 22)) {
        double power = 1;
        for (int i = abs(tens); i > 0; i--)
            power *= 10;
        double digits = leading_digits(number, number->count);
        return tens < 0 ? digits / power : digits * power;
    }

    // Bring the number between a half and one, counting the twos taken out of it.
    int twos = 0;
    for (; number->point > 0; twos += 12) {
        multiply_decimal(number, 244140625, 0);  // 5 to the 12: this divides by 2 to the 12
        number->point -= 12;
    }
    while (number->point < 0 || number->digits[0] < '5') {
        int step = number->point < -8 ? 27 : number->point < 0 ? -3 * number->point : 1;
        multiply_decimal(number, 1 << step, 0);
        twos -= step;
    }

    // Move as many bits before the point as the type has. The smallest numbers have fewer.
    int bits = is_float ? FLT_MANT_DIG : DBL_MANT_DIG;
    int least = is_float ? FLT_MIN_EXP : DBL_MIN_EXP;
    if (twos < least)
        bits -= least - twos;
    if (bits < 0)
        return 0;
    for (int left = bits; left > 0; left -= 28)
        multiply_decimal(number, 1 << (left < 28 ? left : 28), 0);
    round_decimal(number, number->point, false);
    return __scale(leading_digits(number, number->point), twos - bits);
}
