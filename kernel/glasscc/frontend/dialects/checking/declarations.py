"""Bring variables, constants and structs into scope."""

from glasscc import limits
from glasscc.diagnostics import CompileError, Diagnostic, Note
from glasscc.frontend import checked, symbols, syntax, types
from glasscc.frontend.constants import fold
from glasscc.frontend.context import declared_here
from glasscc.frontend.dialects.checking import expressions, functions, initialisers
from glasscc.frontend.dialects.checking.context import Course, Mistake
from glasscc.frontend.dialects.checking.matching import is_block
from glasscc.frontend.scope_events import LaidOut
from glasscc.frontend.types import UNKNOWN, VOID, Array, Field, Record, Struct, Type
from glasscc.source import Span

TYPE_WORDS: dict[str, Type] = {
    "int": types.INT,
    "float": types.FLOAT,
    "char": types.CHAR,
    "void": VOID,
}


def declaration(course: Course, node: syntax.Declaration) -> list[checked.Statement]:
    """Declare each name, and return the statements that give locals their first values."""
    base = base_type(course, node.specifiers)
    is_const = any(isinstance(s, syntax.Keyword) and s.text == "const" for s in node.specifiers)
    statements: list[checked.Statement] = []
    for declarator in node.declarators:
        if declarator.derivations and isinstance(declarator.derivations[0], syntax.FunctionOf):
            functions.prototype(course, base, declarator)
        elif is_const:
            _constant(course, base, declarator)
        elif course.body is None:
            _global(course, base, declarator)
        else:
            statements += _local(course, base, declarator)
    return statements


def name_of(declarator: syntax.Declarator) -> syntax.Name:
    assert declarator.name is not None, "no course language has abstract declarators"
    return declarator.name


def introduce(course: Course, symbol: symbols.Variable | symbols.Constant) -> None:
    """Declare a name in the current scope. If it is taken, the first meaning stands."""
    name, earlier = symbol.name, course.scope.own(symbol.name)
    if isinstance(earlier, symbols.Function) and course.rules.functions_apart:
        earlier = None
    if earlier:
        notes = declared_here(earlier, "first declared here")
        message = f"`{name}` is declared twice in one scope"
        course.refuse(Mistake.REPEATED_VARIABLE, message, symbol.span, *notes)
    elif tag := course.top.own_tag(name):
        message = (
            f"in {course.rules.title} a variable cannot be named like a struct, as `{name}` is"
        )
        course.refuse(Mistake.REPEATED_VARIABLE, message, symbol.span, *declared_here(tag))
        course.add(symbols.Variable(name, UNKNOWN, symbol.span, "local"))
    else:
        course.add(symbol)


def _constant(course: Course, type_: Type, node: syntax.Declarator) -> None:
    name, parts = name_of(node), initialisers.initials(course, type_, node)
    value = fold(parts[0].value) if parts else None
    introduce(course, symbols.Constant(name.text, type_, name.span, value or 0))


def _global(course: Course, base: Type, node: syntax.Declarator) -> None:
    name, type_ = name_of(node), declared_type(course, base, node)
    variable = symbols.Variable(name.text, type_, name.span, "static", name.text)
    introduce(course, variable)
    parts = initialisers.initials(course, type_, node) or ()
    values = initialisers.static_values(course, node, parts)
    course.statics.setdefault(
        name.text, checked.StaticVariable(variable, values, parts, span=node.span)
    )


def _local(course: Course, base: Type, node: syntax.Declarator) -> list[checked.Statement]:
    assert course.body is not None
    name, type_ = name_of(node), declared_type(course, base, node)
    variable = symbols.Variable(name.text, type_, name.span, "local")
    introduce(course, variable)
    course.body.locals.append(variable)
    first = node.initialiser
    if first and is_block(type_) and course.rules.assigns_blocks:
        assert not isinstance(first, syntax.InitialiserList)
        target = checked.Variable(variable, type=type_, span=name.span)
        copy = expressions.assigned(course, target, expressions.value(course, first), node.span)
        return [
            checked.Declare(variable, None, span=node.span),
            checked.Evaluate(copy, span=node.span),
        ]
    return [checked.Declare(variable, initialisers.initials(course, type_, node), span=node.span)]


# Types


def base_type(course: Course, specifiers: tuple[syntax.Specifier, ...]) -> Type:
    last = specifiers[-1]
    if isinstance(last, syntax.StructSpecifier):
        return _struct(course, last) if last.members is not None else _known_struct(course, last)
    assert isinstance(last, syntax.Keyword)
    return TYPE_WORDS[last.text]


def declared_type(course: Course, base: Type, node: syntax.Declarator) -> Type:
    """`base`, with the declarator's dimensions."""
    if base == VOID:
        message = f"`{name_of(node).text}` cannot be `void`: a variable must hold something"
        return course.fail(message, name_of(node).span).type
    _limit_depth(types.depth_of(base) + len(node.derivations), node.span)
    for dimension in reversed(node.derivations):
        assert isinstance(dimension, syntax.ArrayOf)
        written = dimension.length
        length = written.value if isinstance(written, syntax.IntegerLiteral) else None
        if written and not length and not course.rules.allows_empty_arrays:
            base = course.fail("the length of an array must be positive", written.span).type
        base = UNKNOWN if base == UNKNOWN else Array(base, length)
    return base


def _limit_depth(depth: int, span: Span) -> None:
    if depth > limits.NESTING:
        message = f"this type is nested past the limit of {limits.NESTING:,} levels"
        raise CompileError(Diagnostic(message, span))


def _known_struct(course: Course, node: syntax.StructSpecifier) -> Type:
    assert node.tag is not None
    if tag := course.top.own_tag(node.tag.text):
        course.used(tag, node.tag)
        return tag.type
    message = f"`struct {node.tag.text}` is not fully defined before this point"
    return course.refuse(Mistake.UNDEFINED_STRUCT, message, node.span).type


def _struct(course: Course, node: syntax.StructSpecifier) -> Type:
    """Its name is global, wherever it is defined, and is known only after its `}`."""
    tag = node.tag
    record = Record(tag.text if tag else None, tag.span if tag else node.span, alignment=4)
    _lay_out(course, record, node)
    if tag is None:
        return Struct(record)
    twin, variable = course.top.own_tag(tag.text), course.scope.find(tag.text)
    if earlier := twin or (variable if isinstance(variable, symbols.Variable) else None):
        message = f"`struct {tag.text}` is named like an earlier {'struct' if twin else 'variable'}"
        heading = Span(node.span.source, node.span.start, tag.span.end)
        course.refuse(Mistake.REPEATED_STRUCT, message, heading, *declared_here(earlier))
    if twin:
        return UNKNOWN
    course.top.tags[tag.text] = symbols.Tag(tag.text, Struct(record), tag.span)
    course.declared(course.top.tags[tag.text], tag.span)
    return Struct(record)


def _lay_out(course: Course, record: Record, node: syntax.StructSpecifier) -> None:
    """Every scalar is a word, so the fields lie in order with no padding."""
    fields: dict[str, Field] = {}
    for member in node.members or ():
        assert isinstance(member, syntax.Declaration)
        base = base_type(course, member.specifiers)
        for declarator in member.declarators:
            name, type_ = name_of(declarator), declared_type(course, base, declarator)
            if name.text in fields:
                first = Note(fields[name.text].span, "the first")
                message = f"there are two fields called `{name.text}`"
                course.refuse(Mistake.BAD_FIELD, message, name.span, first)
                continue
            if declarator.initialiser:
                message = f"the field `{name.text}` cannot have an initialiser"
                course.refuse(Mistake.BAD_FIELD, message, declarator.span)
            fields[name.text] = Field(name.text, type_, record.size, name.span)
            record.size += course.layout.size_of(type_)
            record.depth = max(record.depth, 1 + types.depth_of(type_))
    record.fields = fields
    course.emit(LaidOut(record))
