"""The attribute grammars of the textbooks, each with an input.

"Dragon" is Aho, Lam, Sethi and Ullman, *Compilers*, second edition; "Louden" is *Compiler
Construction: Principles and Practice*; "Knuth" is "Semantics of context-free languages", 1968.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Example:
    title: str
    text: str
    input: str


CALCULATOR = Example(
    "A calculator",  # after Dragon, figure 5.1
    """\
E -> E1 + T    { E.val = E1.val + T.val }
E -> T         { E.val = T.val }
T -> T1 * F    { T.val = T1.val * F.val }
T -> F         { T.val = F.val }
F -> ( E )     { F.val = E.val }
F -> num       { F.val = num.val }
""",
    "3 * 5 + 4",
)

PRODUCTS = Example(
    "Products without left recursion",  # Dragon, figure 5.4
    """\
T  -> F T'       { T'.inh = F.val; T.val = T'.syn }
T' -> * F T1'    { T1'.inh = T'.inh * F.val; T'.syn = T1'.syn }
T' -> ε          { T'.syn = T'.inh }
F  -> digit      { F.val = digit.lexval }
""",
    "3 * 5",
)

DECLARATIONS = Example(
    "Declarations",  # Dragon, figure 5.8
    """\
D -> T L        { L.inh = T.type }
T -> int        { T.type = integer }
T -> float      { T.type = float }
L -> L1 , id    { L1.inh = L.inh; addtype(id.entry, L.inh) }
L -> id         { addtype(id.entry, L.inh) }
""",
    "float x, y",
)

SYNTHESISED_DECLARATIONS = Example(
    "Declarations with no inherited attribute",  # after Louden, section 6.2.6
    """\
D -> L id       { addtype(id.entry, L.type) }
L -> L1 id ,    { L.type = L1.type; addtype(id.entry, L1.type) }
L -> T          { L.type = T.type }
T -> int        { T.type = integer }
T -> float      { T.type = float }
""",
    "float x, y",
)

BINARY = Example(
    "Knuth's binary numerals",  # Knuth's second definition, in which a bit knows its scale
    """\
N -> L1 . L2    { N.val = L1.val + L2.val; L1.scale = 0; L2.scale = -L2.len }
N -> L          { N.val = L.val; L.scale = 0 }
L -> L1 B       { L.val = L1.val + B.val; L.len = L1.len + 1
                  L1.scale = L.scale + 1; B.scale = L.scale }
L -> B          { L.val = B.val; L.len = 1; B.scale = L.scale }
B -> 0          { B.val = 0 }
B -> 1          { B.val = 2 ** B.scale }
""",
    "1101.01",
)

SYNTHESISED_BINARY = Example(
    "Binary numerals with no inherited attribute",  # Knuth's first definition
    """\
N -> L1 . L2    { N.val = L1.val + L2.val / 2 ** L2.len }
N -> L          { N.val = L.val }
L -> L1 B       { L.val = 2 * L1.val + B.val; L.len = L1.len + 1 }
L -> B          { L.val = B.val; L.len = 1 }
B -> 0          { B.val = 0 }
B -> 1          { B.val = 1 }
""",
    "1101.01",
)

BASED = Example(
    "Based numbers",  # after Louden, example 6.4
    """\
based -> num suffix    { based.val = num.val; num.base = suffix.base }
suffix -> o            { suffix.base = 8 }
suffix -> d            { suffix.base = 10 }
num1 -> num2 digit     { num2.base = num1.base
                         num1.val = if num2.val == error or digit.val >= num1.base
                                    then error else num2.val * num1.base + digit.val }
num -> digit           { num.val = if digit.val >= num.base then error else digit.val }
""",
    "345o",
)

ARRAY_TYPES = Example(
    "Array types",  # Dragon, figure 5.16
    """\
T -> B C           { T.t = C.t; C.b = B.t }
B -> int           { B.t = integer }
B -> float         { B.t = float }
C -> [ num ] C1    { C.t = array(num.val, C1.t); C1.b = C.b }
C -> ε             { C.t = C.b }
""",
    "int[2][3]",
)

POSTFIX = Example(
    "Infix to postfix",  # after Dragon, figure 2.23
    """\
E -> T R
R -> + T { print('+') } R1
R -> - T { print('-') } R1
R -> ε
T -> num { print(num.val) }
""",
    "9 - 5 + 2",
)

THREE_ADDRESS = Example(
    "Three-address code",  # after Dragon, figure 6.20
    """\
S -> id = E     { gen(id.name, '=', E.addr) }
E -> E1 + T     { E.addr = newtemp(); gen(E.addr, '=', E1.addr, '+', T.addr) }
E -> T          { E.addr = T.addr }
T -> - T1       { T.addr = newtemp(); gen(T.addr, '=', 'minus', T1.addr) }
T -> ( E )      { T.addr = E.addr }
T -> id         { T.addr = id.name }
""",
    "a = b + - c",
)

BACKPATCHING = Example(
    "Backpatching",  # after Dragon, figure 6.43
    """\
%left or
%left and
%right not
B -> B1 or M B2     { backpatch(B1.falselist, M.instr)
                      B.truelist = merge(B1.truelist, B2.truelist)
                      B.falselist = B2.falselist }
B -> B1 and M B2    { backpatch(B1.truelist, M.instr)
                      B.truelist = B2.truelist
                      B.falselist = merge(B1.falselist, B2.falselist) }
B -> not B1         { B.truelist = B1.falselist; B.falselist = B1.truelist }
B -> ( B1 )         { B.truelist = B1.truelist; B.falselist = B1.falselist }
B -> E1 rel E2      { B.truelist = makelist(nextinstr)
                      B.falselist = makelist(nextinstr + 1)
                      gen('if', E1.addr, rel.op, E2.addr, 'goto _')
                      gen('goto _') }
M -> ε              { M.instr = nextinstr }
E -> id             { E.addr = id.name }
E -> num            { E.addr = num.val }
""",
    "x < 100 or x > 200 and x != y",
)

EXAMPLES = (
    CALCULATOR,
    PRODUCTS,
    DECLARATIONS,
    SYNTHESISED_DECLARATIONS,
    BINARY,
    SYNTHESISED_BINARY,
    BASED,
    ARRAY_TYPES,
    POSTFIX,
    THREE_ADDRESS,
    BACKPATCHING,
)
