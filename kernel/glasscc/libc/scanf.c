// Formatted input. We look at a character before taking it, so the one that ends a number stays
// for the next conversion, or for getchar.

struct __scanner {
    const char *next;
    bool from_input;  // and not from a string
    int taken;
    unsigned limit;  // what `taken` will be when the field's width is used up
};

// The next character of the field, or EOF.
static int peek(struct __scanner *in) {
    if ((unsigned)in->taken == in->limit)
        return EOF;
    if (*in->next == '\0') {
        if (in->from_input)
            in->next = __next_input_line();
        if (*in->next == '\0')
            return EOF;
    }
    return *(const unsigned char *)in->next;
}

static void take(struct __scanner *in) {
    in->next++;
    in->taken++;
}

// Takes the next character if it is `c`, or the capital of `c`.
static bool take_if(struct __scanner *in, int c) {
    if (tolower(peek(in)) != c)
        return false;
    take(in);
    return true;
}

// Takes a sign, if there is one, and tells whether it was a minus.
static bool take_sign(struct __scanner *in) {
    int c = peek(in);
    if (c == '-' || c == '+')
        take(in);
    return c == '-';
}

// Returns the first character that is not white space.
static int skip_space(struct __scanner *in) {
    for (;; take(in)) {
        int c = peek(in);
        if (c > ' ' || !isspace(c))
            return c;
    }
}

// The `size` is in bytes. A null `target` means that the value is not wanted.
static void store_integer(void *target, int size, unsigned value) {
    if (!target)
        return;
    if (size == 4)
        *(unsigned *)target = value;
    else if (size == 2)
        *(unsigned short *)target = (unsigned short)value;
    else
        *(unsigned char *)target = (unsigned char)value;
}

static bool scan_integer(struct __scanner *in, char letter, void *target, int size) {
    bool negative = take_sign(in);
    int start = in->taken;
    int base = letter == 'd' || letter == 'u' || letter == 'i' ? 10 : letter == 'o' ? 8 : 16;
    if ((base == 16 || letter == 'i') && take_if(in, '0'))
        base = take_if(in, 'x') || base == 16 ? 16 : 8;

    unsigned value = 0;
    bool too_large = false;
    for (;; take(in)) {
        int c = peek(in);
        int digit = c >= '0' && c <= '9' ? c - '0' : base == 16 ? __digit_value(c) : base;
        if (digit >= base)
            break;
        too_large |= value > (UINT_MAX - digit) / base;
        value = value * base + digit;
    }
    if (in->taken == start)
        return false;
    if (letter == 'd' || letter == 'i')
        value = __nearest_long(too_large ? UINT_MAX : value, negative);
    else
        value = too_large ? UINT_MAX : negative ? -value : value;
    store_integer(target, size, value);
    return true;
}

// Takes the letters of `word`. Like the GNU library, it also takes the first wrong character.
static bool take_word(struct __scanner *in, const char *word) {
    while (*word && take_if(in, *word))
        word++;
    if (*word && peek(in) != EOF)
        take(in);
    return *word == '\0';
}

// Takes digits with at most one point among them, and tells whether there was a digit.
static bool take_digits(struct __scanner *in, struct __decimal *number) {
    bool seen_digit = false, seen_point = false;
    number->count = number->point = 0;
    for (;; take(in)) {
        int c = peek(in);
        if (c == '.' && !seen_point) {
            seen_point = true;
            continue;
        }
        if (c < '0' || c > '9')
            return seen_digit;
        seen_digit = true;
        if (c == '0' && number->count == 0) {
            number->point -= seen_point;
            continue;
        }
        number->point += !seen_point;
        if (number->count < __MOST_DIGITS)
            number->digits[number->count++] = (char)c;
        else if (c != '0')
            number->digits[__MOST_DIGITS - 1] = '1';  // so far out, it can only break a tie
    }
}

static int take_exponent(struct __scanner *in) {
    bool negative = take_sign(in);
    int exponent = 0;
    for (; isdigit(peek(in)); take(in)) {
        if (exponent < 100000000)
            exponent = exponent * 10 + (*in->next - '0');
    }
    return negative ? -exponent : exponent;
}

// Tells whether a whole number was there. If only its start was, `value` holds that.
static bool take_real(struct __scanner *in, bool is_float, double *value) {
    bool negative = take_sign(in);
    int first = tolower(peek(in));
    if (first == 'n' || first == 'i') {
        if (!take_word(in, first == 'n' ? "nan" : "inf"))
            return false;
        *value = first == 'n' ? __not_a_number(negative) : negative ? -__infinity() : __infinity();
        return first == 'n' || !take_if(in, 'i') || take_word(in, "nity");
    }
    struct __decimal number;
    int start = in->taken;
    if (!take_digits(in, &number))
        return false;
    if (first == '0' && in->taken == start + 1 && take_if(in, 'x'))
        __abort("reading a hexadecimal floating-point number is not in this subset");
    if (take_if(in, 'e'))
        number.point += take_exponent(in);
    double size = __from_decimal(&number, is_float);
    *value = negative ? -size : size;
    return true;
}

static bool scan_real(struct __scanner *in, void *target, bool is_double) {
    double value;
    if (!take_real(in, !is_double, &value))
        return false;
    if (target && is_double)
        *(double *)target = value;
    else if (target)
        *(float *)target = (float)value;
    return true;
}

// The `]` that closes the set of a %[...], or NULL. One that comes first is a member.
static const char *end_of_set(const char *bracket) {
    const char *first = bracket[1] == '^' ? bracket + 2 : bracket + 1;
    return *first ? strchr(first + 1, ']') : NULL;
}

