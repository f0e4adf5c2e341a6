// Ending a program, whole numbers, and random numbers.

// Ends the program with the exit code `status`.
void exit(int status) { __exit(status); }

// Stops the program at once, as a failure.
void abort(void) { __abort("the program called `abort`"); }

// Returns the absolute value of `n`.
int abs(int n) { return n < 0 ? -n : n; }

// Returns the absolute value of `n`.
long labs(long n) { return n < 0 ? -n : n; }

// Adds a digit to the end of a number, which sticks at UINT_MAX if it grows too large.
unsigned __append_digit(unsigned number, unsigned base, unsigned digit) {
    return number > (UINT_MAX - digit) / base ? UINT_MAX : number * base + digit;
}

// The long that is nearest to a number with this size and sign.
long __nearest_long(unsigned size, bool negative) {
    if (size > (unsigned)LONG_MAX)
        return negative ? LONG_MIN : LONG_MAX;
    return negative ? -(long)size : (long)size;
}

// Returns the whole number that `text` starts with, or 0 if there is none.
long atol(const char *text) {
    while (isspace(*text))
        text++;
    bool negative = *text == '-';
    if (negative || *text == '+')
        text++;
    unsigned size = 0;
    for (; *text >= '0' && *text <= '9'; text++)
        size = __append_digit(size, 10, *text - '0');
    return __nearest_long(size, negative);
}

// Returns the whole number that `text` starts with, or 0 if there is none.
int atoi(const char *text) { return (int)atol(text); }

// Each random number is the sum of those 3 and 31 places before it. That is the GNU library's
// rule, so a seed gives the same numbers here as with gcc on Linux.
static unsigned random_history[31];
static int random_oldest;
static bool random_is_seeded;

static unsigned next_random(void) {
    int oldest = random_oldest;
    random_oldest = (oldest + 1) % 31;
    return random_history[oldest] += random_history[(oldest + 28) % 31];
}

// Starts the sequence of numbers that rand gives; the same `seed` gives the same sequence.
void srand(unsigned seed) {
    int word = seed == 0 ? 1 : (int)seed;
    for (int i = 0; i < 31; i++) {
        random_history[i] = word;
        // 16807 * word % INT_MAX, by Schrage's method, which cannot overflow.
        word = 16807 * (word % 127773) - 2836 * (word / 127773);
        if (word < 0)
            word += INT_MAX;
    }
    random_oldest = 3;
    random_is_seeded = true;
    for (int i = 0; i < 310; i++)
        next_random();
}

// Returns the next pseudo-random number, from 0 to RAND_MAX.
int rand(void) {
    if (!random_is_seeded)
        srand(1);
    return (int)(next_random() >> 1);
}
