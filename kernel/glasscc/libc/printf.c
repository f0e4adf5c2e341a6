// Formatted output. The compiler packs the extra arguments of a call into a block of 8-byte slots,
// and a variadic function of the library finds that block in `__extra_arguments`.

// One call: where its text goes, and the conversion that it has reached.
struct __printer {
    bool to_string;
    char *string;
    size_t room;  // for characters in the string
    int written;
    char *slot;  // the next argument
    int flags;
    int width;
    int precision;  // negative if none is given
    int size;       // of an integer, in bytes
};

// The flags - + space # 0.
enum { __LEFT = 1, __PLUS = 2, __SPACE = 4, __ALTERNATE = 8, __ZEROS = 16 };

static void put_text(struct __printer *out, const char *text, int length) {
    out->written += length;
    if (out->to_string) {
        size_t fits = (size_t)length < out->room ? (size_t)length : out->room;
        if (fits != 0) {
            memcpy(out->string, text, fits);
            out->string += fits;
            out->room -= fits;
        }
    } else {
        for (const char *end = text + length; text != end; text++)
            __write_char(*(const unsigned char *)text);
    }
}

static void put_repeated(struct __printer *out, char c, int count) {
    for (; count > 0; count--)
        put_text(out, &c, 1);
}

// Writes what comes before `length` characters: padding, and a prefix such as a sign.
// Returns the number of spaces that must follow them.
static int open_field(struct __printer *out, const char *prefix, int length) {
    int prefix_length = *prefix ? (int)strlen(prefix) : 0;
    int padding = out->width - prefix_length - length;
    int style = out->flags & (__LEFT | __ZEROS);
    if (padding > 0 && style == 0)
        put_repeated(out, ' ', padding);
    if (prefix_length != 0)
        put_text(out, prefix, prefix_length);
    if (padding > 0 && style == __ZEROS)
        put_repeated(out, '0', padding);
    return style & __LEFT ? padding : 0;
}

static void put_field(struct __printer *out, const char *prefix, int zeros, const char *text,
                      int length) {
    if (out->width == 0 && zeros == 0 && *prefix == '\0') {
        put_text(out, text, length);
        return;
    }
    int spaces = open_field(out, prefix, zeros + length);
    put_repeated(out, '0', zeros);
    put_text(out, text, length);
    put_repeated(out, ' ', spaces);
}

static void put_word(struct __printer *out, const char *prefix, const char *text, int length) {
    out->flags &= ~__ZEROS;
    put_field(out, prefix, 0, text, length);
}

static const char *sign_prefix(int flags, bool negative) {
    return negative ? "-" : flags & __PLUS ? "+" : flags & __SPACE ? " " : "";
}

// Writes the digits of `n` backwards from `end`, none for zero, and returns where they start.
static char *spell_number(char *end, unsigned n, unsigned base, const char *alphabet) {
    for (; n != 0; n /= base)
        *--end = alphabet[n % base];
    return end;
}

static void put_digits(struct __printer *out, const char *prefix, const char *digits, int count) {
    int least = 1;
    if (out->precision >= 0) {
        least = out->precision;
        out->flags &= ~__ZEROS;
    }
    put_field(out, prefix, least > count ? least - count : 0, digits, count);
}

static void print_signed(struct __printer *out, int n) {
    if (out->size != 4)
        n = out->size == 2 ? (short)n : (signed char)n;
    char buffer[10];
    char *digits = spell_number(buffer + 10, n < 0 ? -(unsigned)n : (unsigned)n, 10, "0123456789");
    put_digits(out, sign_prefix(out->flags, n < 0), digits, (int)(buffer + 10 - digits));
}

static void print_unsigned(struct __printer *out, unsigned n, char letter) {
    if (out->size != 4)
        n &= out->size == 2 ? 0xFFFF : 0xFF;
    char buffer[12];
    unsigned base = letter == 'u' ? 10 : letter == 'o' ? 8 : 16;
    const char *alphabet = letter == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
    char *digits = spell_number(buffer + 12, n, base, alphabet);
    const char *prefix = "";
    if (out->flags & __ALTERNATE) {
        if (base == 8)
            *--digits = '0';
        if (base == 16 && n != 0)
            prefix = letter == 'X' ? "0X" : "0x";
    }
    put_digits(out, prefix, digits, (int)(buffer + 12 - digits));
}

