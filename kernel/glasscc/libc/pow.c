// Powers. To round its answer correctly, pow works with more bits than a double has: a wide
// number is the sum of two doubles, the second holding what the first had to round away.
// The method is Dekker's, "A floating-point technique for extending the available precision".

struct __wide {
    double high, low;
};

static struct __wide widen(double x) {
    struct __wide wide = {x, 0};
    return wide;
}

// a + b + small, where the rounding error of a + b is kept.
static struct __wide wide_sum(double a, double b, double small) {
    double sum = a + b;
    double from_b = sum - a;
    double error = (a - (sum - from_b)) + (b - from_b) + small;
    struct __wide wide = {sum + error, 0};
    wide.low = error - (wide.high - sum);
    return wide;
}

static struct __wide wide_product(struct __wide a, struct __wide b) {
    // Multiplying by 2 to the 27, plus 1, splits a double in halves, whose products are exact.
    double a_split = a.high * 134217729.0, b_split = b.high * 134217729.0;
    double a_top = a_split - (a_split - a.high), a_rest = a.high - a_top;
    double b_top = b_split - (b_split - b.high), b_rest = b.high - b_top;
    double product = a.high * b.high;
    double error = a_top * b_top - product + a_top * b_rest + a_rest * b_top + a_rest * b_rest;
    error += a.high * b.low + a.low * b.high;
    struct __wide wide = {product + error, 0};
    wide.low = error - (wide.high - product);
    return wide;
}

static struct __wide wide_quotient(struct __wide a, struct __wide b) {
    double guess = a.high / b.high;
    struct __wide back = wide_product(b, widen(guess));
    return wide_sum(guess, (a.high - back.high - back.low + a.low) / b.high, 0);
}

// One step of Horner's rule: sum * x + coefficient.
static struct __wide horner_step(struct __wide sum, struct __wide x, double coefficient) {
    struct __wide product = wide_product(sum, x);
    return wide_sum(coefficient, product.high, product.low);
}

// x + n log 2.
static struct __wide add_log_twos(struct __wide x, int n) {
    struct __wide log_two = {0.6931471805599453, 2.3190468138462996e-17};
    struct __wide twos = wide_product(log_two, widen(n));
    return wide_sum(x.high, twos.high, x.low + twos.low);
}

// log x = 2 (s + s^3/3 + s^5/5 + ...), where s = (x - 1) / (x + 1) and x is near 1.
static struct __wide wide_log(double x) {
    // Scaled by 3465, the first coefficients are whole. The later terms need no extra bits.
    struct __wide s = wide_quotient(widen(x - 1), wide_sum(x, 1, 0));
    struct __wide square = wide_product(s, s);
    double tail = 0;
    for (int n = 33; n > 11; n -= 2)
        tail = tail * square.high + 3465.0 / n;
    struct __wide sum = widen(tail);
    for (int n = 11; n > 0; n -= 2)
        sum = horner_step(sum, square, 3465 / n);
    return wide_quotient(wide_product(sum, s), widen(3465.0 / 2));
}

// exp x = 1 + x + x^2/2! + ..., where x is near 0. The series is scaled by 7!, as above.
static struct __wide wide_exp(struct __wide x) {
    double tail = 0;
    for (int n = 19; n > 7; n--)
        tail = (tail * x.high + 1) / n;
    struct __wide sum = widen(tail);
    int coefficient = 1;
    for (int n = 7; n >= 0; n--) {
        sum = horner_step(sum, x, coefficient);
        coefficient *= n;
    }
    return wide_quotient(sum, widen(5040));
}

// By repeated squaring, which is exact whenever the answer fits in a double.
static struct __wide whole_power(double x, int n) {
    if (n < 0)
        return wide_quotient(widen(1), whole_power(x, -n));
    if (n == 1)
        return widen(x);
    struct __wide root = whole_power(x, n / 2);
    struct __wide square = wide_product(root, root);
    return n % 2 ? wide_product(square, widen(x)) : square;
}

// The double nearest to x times 2 to the n.
static double narrow(struct __wide x, int n) {
    double result = __scale(x.high, n);
    if (result > DBL_MIN)
        return result;
    // So small a double has fewer bits. What looked like a tie is settled by the low part.
    double lost = x.high - __scale(result, -n);
    bool wrong_way = lost > 0 ? x.low > 0 : x.low < 0;
    if (wrong_way && 2 * fabs(lost) == __scale(1, -1074 - n))
        result += __scale(2 * lost, n);
    return result;
}

// Both numbers are finite, x is above zero and y is not zero.
static double positive_power(double x, double y) {
    int twos = __binary_exponent(x);
    double near_one = __scale(x, -twos);
    if (near_one > 1.4142135623730951) {
        near_one /= 2;
        twos++;
    }
    if (fabs(y) <= 1000 && y == (int)y) {
        int n = twos * (int)y;
        if (abs(n) < 2000)
            return narrow(whole_power(near_one, (int)y), n);
    }

    struct __wide logarithm = add_log_twos(wide_log(near_one), twos);
    double estimate = logarithm.high * y;
    if (fabs(estimate) > 800)
        return estimate > 0 ? __infinity() : 0;
    int n = (int)round(estimate / 0.6931471805599453);
    return narrow(wide_exp(add_log_twos(wide_product(logarithm, widen(y)), -n)), n);
}

// Returns `x` raised to the power `y`.
double pow(double x, double y) {
    if (y == 2)
        return x * x;
    if (y == 0 || x == 1)
        return 1;
    if (x != x || y != y)
        return x != x ? x : y;
    if (__has_minus_sign(x)) {
        if (y != trunc(y))
            return x == 0 || x < -DBL_MAX ? pow(-x, y) : __not_a_number(true);
        bool is_odd = y / 2 != trunc(y / 2);
        return is_odd ? -pow(-x, y) : pow(-x, y);
    }
    if (x == 0 || x > DBL_MAX || fabs(y) > DBL_MAX)
        return (x > 1) == (y > 0) ? __infinity() : 0;
    return y == 0.5 ? __sqrt(x) : positive_power(x, y);
}
