// Blocks of memory, and strings that end with a zero byte.

// Copies `size` bytes from `from` to `to`, which must not overlap, and returns `to`.
void *memcpy(void *to, const void *from, size_t size) {
    char *target = to;
    const char *source = from;
    char *end = target + size;
    if ((((size_t)target | (size_t)source) & 3) == 0) {
        for (char *words_end = end - (size & 3); target != words_end; target += 4, source += 4)
            *(int *)target = *(const int *)source;
    }
    while (target != end)
        *target++ = *source++;
    return to;
}

// Copies `size` bytes from `from` to `to`, which may overlap, and returns `to`.
void *memmove(void *to, const void *from, size_t size) {
    char *target = to;
    const char *source = from;
    if (target <= source || target >= source + size)
        return memcpy(to, from, size);  // ours runs forwards, so it reads a byte before it is lost
    if ((((size_t)target | (size_t)source | size) & 3) == 0) {
        while (size != 0) {
            size -= 4;
            *(int *)(target + size) = *(const int *)(source + size);
        }
    }
    while (size != 0) {
        size--;
        target[size] = source[size];
    }
    return to;
}

// Sets each of the first `size` bytes of `block` to `byte`, and returns `block`.
void *memset(void *block, int byte, size_t size) {
    char *next = block;
    char *end = next + size;
    while (next != end && ((size_t)next & 3) != 0)
        *next++ = (char)byte;
    unsigned word = (byte & 255) * 0x01010101U;
    for (char *words_end = end - ((end - next) & 3); next != words_end; next += 4)
        *(unsigned *)next = word;
    while (next != end)
        *next++ = (char)byte;
    return block;
}

// Compares `size` bytes: negative if `left` comes first, zero if they are equal, else positive.
int memcmp(const void *left, const void *right, size_t size) {
    const unsigned char *a = left;
    const unsigned char *b = right;
    for (size_t i = 0; i < size; i++) {
        if (a[i] != b[i])
            return a[i] - b[i];
    }
    return 0;
}

// Returns the number of bytes in `text`, not counting the zero at its end.
size_t strlen(const char *text) {
    const char *end = text;
    while (*end)
        end++;
    return end - text;
}

// Compares strings: negative if `left` comes first, zero if they are equal, else positive.
int strcmp(const char *left, const char *right) {
    for (; *left == *right; left++, right++) {
        if (*left == '\0')
            return 0;
    }
    return (unsigned char)*left < (unsigned char)*right ? -1 : 1;
}

// Compares strings as strcmp does, but looks at no more than `limit` characters.
int strncmp(const char *left, const char *right, size_t limit) {
    for (; limit != 0; limit--, left++, right++) {
        if (*left != *right)
            return (unsigned char)*left < (unsigned char)*right ? -1 : 1;
        if (*left == '\0')
            break;
    }
    return 0;
}

// Copies the string `from`, with its final zero, to `to`, and returns `to`.
char *strcpy(char *to, const char *from) {
    char *next = to;
    while (*from)
        *next++ = *from++;
    *next = '\0';
    return to;
}

// Fills `size` bytes of `to` with `from` and then zeros, so a long `from` leaves no final zero.
char *strncpy(char *to, const char *from, size_t size) {
    size_t i = 0;
    for (; i < size && from[i]; i++)
        to[i] = from[i];
    memset(to + i, 0, size - i);
    return to;
}

// Adds the string `from` to the end of the string `to`, and returns `to`.
char *strcat(char *to, const char *from) {
    strcpy(to + strlen(to), from);
    return to;
}

// Adds at most `limit` characters of `from`, and a final zero, to the end of `to`.
char *strncat(char *to, const char *from, size_t limit) {
    char *next = to + strlen(to);
    for (; limit != 0 && *from; limit--)
        *next++ = *from++;
    *next = '\0';
    return to;
}

// Returns a pointer to the first `c` in `text`, or NULL if there is none.
char *strchr(const char *text, int c) {
    char wanted = (char)c;
    for (; *text != wanted; text++) {
        if (*text == '\0')
            return NULL;
    }
    return (char *)text;
}

// Returns a pointer to the last `c` in `text`, or NULL if there is none.
char *strrchr(const char *text, int c) {
    const char *last = NULL;
    do {
        if (*text == (char)c)
            last = text;
    } while (*text++);
    return (char *)last;
}

// Returns a pointer to the first place where `part` occurs in `text`, or NULL if there is none.
char *strstr(const char *text, const char *part) {
    for (;; text++) {
        size_t i = 0;
        while (part[i] && text[i] == part[i])
            i++;
        if (part[i] == '\0')
            return (char *)text;
        if (text[i] == '\0')
            return NULL;
    }
}
