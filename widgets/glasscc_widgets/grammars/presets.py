"""The grammars that every course meets, each with a sentence that shows why."""

PRESETS = {
    "Expressions": ("E -> E + T | T\nT -> T * F | F\nF -> ( E ) | id", "id + id * id"),
    "Expressions, for LL(1)": (
        "E  -> T E'\nE' -> + T E' | ε\nT  -> F T'\nT' -> * F T' | ε\nF  -> ( E ) | id",
        "id + id * id",
    ),
    "Ambiguous expressions": ("E -> E + E | E * E | ( E ) | id", "id + id * id"),
    "Expressions with %left": (
        "%left +\n%left *\nE -> E + E | E * E | ( E ) | id",
        "id + id * id",
    ),
    "The dangling else": (
        "S -> if c then S\n   | if c then S else S\n   | other",
        "if c then if c then other else other",
    ),
    "Balanced brackets": ("S -> ( S ) S | ε", "( ( ) ) ( )"),
    "LR(0)": ("S -> ( L ) | x\nL -> S | L , S", "( x , ( x ) )"),
    "LALR(1), not SLR(1)": ("S -> L = R | R\nL -> * R | id\nR -> L", "* id = id"),
    "LR(1) states that merge": ("S -> C C\nC -> c C | d", "c d d"),
    "LR(1), not LALR(1)": ("S -> a A d | b B d | a B e | b A e\nA -> c\nB -> c", "a c e"),
    "Unambiguous, not LR(1)": ("S -> a S a | b S b | ε", "a b b a"),
}
# With `--ebnf`, the brackets above would be read as operators.
EBNF_PRESETS = {
    "Expressions": ("E -> T { '+' T }\nT -> F { '*' F }\nF -> '(' E ')' | id", "id + id * id"),
    "Argument lists": ("Call -> id '(' [ id { ',' id } ] ')'", "id ( id , id )"),
    "The dangling else": (
        "S -> if c then S [ else S ] | other",
        "if c then if c then other else other",
    ),
}