static bool is_in_set(int c, const char *bracket, const char *end) {
    bool inverted = bracket[1] == '^';
    const unsigned char *first = (const unsigned char *)bracket + 1 + inverted;
    const unsigned char *last = (const unsigned char *)end - 1;
    for (const unsigned char *p = first; p <= last; p++) {
        bool is_range = *p == '-' && p != first && p != last && p[-1] <= p[1];
        if (is_range ? c >= p[-1] && c <= p[1] : c == *p)
            return !inverted;
    }
    return inverted;
}

// Reads %c, %s or %[...], whose letter and last character are at `letter` and `end`.
static bool scan_text(struct __scanner *in, const char *letter, const char *end, char *target) {
    int length = 0;
    for (int c = peek(in); c != EOF; c = peek(in)) {
        if (*letter == 's' ? c <= ' ' && isspace(c) : *letter == '[' && !is_in_set(c, letter, end))
            break;
        if (target)
            target[length] = (char)c;
        length++;
        take(in);
    }
    if (target && length > 0 && *letter != 'c')
        target[length] = '\0';
    return length > 0;
}

// What lies between a `%` and the end of its conversion.
struct __request {
    bool is_stored;
    unsigned width;  // 0 if none is given
    int size;        // of an integer, in bytes
    bool is_long;
    const char *letter;
    const char *last;  // the letter again, or the `]` of a set
};

static void read_request(struct __request *request, const char *percent) {
    const char *format = percent + 1;
    request->is_stored = *format != '*';
    if (*format == '*')
        format++;
    for (request->width = 0; *format <= '9' && *format >= '0'; format++)
        request->width = __append_digit(request->width, 10, *format - '0');
    request->size = 4;
    request->is_long = *format == 'l';
    if (*format == 'l' || *format == 'z' || *format == 't') {
        format++;
    } else {
        for (; *format == 'h' && request->size > 1; format++)
            request->size /= 2;
    }
    request->letter = format;
    request->last = *format == '[' ? end_of_set(format) : format;
    if (!request->last)
        __abort("a `%[` in this format has no `]`");
    if (*format == '.')
        __abort("a conversion of `scanf` cannot have a precision: write `%f`, not `%.2f`");
    if (!*format || !strchr(request->is_long ? "dfuixXoegEFGn" : "dscfuixXoegEFG[n%p", *format))
        __refuse_conversion(percent);
}

static bool scan_pointer(struct __scanner *in, void **target) {
    unsigned address = 0;
    if (sizeof *target != sizeof address)
        __abort("`scanf` cannot read a pointer on this target");
    if (!(peek(in) == '(' ? take_word(in, "(nil)") : scan_integer(in, 'x', &address, 4)))
        return false;
    store_integer(target, 4, address);
    return true;
}

// Reads one field, of which at least one character is there. Tells whether it matched.
static bool scan_field(struct __scanner *in, const struct __request *request, void *target) {
    char letter = *request->letter;
    if (letter == 'd' || letter == 'i' || letter == 'u' || letter == 'x' || letter == 'X' ||
        letter == 'o')
        return scan_integer(in, letter, target, request->size);
    if (letter == 's' || letter == 'c' || letter == '[')
        return scan_text(in, request->letter, request->last, target);
    if (letter == '%')
        return take_if(in, '%');
    if (letter == 'p')
        return scan_pointer(in, target);
    return scan_real(in, target, request->is_long);
}

static int scan_formatted(struct __scanner *in, const char *format, char *slot) {
    int stored = 0;
    in->taken = 0;
    for (; *format; format++) {
        in->limit = UINT_MAX;
        if (*format != '%') {
            if (isspace(*format))
                skip_space(in);
            else if (peek(in) == (unsigned char)*format)
                take(in);
            else
                return stored == 0 && peek(in) == EOF ? EOF : stored;
            continue;
        }

        struct __request request;
        read_request(&request, format);
        format = request.last;
        char letter = *request.letter;
        void *target = NULL;
        if (request.is_stored && letter != '%') {
            target = *(void **)slot;
            slot += 8;
            if (!target)
                __abort("`scanf` was given a null pointer, where it needs a variable's address");
        }
        if (letter == 'n') {
            store_integer(target, request.size, in->taken);
            continue;
        }
        if ((letter == 'c' || letter == '[' ? peek(in) : skip_space(in)) == EOF)
            return stored == 0 ? EOF : stored;
        if (request.width != 0 || letter == 'c')
            in->limit = in->taken + (request.width != 0 ? request.width : 1);
        if (!scan_field(in, &request, target))
            break;
        if (target)
            stored++;
    }
    return stored;
}

// Reads input as `format` says into the addresses that follow; returns how many it filled, or EOF.
int scanf(const char *format, ...) {
    struct __scanner in;
    in.next = __borrow_input();
    in.from_input = true;
    int stored = scan_formatted(&in, format, __extra_arguments);
    __give_back_input(in.next);
    return stored;
}

// Reads as scanf does, but from the string `text`.
int sscanf(const char *text, const char *format, ...) {
    struct __scanner in = {text, false, 0, 0};
    return scan_formatted(&in, format, __extra_arguments);
}

// Returns the number that `text` starts with, such as 2.5 or 1e-3, or 0 if there is none.
double atof(const char *text) {
    struct __scanner in = {text, false, 0, UINT_MAX};
    double value = 0;
    skip_space(&in);
    take_real(&in, false, &value);
    return value;
}
