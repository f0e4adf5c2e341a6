"""The tokens of a regular expression, in all the ways that books and keyboards spell them."""

import re

NAME = r"[^\W\dεϵλ⁰¹²³⁴-⁹][^\Wεϵλ⁰¹²³⁴-⁹]*"
LAYOUT = re.compile(r"(?:\n[^\S\n]*+//(?:[^\S\n][^\n]*+)?(?=\n)|[\s\u200b])*+")
BAR = re.compile(r"[|∪∣｜]|\\cup\b|\\mid\b")
BAR_OR_PLUS = re.compile(rf"{BAR.pattern}|[+＋]")
DOT = re.compile(r"[·∘⋅]|\\cdot\b|\\circ\b")
OPEN, CLOSE = re.compile(r"[(（]"), re.compile(r"[)）]")
STAR = re.compile(r"\^?[*∗＊⋆]|\^\{\*\}")
RAISED_PLUS = re.compile(r"⁺|\^\+|\^\{\+\}")
ANY_PLUS = re.compile(rf"{RAISED_PLUS.pattern}|[+＋]")
OPTION = re.compile(r"[?？]")
COUNT = re.compile(r"\{\s*(?=[0-9,，])([0-9]*)\s*(?:([,，])\s*([0-9]*)\s*)?\}")
EPSILON = re.compile(r"[εϵλΛ∈ɛ𝜀𝜖]|\\(?:var)?epsilon|\\lambda|\\e(?!mptyset)")
EMPTY_SET = re.compile(r"[∅Ø⌀]|\\emptyset|\\varnothing")
ANY_SYMBOL = re.compile(r"[Σ∑]|\\Sigma")
POWER = re.compile("[⁰¹²³⁴-⁹]{1,5}")
ELLIPSIS = re.compile(r"[…⋯]|[.·⋅](?: ?[.·⋅]){2}|\\[lc]?dots")
AND_SO_ON = re.compile(rf"(?:{ELLIPSIS.pattern})(?=\s*(?:{BAR_OR_PLUS.pattern}))")
BRACED_NAME = re.compile(rf"\{{\s*({NAME})\s*\}}")
WORD = re.compile(NAME)
QUOTE = re.compile('["“”]')
DEFINITION = re.compile(rf"({NAME})[^\S\n]*(?:::=|:=|=|->|→|⟶)[^\S\n]*")
