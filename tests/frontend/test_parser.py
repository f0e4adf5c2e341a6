import pytest

from glasscc import limits
from glasscc.diagnostics import CompileError
from glasscc.frontend import parser, syntax
from glasscc.frontend.lexer import tokenize
from glasscc.source import Source
from support.parsing import grouped, is_outer_type, parsed, unit_of


def tree_of(text):
    source = Source(text)
    return parser.parse_tree(source, tokenize(source), is_outer_type)


def test_precedence_settles_every_conflict_in_the_grammar():
    assert parser.tables().warnings == []


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("a - b - c * d", "((a - b) - (c * d))"),
        ("a = b += c, d", "((a = (b += c)) , d)"),
        ("a || b && c | d ^ e & f", "(a || (b && (c | (d ^ (e & f)))))"),
        ("a & b == c < d << e + f", "(a & (b == (c < (d << (e + f)))))"),
        ("a ? b, c : d ? e : f", "(a ? (b , c) : (d ? e : f))"),
        ("x = a || b ? c = 1 : d", "(x = ((a || b) ? (c = 1) : d))"),
        ("-*p++ * !q->r[1]", "((-(*(p++))) * (!q->r[1]))"),
        ("(int) -a + b", "((<int>(-a)) + b)"),
        ("(a) - b", "((a) - b)"),
        ("(size_t) - b", "(<size_t>(-b))"),
        ("sizeof (int) * p - 1", "(((sizeof int) * p) - 1)"),
        ("sizeof (a)[0] + 1", "((sizeof (a)[0]) + 1)"),
    ],
)
def test_operators_group_as_in_c(text, shape):
    assert grouped(unit_of(text).value) == shape


def test_an_else_belongs_to_the_nearest_if():
    [outer] = unit_of("if (a) if (b) x; else y;").items
    assert outer.otherwise is None and outer.then.otherwise is not None


@pytest.mark.parametrize(
    ("declarator", "reading"),
    [
        ("*a[3]", "ArrayOf PointerTo"),
        ("(*a)[3]", "PointerTo ArrayOf"),
        ("*(*a(void))[2]", "FunctionOf PointerTo ArrayOf PointerTo"),
    ],
)
def test_a_declarator_reads_from_its_name_outwards(declarator, reading):
    [declared] = unit_of(f"int {declarator};").items[0].declarators
    assert [type(step).__name__ for step in declared.derivations] == reading.split()


def test_const_belongs_to_the_star_before_it():
    [declared] = unit_of("int *const *p;").items[0].declarators
    assert [pointer.is_const for pointer in declared.derivations] == [False, True]


@pytest.mark.parametrize(
    ("text", "is_type"),
    [
        ("@", True),
        ("{ int T; @ }", False),
        ("{ int T; } @", True),
        ("{ T T; @ }", False),
        ("{ int a, *T[2]; @ }", False),
        ("{ enum { T }; @ }", False),
        ("{ int T; { typedef char T; @ } }", True),
        ("struct T { T T; }; @", True),
        ("void f(int T); @", True),
        ("void f(T T) { @ }", False),
        ("void f(int T) {} @", True),
        ("int (*f(int T))[2] { @ }", False),
        ("void f(int g(int T)) { @ }", True),
        ("for (int T;;) @", False),
        ("for (int T;;) if (1) ; @", True),
    ],
)
def test_a_typedef_name_follows_the_scopes(text, is_type):
    unit = unit_of("typedef int T; " + text.replace("@", "T * x;"))
    products = [node for node in syntax.walk(unit) if isinstance(node, syntax.Binary)]
    assert len(products) == (0 if is_type else 1)


def test_a_name_is_in_scope_in_its_own_initialiser():
    [declared] = unit_of("int size_t = sizeof(size_t);").items[0].declarators
    assert isinstance(declared.initialiser.operand, syntax.Parenthesised)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "typedef int bool; bool b;",
        "typedef enum {false, true,} bool; const bool b;",
        "typedef struct node node; struct node { node *next; }; void f() { node *p = 0; }",
        "struct node { int a; }; void f(int node, int x) { node * x; }",
        "struct e {}; int a[2] = {};; void f(void) {};",
        "static inline _Noreturn void f(register volatile int *restrict p, int (*)[2], ...);",
        "void f(int x) { switch (x) { case 1: int y; default: } }",
        'int asm(char *); void f(int cout) { asm(""); cout << 1; }',
        "int a<:1:> = <%1%>;",
    ],
)
def test_unusual_but_valid_files_parse(text):
    assert parsed(text)[1] == []


def test_only_a_cell_has_statements_and_a_value():
    unit = unit_of("int x; x++; x + 1")
    assert (len(unit.items), unit.value.span.text) == (2, "x + 1")
    [error] = parsed("int x; x++; x + 1")[1]
    assert "inside a function" in error.message


def test_long_lists_are_flat():
    count = limits.NESTING + 100
    labels = "".join(f"case {n}:" for n in range(count))
    [switch] = unit_of(f"switch (x) {{ {labels} {'x++;' * count} }}").items
    assert len(switch.body.items) == len(switch.body.items[0].values) == count


@pytest.mark.parametrize(
    "nested",
    [
        lambda n: "return " + "(" * n + "1" + ")" * n + ";",
        lambda n: "return 1" + "+1" * n + ";",
        lambda n: "if (a) b; else " * n + "b;",
        lambda n: "{" * n + ";" + "}" * n,
        lambda n: "int " + "*" * n + "p;",
    ],
)
def test_nesting_is_accepted_up_to_the_limit_and_no_further(nested):
    assert parsed(f"int f() {{ {nested(limits.NESTING)} }}")[1] == []
    with pytest.raises(CompileError, match="limit of 1,000 levels"):
        parsed(f"int f() {{ {nested(limits.NESTING + 1)} }}")


def test_the_leaves_of_a_parse_tree_are_the_tokens():
    text = "int f ( int a , int b ) { return a * ( b + 1 ) ; }"

    def leaves(tree):
        return [tree.token.text] if tree.token else [t for c in tree.children for t in leaves(c)]

    assert leaves(tree_of(text)) == text.split()


def test_a_parse_tree_shows_a_list_as_one_node():
    assert tree_of("int a, b, c;").dump().splitlines() == [
        "unit (1)",
        "  items (1)",
        "    declaration (1)",
        "      specifiers (1)",
        "        INT",
        "      declarators (1)",
        "        declarator (1)",
        "          ID: a",
        "        COMMA",
        "        declarator (1)",
        "          ID: b",
        "        COMMA",
        "        declarator (1)",
        "          ID: c",
        "      SEMICOLON",
    ]
