// Input and output for the course languages. A program in C does not see these names.

// Takes white space, and returns the character after it without taking that.
static int next_in_input(bool skips_space) {
    for (;;) {
        const char *rest = __borrow_input();
        int c = (unsigned char)(*rest ? *rest : *__next_input_line());
        if (!skips_space || c == '\0' || c > ' ')
            return c;
        getchar();
    }
}

static void put_string(const char *text) {
    for (; *text; text++)
        __write_char(*text);
}

static void put_magnitude(unsigned n) {
    if (n >= 10)
        put_magnitude(n / 10);
    __write_char('0' + n % 10);
}

// C--

// Takes the next integer of the input.
int read(void) {
    int c = next_in_input(true);
    bool is_negative = c == '-';
    if (c == '\0')
        __abort("the program asked for an integer, but its input has ended");
    if (c == '-' || c == '+')
        getchar();
    unsigned n = 0, digits = 0;
    for (; (c = next_in_input(false)) >= '0' && c <= '9'; digits++)
        n = 10 * n + (getchar() - '0');
    if (digits == 0)
        __abort("the program asked for an integer, but what comes next in its input is not one");
    return is_negative ? -n : n;
}

// Prints `n` and a newline, and gives 0.
int write(int n) {
    if (n < 0)
        __write_char('-');
    put_magnitude(n < 0 ? -(unsigned)n : n);
    __write_char('\n');
    return 0;
}

// C-minus

// Takes the next integer of the input.
int input(void) { return read(); }

// Prints `n` and a newline.
void output(int n) { write(n); }

// Prints `x` to six places, and a newline.
void outputFloat(float x) { printf("%f\n", x); }

// Says that a subscript was negative, and ends the program.
void neg_idx_except(void) {
    put_string("negative index exception\n");
    __exit(0);
}

// C0's `printf` and `scanf`, for each type

void print_text(const char *text) { put_string(text); }

void print_int(int n) { write(n); }

void print_char(char c) {
    __write_char(c & 255);
    __write_char('\n');
}

void print_float(float x) { outputFloat(x); }

int scan_int(void) { return read(); }

char scan_char(void) {
    if (next_in_input(true) == '\0')
        __abort("the program asked for a character, but its input has ended");
    return getchar();
}

float scan_float(void) {
    float x;
    if (scanf("%f", &x) != 1)
        __abort("the program asked for a number, but its input has none next");
    return x;
}