static void print_pointer(struct __printer *out, void *pointer) {
    if (!pointer) {
        put_word(out, "", "(nil)", 5);
        return;
    }
    // A pointer may be wider than any integer that we have, so take it a byte at a time.
    char digits[2 * sizeof pointer];
    int count = 0;
    for (int i = 2 * sizeof pointer - 1; i >= 0; i--) {
        int digit = (((unsigned char *)&pointer)[i / 2] >> (i % 2 * 4)) & 15;
        if (digit != 0 || count != 0)
            digits[count++] = "0123456789abcdef"[digit];
    }
    const char *prefix = out->flags & __PLUS ? "+0x" : out->flags & __SPACE ? " 0x" : "0x";
    put_digits(out, prefix, digits, count);
}

static void print_string(struct __printer *out, const char *text) {
    size_t limit = out->precision;  // if that is negative, this is huge
    if (!text)
        text = limit < 6 ? "" : "(null)";
    size_t length = 0;
    while (length < limit && text[length])
        length++;
    put_word(out, "", text, (int)length);
}

// Writes `count` digits of a number, starting at `first`. There are zeros on both sides of it.
static void put_places(struct __printer *out, const struct __decimal *number, int first,
                       int count) {
    if (first < 0) {
        int zeros = -first < count ? -first : count;
        put_repeated(out, '0', zeros);
        count -= zeros;
        first = 0;
    }
    int known = number->count - first < count ? number->count - first : count;
    if (known > 0) {
        put_text(out, number->digits + first, known);
        count -= known;
    }
    if (count > 0)
        put_repeated(out, '0', count);
}

// Writes a rounded number with `places` digits after the point. The `marker` of the exponent is
// 'e' or 'E', or zero for no exponent.
static void put_decimal(struct __printer *out, const char *sign, const struct __decimal *number,
                        int places, char marker) {
    char buffer[5];
    char *end = buffer + 5;
    char *suffix = end;
    int point = number->point;
    if (marker) {
        suffix = spell_number(end, abs(point - 1), 10, "0123456789");
        while (end - suffix < 2)
            *--suffix = '0';
        *--suffix = point < 1 ? '-' : '+';
        *--suffix = marker;
        point = 1;
    }
    int whole = point > 0 ? point : 1;
    bool has_point = places > 0 || (out->flags & __ALTERNATE);
    int spaces = open_field(out, sign, whole + has_point + places + (int)(end - suffix));
    put_places(out, number, point - whole, whole);
    put_text(out, ".", has_point);
    put_places(out, number, point, places);
    if (marker)
        put_text(out, suffix, (int)(end - suffix));
    if (spaces > 0)
        put_repeated(out, ' ', spaces);
}

static void print_double(struct __printer *out, double x, char letter) {
    const char *sign = sign_prefix(out->flags, __has_minus_sign(x));
    bool capital = letter < 'a';
    x = fabs(x);
    if (x != x || x > DBL_MAX) {
        put_word(out, sign, x != x ? (capital ? "NAN" : "nan") : (capital ? "INF" : "inf"), 3);
        return;
    }

    struct __decimal number;
    int places = out->precision < 0 ? 6 : out->precision;
    if (letter == 'f' || letter == 'F') {
        __to_decimal(&number, x, places, true);
        put_decimal(out, sign, &number, places, 0);
        return;
    }

    bool is_general = letter == 'g' || letter == 'G';
    int digits = is_general && places > 0 ? places : places + 1;
    __to_decimal(&number, x, digits, false);
    if (x == 0)
        number.point = 1;
    bool is_plain = is_general && number.point > -4 && number.point <= digits;
    if (is_general && !(out->flags & __ALTERNATE)) {
        digits = number.count;
        while (digits > 0 && number.digits[digits - 1] == '0')
            digits--;
    }
    places = digits - (is_plain ? number.point : 1);
    put_decimal(out, sign, &number, places > 0 ? places : 0, is_plain ? 0 : capital ? 'E' : 'e');
}

