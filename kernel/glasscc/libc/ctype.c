// Tests of ASCII characters. C promises only "not zero" for yes; these are the numbers that the
// GNU library gives, so that a program which prints one prints the same here.

// Tells whether `c` is a capital letter.
int isupper(int c) { return c >= 'A' && c <= 'Z' ? 256 : 0; }

// Tells whether `c` is a small letter.
int islower(int c) { return c >= 'a' && c <= 'z' ? 512 : 0; }

// Tells whether `c` is a letter.
int isalpha(int c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ? 1024 : 0; }

// Tells whether `c` is a decimal digit.
int isdigit(int c) { return c >= '0' && c <= '9' ? 2048 : 0; }

// Tells whether `c` is a letter or a decimal digit.
int isalnum(int c) { return isalpha(c) || isdigit(c) ? 8 : 0; }

// The value of `c` as a digit in any base up to 36, or 36 if it is not one.
int __digit_value(int c) {
    if (c >= '0' && c <= '9')
        return c - '0';
    if (c >= 'a' && c <= 'z')
        return c - 'a' + 10;
    return c >= 'A' && c <= 'Z' ? c - 'A' + 10 : 36;
}

// Tells whether `c` is a hexadecimal digit.
int isxdigit(int c) { return __digit_value(c) < 16 ? 4096 : 0; }

// Tells whether `c` is a space, a tab, a newline or other white space.
int isspace(int c) { return c == ' ' || (c <= '\r' && c >= '\t') ? 8192 : 0; }

// Tells whether `c` is a space or a tab.
int isblank(int c) { return c == ' ' || c == '\t'; }

// Tells whether `c` is a visible character or a space.
int isprint(int c) { return c >= ' ' && c <= '~' ? 16384 : 0; }

// Tells whether `c` is a visible character.
int isgraph(int c) { return c > ' ' && c <= '~' ? 32768 : 0; }

// Tells whether `c` is a control character.
int iscntrl(int c) { return (c >= 0 && c < ' ') || c == 127 ? 2 : 0; }

// Tells whether `c` is visible but neither a letter nor a digit.
int ispunct(int c) { return isgraph(c) && !isalnum(c) ? 4 : 0; }

// Returns the capital of a small letter, and any other character as it is.
int toupper(int c) { return c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c; }

// Returns the small letter of a capital, and any other character as it is.
int tolower(int c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }
