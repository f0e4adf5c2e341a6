"""Random programs that are all loops, arrays, pointers and small functions: an optimiser's diet.

Their arithmetic may overflow, which wraps on all of our machines, so gcc is no referee for them.
"""

import random

HEAD = """
int a[64], b[8][8], g = 3, n = 6; char text[64];
int twice(int x) { return x + x; }
int odd(int x) { if (x % 2) return 1; return 0; }
int bump(void) { return g++; }
void put(int *p, int v) { *p = v; }
"""


class _Writer:
    def __init__(self, seed):
        self.random, self.counters, self.names = random.Random(seed), [], 0

    def pick(self, *choices):
        chosen = self.random.choice(choices)
        return chosen() if callable(chosen) else chosen

    def small(self):
        """From 0 to 7."""
        return self.pick(*self.counters * 3, "3", "m", "n", "(x & 7)")

    def place(self):
        i, j = self.small(), self.small()
        arrays = [f"a[{i}]", f"a[{i} + 1]", f"a[{i} * n + {j}]", f"a[60 - {i} * 2]", f"b[{i}][{j}]"]
        return self.pick(*arrays, f"p[{i}]", f"text[{i} + {j}]", f"own[{i}]", "*q", *"xyzgxyw")

    def value(self, depth=2):
        if depth == 0:
            return self.pick(self.place, self.small, "1", "0", "100000", "x", "y", "m")
        left, right = self.value(depth - 1), self.value(depth - 1)
        return self.pick(
            *(f"({left} {op} {right})" for op in ("+", "-", "*", "+", "<", "==", "^", "&&")),
            *(f"({left} / ({right} | 1))", f"({left} << 2)", f"((unsigned) {left} % 8)", left),
            *(f"twice({left})", f"odd({left})", f"(y ? {left} % y : {right})", "x * m", "bump()"),
        )

    def loop(self, depth):
        self.names += 1
        i, low, high = f"i{self.names}", self.small(), self.small()
        kind = self.pick("int", "int", "int", "unsigned")
        head = self.pick(
            f"for ({kind} {i} = 0; {i} < {high}; {i}++)",
            f"for ({kind} {i} = {low}; {i} <= {high}; {i}++)",
            f"for ({kind} {i} = 1; {i} < 8; {i} += {self.pick('1', '2', '3', 'm')})",
            f"for (int {i} = {high}; {i} >= {self.pick('0', low)}; {i}--)",
            f"for ({kind} {i} = 7; {i} > {low}; {i}--)",
            f"for (int {i} = {low}; {i} < n && a[{i}] != 5; {i}++)",
        )
        self.counters.append(i)
        body = self.block(depth - 1)
        self.counters.pop()
        as_do = f"{{ int {i} = {low}; do {body} while (++{i} < {high}); }}"
        return self.pick(*[f"{head} {body}"] * 5, as_do)

    def statement(self, depth):
        simple = [f"{self.place()} {op} {self.value()};" for op in ("=", "+=", "=")]
        simple += [f"put(&{self.pick('w', 'g', 'a[2]')}, {self.value(1)});", "x = y;", "z = 1;"]
        simple += [f"q = {self.pick('&g', '&w', 'a + 1', 'own')};", f"y += {self.place()};"]
        if self.counters:
            simple.append(f"if ({self.value(1)}) {self.pick('break', 'continue')};")
        if depth == 0 or self.random.random() < 0.4:
            return self.pick(*simple)
        otherwise = self.pick("", lambda: f" else {self.block(depth - 1)}")
        choice = f"if ({self.value(1)}) {self.block(depth - 1)}{otherwise}"
        return self.pick(choice, lambda: self.loop(depth), lambda: self.loop(depth))

    def block(self, depth):
        statements = (self.statement(depth) for _ in range(self.random.randint(1, 3)))
        return "{\n" + "\n".join(statements) + "\n}"


def random_loops(seed):
    writer = _Writer(seed)
    body = "\n".join(writer.loop(writer.random.randint(1, 3)) for _ in range(3))
    return f"""{HEAD}
int work(int *p, int m, int x) {{
    int y = 2, z = 0, w = 9, own[8] = {{1, 2, 3}}, *q = p;
    {body}
    return x + 3 * y + 5 * z + 7 * w + own[1] + own[6];
}}
int main(void) {{
    for (int i = 0; i < 64; i++) a[i] = b[i / 8][i % 8] = text[i] = i * 7 % 11;
    unsigned hash = work(a + 1, 4, 0) + 31 * work(b[2], 1, 6);
    for (int i = 0; i < 64; i++) hash = hash * 31 + a[i] + 3 * b[i / 8][i % 8] + 5 * text[i];
    printf("%u %d", hash, g);
}}
"""
