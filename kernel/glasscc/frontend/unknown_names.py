"""Say the most useful thing about a name that has no declaration."""

from glasscc.diagnostics import Note, nearest
from glasscc.frontend import checked, symbols, syntax, types
from glasscc.frontend.context import Context, invalid

FILE_NAMES = """FILE stdin stdout stderr fopen fclose fflush fprintf fscanf fgets fputs fgetc fputc
    getc putc ungetc fread fwrite fseek ftell rewind feof ferror perror freopen setbuf setvbuf"""
OTHER_STANDARD_NAMES = """gets qsort bsearch system getenv time clock sleep strtol strtoul strtod
    strtok strdup strcspn strspn strpbrk memchr div sin cos tan asin acos atan atan2 sinh cosh tanh
    exp log log2 log10 cbrt hypot modf frexp ldexp sqrtf fabsf powf fmin fmax errno setjmp longjmp
    signal offsetof va_start va_arg va_end"""
MOST_GUESSES = 50  # each looks at every name, and nobody reads further
INSTEAD = {
    "fgets": 'to read a line, write `scanf(" %99[^\\n]", line)`',
    "gets": 'to read a line, write `scanf(" %99[^\\n]", line)`',
    "fflush": "output appears without it: remove the call",
    "fprintf": "use `printf`",
    "fscanf": "use `scanf`",
    "elif": "C spells it `else if`",
    "time": "to seed `rand`, give `srand` a number of your own",
}


def undeclared(context: Context, name: syntax.Name) -> checked.Invalid:
    text = name.text
    if context.body:
        is_library_twin = text in FILE_NAMES.split() and "stdin" in context.body.undeclared
        if text in context.body.undeclared or is_library_twin:
            return invalid(name.span)
        context.body.undeclared.update([text, "stdin"] if text in FILE_NAMES.split() else [text])
    if text in context.defines:
        return context.fail(
            f"`{text}` is used before it is declared, which is not in this subset",
            name.span,
            help=f"put a prototype of `{text}` above this line, or move its definition up",
        )
    if text in FILE_NAMES.split():
        message = f"files are not in this subset, so there is no `{text}`"
        return context.fail(message, name.span, help=INSTEAD.get(text, ""))
    if text in OTHER_STANDARD_NAMES.split():
        message = f"`{text}` is not in this subset's library"
        return context.fail(message, name.span, help=INSTEAD.get(text, ""))
    fix = next(filter(None, (s.why_missing(text) for s in context.scope.outwards())), "")
    fix = fix or INSTEAD.get(text, "")
    if (
        not fix
        and context.report.count < MOST_GUESSES
        and (guess := nearest(text, _usable_names(context)))
    ):
        fix = f"did you mean `{guess}`?"
    return context.fail(f"`{text}` is not declared", name.span, help=fix)


def _usable_names(context: Context) -> set[str]:
    spoilt = {
        name
        for scope in context.scope.outwards()
        for name, symbol in scope.symbols.items()
        if isinstance(symbol, symbols.Typedef) or symbol.type == types.UNKNOWN
    }
    return context.scope.visible_names() - spoilt


def no_such_field(context: Context, struct: types.Struct, name: syntax.Name) -> checked.Invalid:
    fields = struct.record.fields
    if fields is None:
        message = f"`{struct}` has not been defined, so it has no field `{name.text}`"
        return context.fail(message, name.span)
    guess = nearest(name.text, fields)
    listed = ", ".join(f"`{field}`" for field in list(fields)[:10])
    return context.fail(
        f"`{struct}` has no field `{name.text}`",
        name.span,
        "",
        Note(struct.record.span, "defined here"),
        help=f"did you mean `{guess}`?" if guess else listed and f"it has {listed}",
    )
