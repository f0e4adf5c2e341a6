// Standard input, a line at a time. Someone may be typing it, so a line is asked for only when a
// character of it is needed. A notebook zeroes the variables named input_... between runs.

static char input_line[256];
static int input_position;
static bool input_has_ended;

// Moves on to the next line, or the next piece of a long one. It is empty at the end of input.
const char *__next_input_line(void) {
    input_position = 0;
    input_line[0] = '\0';
    if (!input_has_ended)
        __read_line(input_line, sizeof input_line);
    input_has_ended = input_line[0] == '\0';
    return input_line;
}

// scanf borrows what is left of the line, and gives back what it has not used.
const char *__borrow_input(void) { return input_line + input_position; }

void __give_back_input(const char *rest) { input_position = (int)(rest - input_line); }

// Reads one character from the input, or returns EOF at its end.
int getchar(void) {
    if (input_line[input_position] == '\0' && *__next_input_line() == '\0')
        return EOF;
    return (unsigned char)input_line[input_position++];
}
