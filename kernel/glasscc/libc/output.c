// Plain output.

// Writes the character `c`, and returns it.
int putchar(int c) {
    __write_char(c & 255);
    return c & 255;
}

// Writes `text` and then a newline.
int puts(const char *text) {
    const unsigned char *next = (const unsigned char *)text;
    for (; *next; next++)
        __write_char(*next);
    __write_char('\n');
    return (int)((const char *)next - text) + 1;
}

// Stops the program, quoting the conversion of printf or scanf that starts at `percent`.
void __refuse_conversion(const char *percent) {
    size_t length = 1;
    while (length < 20 && percent[length] && strchr("0123456789.*+-#hlLjzt", percent[length]))
        length++;
    if (!isalpha(percent[length]))
        __abort("a `%` in this format starts no conversion; for a percent sign, write `%%`");
    char message[80];
    strncat(strcpy(message, "the conversion `"), percent, length + 1);
    __abort(strcat(message, "` is not in this subset"));
}