// Reads a width or a precision, which `*` takes from the arguments. Returns what follows it.
static const char *read_amount(struct __printer *out, const char *format, int *amount) {
    if (*format == '*') {
        *amount = *(int *)out->slot;
        out->slot += 8;
        return format + 1;
    }
    for (*amount = 0; *format >= '0' && *format <= '9'; format++) {
        if (*amount >= INT_MAX / 10)
            __abort("a width or a precision in this format is too large");
        *amount = *amount * 10 + (*format - '0');
    }
    return format;
}

// Reads the flags, the width and the precision of a conversion. Returns what follows them.
static const char *read_layout(struct __printer *out, const char *format) {
    for (;; format++) {
        char c = *format;
        int flag = c == '-' ? __LEFT : c == '+' ? __PLUS : c == ' ' ? __SPACE
                 : c == '#' ? __ALTERNATE : c == '0' ? __ZEROS : 0;
        if (!flag)
            break;
        out->flags |= flag;
    }
    if (*format != '.')
        format = read_amount(out, format, &out->width);
    if (out->width < 0) {
        out->flags |= __LEFT;
        out->width = -out->width;
    }
    return *format == '.' ? read_amount(out, format + 1, &out->precision) : format;
}

// Prints the conversion that starts at `percent`, and returns what follows it.
static const char *print_conversion(struct __printer *out, const char *percent) {
    const char *format = percent + 1;
    out->flags = out->width = 0;
    out->precision = -1;
    out->size = 4;
    if (*format <= '9')
        format = read_layout(out, format);
    bool is_long = *format == 'l';
    if (is_long || *format == 'z' || *format == 't') {
        format++;
    } else {
        for (; *format == 'h' && out->size > 1; format++)
            out->size /= 2;
    }

    char letter = *format;
    char *slot = out->slot;
    if (letter == '%') {
        put_text(out, "%", 1);
        return format + 1;
    }
    if (letter == 'd' || letter == 'i') {
        print_signed(out, *(int *)slot);
    } else if (letter == 's' && !is_long) {
        print_string(out, *(char **)slot);
    } else if (letter == 'c' && !is_long) {
        char c = (char)*(int *)slot;
        put_word(out, "", &c, 1);
    } else if ((letter >= 'e' && letter <= 'g') || (letter >= 'E' && letter <= 'G')) {
        print_double(out, *(double *)slot, letter);
    } else if (letter == 'u' || letter == 'x' || letter == 'X' || letter == 'o') {
        print_unsigned(out, *(unsigned *)slot, letter);
    } else if (letter == 'p') {
        print_pointer(out, *(void **)slot);
    } else {
        __refuse_conversion(percent);
    }
    out->slot += 8;
    return format + 1;
}

static int print_formatted(struct __printer *out, const char *format, char *arguments) {
    out->written = 0;
    out->slot = arguments;
    while (*format) {
        if (*format == '%') {
            format = print_conversion(out, format);
        } else {
            const char *start = format++;
            while (*format && *format != '%')
                format++;
            put_text(out, start, (int)(format - start));
        }
    }
    return out->written;
}

static int print_to_string(char *string, size_t size, const char *format, char *arguments) {
    struct __printer out;
    out.to_string = true;
    out.string = string;
    out.room = size == 0 ? 0 : size - 1;
    print_formatted(&out, format, arguments);
    if (size != 0)
        *out.string = '\0';
    return out.written;
}

// Writes `format`, with each conversion such as %d, %s or %.2f replaced by the next argument.
int printf(const char *format, ...) {
    struct __printer out;
    out.to_string = false;
    return print_formatted(&out, format, __extra_arguments);
}

// Puts what printf would write into `string`, and returns its length.
int sprintf(char *string, const char *format, ...) {
    return print_to_string(string, SIZE_MAX, format, __extra_arguments);
}

// Puts what fits of printf's text into the `size` bytes of `string`, and returns its full length.
int snprintf(char *string, size_t size, const char *format, ...) {
    return print_to_string(string, size, format, __extra_arguments);
}
