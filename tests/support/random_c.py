"""Random C programs whose meaning the standard, or gcc's manual, settles.

Three rules keep undefined and unspecified behaviour out:

- Every expression carries a bound on its magnitude. Where a signed operation could overflow, or a
  float might not fit an integer, an operand is first made smaller or unsigned.
- A side effect inside an expression touches only a *spare* variable, which no pointer reaches and
  the rest of the statement does not mention. Functions called inside expressions change nothing.
- Every variable is initialised, every subscript is reduced to its range, and every loop counts.
"""

import random
from contextlib import contextmanager
from dataclasses import dataclass, replace

INT_MAX = 2**31 - 1
ANY = 2**32
FLOAT_BOUND = 2e6  # `tame` keeps stored floats under half of this, which leaves room for ++
BUDGET = 150  # about how many statements one call, in all its repetitions, may run


@dataclass(frozen=True)
class Scalar:
    name: str
    promoted: str  # int, unsigned, float or double
    bound: float

    @property
    def is_float(self):
        return self.promoted in ("float", "double")


@dataclass(frozen=True)
class Array:
    element: "Scalar | Array | Struct"
    length: int


@dataclass(frozen=True)
class Struct:
    name: str
    fields: tuple


INT = Scalar("int", "int", ANY)
DOUBLE = Scalar("double", "double", FLOAT_BOUND)
SCALARS = [
    Scalar("bool", "int", 1),
    Scalar("char", "int", 128),
    Scalar("signed char", "int", 128),
    Scalar("unsigned char", "int", 255),
    Scalar("short", "int", 32768),
    Scalar("unsigned short", "int", 65535),
    INT,
    INT,
    Scalar("unsigned", "unsigned", ANY),
    Scalar("long", "int", ANY),
    Scalar("unsigned long", "unsigned", ANY),
    Scalar("enum colour", "unsigned", ANY),  # gcc's choice when no constant is negative
    Scalar("enum slope", "int", ANY),
    Scalar("float", "float", FLOAT_BOUND),
    DOUBLE,
]
RANKS = ["int", "unsigned", "float", "double"]

PRELUDE = """\
#include <stdbool.h>
#include <stdio.h>
enum colour { RED, GREEN = 5, BLUE };
enum slope { DOWN = -1, FLAT, UP };
static double tame(double x) { return x > 1e6 ? 4321.125 : x < -1e6 ? -0.3 : x; }
static float apart(float x) { return x < 0 ? x - 0.5f : x + 0.5f; }
"""

LEVELS = ["||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"]
PRECEDENCE = {op: level for level, ops in enumerate(LEVELS, 1) for op in ops.split()}
CONDITIONAL, UNARY, PRIMARY = 0, 11, 12
ARITHMETIC = ["+", "-", "*", "/"]
INTEGER_ONLY = ["%", "&", "|", "^", "<<", ">>"]
TESTS = ["<", "<=", ">", ">=", "==", "!=", "&&", "||"]


@dataclass(frozen=True)
class Value:
    """An expression. It has only the parentheses that it needs, so precedence is tested too."""

    text: str
    type: str
    bound: float
    level: int = PRIMARY

    @property
    def is_float(self):
        return self.type in ("float", "double")

    def at(self, level):
        return self.text if self.level >= level else f"({self.text})"


@dataclass(frozen=True)
class Place:
    text: str
    type: Scalar | Array | Struct
    writable: bool = True
    private: bool = False  # a local whose address is never taken


@dataclass(frozen=True)
class Function:
    name: str
    result: Scalar | Struct
    parameters: tuple  # an Array stands for a pointer to that many elements
    pure: bool
    recursive: bool
    cost: int


def number(n):
    return Value(str(n), "int", abs(n), UNARY)


def cast(name, value, promoted, bound):
    return Value(f"({name}){value.at(UNARY)}", promoted, bound, UNARY)


def unsigned(value):
    return cast("unsigned", value, "unsigned", ANY)


def tamed(value):
    return Value(f"tame({value.text})", "double", FLOAT_BOUND) if value.bound > 1e6 else value


def join(left, op, right, bound=ANY):
    level = PRECEDENCE[op]
    kind = left.type if op in ("<<", ">>") else max(left.type, right.type, key=RANKS.index)
    if op in TESTS:
        kind, bound = "int", 1
    text = f"{left.at(level)} {op} {right.at(level + 1)}"
    return Value(text, kind, ANY if kind == "unsigned" else bound, level)


def declare(kind, name):
    if isinstance(kind, Array):
        return declare(kind.element, f"{name}[{kind.length}]")
    return f"{kind.name} {name}"


def member(text, name):
    is_pointer = text.startswith("(*") and text[2:-1].isidentifier()
    return f"{text[2:-1]}->{name}" if is_pointer else f"{text}.{name}"


def parts(place):
    """The place itself, and everything inside it."""
    yield place
    match place.type:
        case Array(element, length):
            for i in range(length):
                yield from parts(replace(place, text=f"{place.text}[{i}]", type=element))
        case Struct(_, fields):
            for name, kind in fields:
                yield from parts(replace(place, text=member(place.text, name), type=kind))


class Expressions:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.places = []
        self.spare = []
        self.functions = []
        self.repeats = 1  # how often the statement being written may run in one call
        self.cost = 0

    def pick(self, choices):
        return self.random.choice(choices)

    def chance(self, probability):
        return self.random.random() < probability

    def literal(self):
        small = self.random.randint(-20, 100)
        match self.random.randrange(7):
            case 0:
                n = self.pick([127, 128, 255, 256, 32767, 32768, 65535, 65536, INT_MAX, -INT_MAX])
                return number(n)
            case 1:
                n = self.random.getrandbits(self.pick([4, 16, 32, 32]))
                return Value(self.pick([f"{n}u", f"{n:#x}U", f"0{n:o}ul"]), "unsigned", ANY)
            case 2:
                text = self.pick(["RED", "BLUE", "DOWN", "UP", "true", "'a'", r"'\n'", r"'\377'"])
                return Value(text, "int", 127)
            case 3:
                x = self.pick([small / 8, small / 10, small * 1e-3, small * 1234.567])
                suffix, kind = self.pick([("", "double"), ("f", "float")])
                return Value(f"{x!r}{suffix}", kind, abs(x) + 1, UNARY)
        return number(small)

    def converted(self, value, kind):
        """`value`, made safe to convert to the scalar type `kind`."""
        if kind.is_float:
            return tamed(value)
        if value.is_float and kind.name != "bool":
            fits = kind.bound == ANY and kind.promoted == "int"
            return tamed(value) if fits else self.whole(value)
        return value

    def whole(self, value):
        return cast("int", tamed(value), "int", FLOAT_BOUND) if value.is_float else value

    def smaller(self, value):
        if value.is_float:
            return tamed(value)
        if value.bound <= 32768:
            return value
        if self.chance(0.5):
            return cast("short", value, "int", 32768)
        return join(value, "%", number(self.random.randint(2, 999)), 999)

    def operate(self, left, op, right):
        """The right operand, changed as much as `left op right` needs, and the result's bound."""
        if op in INTEGER_ONLY:
            right = self.whole(right)
        floating = left.is_float or right.is_float
        if op in ("<<", ">>"):
            return join(right, "&", number(31), 31), left.bound
        if op == "/" and floating:
            right = cast("float", tamed(right), "float", FLOAT_BOUND)
            return Value(f"apart({right.text})", "float", FLOAT_BOUND), left.bound * 2
        if op in ("/", "%"):
            if self.chance(0.3):
                return number(self.pick([2, 3, 8, 10, -2, -7, 65536])), left.bound
            # Bit 1 is set and bit 0 is clear, so this is neither 0 nor -1.
            return join(join(right, "&", number(-2)), "|", number(2)), left.bound
        if op in ("&", "|", "^"):
            return right, 2 * max(left.bound, right.bound)
        bound = left.bound * right.bound if op == "*" else left.bound + right.bound
        return (unsigned(right), ANY) if bound > INT_MAX and not floating else (right, bound)

    def binary(self, left, op, right):
        if op in TESTS:
            return join(left, op, right)
        if op in INTEGER_ONLY:
            left = self.whole(left)
        if op == "<<":
            if self.chance(0.3):
                return join(join(left, "&", number(255)), op, number(self.random.randrange(23)))
            left = unsigned(left)
        if op in ARITHMETIC and (self.chance(0.6) or left.bound * right.bound > 1e30):
            left, right = self.smaller(left), self.smaller(right)
        right, bound = self.operate(left, op, right)
        result = join(left, op, right, bound)
        return tamed(result) if result.is_float and bound > 1e15 else result

    def unary(self, value):
        op = self.pick("-+~!")
        if op == "!":
            return Value(f"!{value.at(UNARY)}", "int", 1, UNARY)
        if op == "~":
            value = self.whole(value)
        if op == "-" and value.type == "int" and value.bound > INT_MAX:
            value = self.smaller(value)
        return Value(f"{op}{value.at(PRIMARY)}", value.type, value.bound + 1, UNARY)

    def scalar_place(self, roots, depth):
        place = self.pick(roots)
        text, kind = place.text, place.type
        while not isinstance(kind, Scalar):
            if isinstance(kind, Struct):
                name, kind = self.pick(kind.fields)
                text = member(text, name)
                continue
            index = number(self.random.randrange(kind.length))
            if depth > 0 and self.chance(0.5):
                index = join(unsigned(self.whole(self.value(depth - 1))), "%", number(kind.length))
            text = self.pick([f"{text}[{index.text}]"] * 3 + [f"(*({text} + {index.text}))"])
            kind = kind.element
        return replace(place, text=text, type=kind)

    def read(self, place):
        return Value(place.text, place.type.promoted, place.type.bound)

    def all_of_type(self, kind):
        return [part for root in self.places for part in parts(root) if part.type == kind]

    def struct_value(self, kind, depth):
        makers = [f for f in self.affordable() if f.pure and f.result == kind]
        if depth > 0 and makers and self.chance(0.5):
            return self.call(self.pick(makers), depth - 1)
        if depth > 0 and self.chance(0.2):
            first, second = self.struct_value(kind, depth - 1), self.struct_value(kind, depth - 1)
            return f"({self.value(1).at(1)} ? {first} : {second})"
        return self.pick(self.all_of_type(kind)).text

    def affordable(self):
        return [f for f in self.functions if f.cost * self.repeats + self.cost < BUDGET]

    def value_for(self, kind, depth):
        match kind:
            case Struct():
                return self.struct_value(kind, depth)
            case Array():
                return self.pick(self.all_of_type(kind)).text
        return self.converted(self.value(depth), kind).text

    def call(self, function, depth, levels=None):
        self.cost += function.cost * self.repeats
        arguments = [self.value_for(kind, depth) for kind in function.parameters]
        if function.recursive:
            arguments.insert(0, levels or str(self.random.randint(0, 3)))
        return f"{function.name}({', '.join(arguments)})"

    def update(self, place, depth):
        """An assignment, compound or not, or an increment of a scalar place."""
        kind, text = place.type, place.text
        can_step = kind.bound < ANY or kind.promoted == "unsigned"
        if can_step and self.chance(0.25):
            return self.pick([f"{text}++", f"{text}--", f"++{text}", f"--{text}"])
        if self.chance(0.4):
            return f"{text} = {self.value_for(kind, depth)}"
        if kind.is_float or self.chance(0.1):
            shrink = ["*= 0.75", "/= 1.5f", "*= 0.1f"]
            return f"{text} {self.pick(shrink + ['+= 0.1', '-= 2', '/= -3'] * kind.is_float)}"
        op = self.pick([op for op in ARITHMETIC + INTEGER_ONLY if op != "<<"])
        right, _ = self.operate(self.read(place), op, self.whole(self.value(depth)))
        if ("unsigned" in kind.name or kind.name == "bool") and self.chance(0.15):
            return f"{text} <<= {self.random.randrange(15)}"
        return f"{text} {op}= {right.text}"

    def side_effect(self, depth):
        place = self.spare.pop()
        text = self.update(place, depth)
        if self.chance(0.3):
            text += f", {place.text}"
        return replace(self.read(place), text=f"({text})")

    def pointer_arithmetic(self, array):
        i, j = (self.random.randrange(array.type.length) for _ in range(2))
        op = self.pick(["-", "<", "==", ">="])
        return Value(f"(&{array.text}[{i}] {op} ({array.text} + {j}))", "int", array.type.length)

    def value(self, depth):
        if depth <= 0:
            return (
                self.literal() if self.chance(0.3) else self.read(self.scalar_place(self.places, 0))
            )
        depth -= 1
        match self.random.randrange(16):
            case 0:
                return self.unary(self.value(depth))
            case 1 | 2:
                kind = self.pick(SCALARS)
                return cast(
                    kind.name, self.converted(self.value(depth), kind), kind.promoted, kind.bound
                )
            case 3:
                test, yes, no = self.value(depth), self.value(depth), self.value(depth - 1)
                kind = max(yes.type, no.type, key=RANKS.index)
                bound = ANY if kind == "unsigned" else max(yes.bound, no.bound)
                return Value(f"{test.at(1)} ? {yes.text} : {no.text}", kind, bound, CONDITIONAL)
            case 4:
                return self.read(self.scalar_place(self.places, depth))
            case 5 | 6 if callees := [f for f in self.affordable() if f.pure]:
                function = self.pick(callees)
                result = Place(self.call(function, min(depth, 1)), function.result)
                return self.read(self.scalar_place([result], 0))
            case 7 | 8 if self.spare:
                return self.side_effect(depth)
            case 9 if self.chance(0.3):
                return Value(f"sizeof({self.scalar_place(self.places, 0).text})", "unsigned", ANY)
            case 9 if arrays := [p for p in self.places if isinstance(p.type, Array)]:
                return self.pointer_arithmetic(self.pick(arrays))
        op = self.pick(ARITHMETIC * 3 + INTEGER_ONLY * 2 + TESTS)
        return self.binary(self.value(depth), op, self.value(depth - self.random.randrange(2)))

    def deep_value(self):
        """An expression nested to the right, which holds more values than there are registers."""
        value = self.value(1)
        for _ in range(self.random.randint(10, 24)):
            left = self.binary(self.value(0), self.pick("+-*"), self.value(1))
            value = self.binary(left, self.pick("+-+-*"), value)
        return value


class Program(Expressions):
    def __init__(self, seed):
        super().__init__(seed)
        self.lines = []
        self.indent = 0
        self.names = 0
        self.structs = []
        self.globals = []
        self.pure = False
        self.in_loop = False

    def name(self, prefix):
        self.names += 1
        return f"{prefix}{self.names}"

    def line(self, text):
        self.lines.append("    " * self.indent + text)

    @contextmanager
    def block(self, header, footer="}"):
        outer = list(self.places)
        self.line(f"{header} {{".lstrip())
        self.indent += 1
        yield
        self.indent -= 1
        self.line(footer)
        self.places = outer

    def some_type(self):
        kind = self.pick(self.structs if self.structs and self.chance(0.25) else SCALARS)
        for _ in range(self.pick([0, 0, 0, 1, 2] if isinstance(kind, Scalar) else [0, 0, 1])):
            kind = Array(kind, self.random.randint(1, 3))
        return kind

    def initialiser(self, kind, constant):
        if isinstance(kind, Scalar):
            value = self.literal()
            if not constant:
                return self.value_for(kind, 1)
            if self.chance(0.3):
                other = self.binary(value, self.pick(ARITHMETIC + INTEGER_ONLY), self.literal())
                value = value if "tame" in other.text or "apart" in other.text else other
            text = self.converted(value, kind).text
            return "1" if "tame" in text else text
        if self.chance(0.2):
            flat = [p.type for p in parts(Place("", kind)) if isinstance(p.type, Scalar)]
        else:
            flat = (
                [kind.element] * kind.length
                if isinstance(kind, Array)
                else [k for _, k in kind.fields]
            )
        if self.chance(0.3):
            flat = flat[: self.random.randint(1, len(flat))]
        return "{" + ", ".join(self.initialiser(part, constant) for part in flat) + "}"

    def define_global(self, kind):
        place = Place(self.name("g"), kind)
        start = f" = {self.initialiser(kind, True)}" if self.chance(0.85) else ""
        self.line(f"{self.pick(['', 'static '])}{declare(kind, place.text)}{start};")
        self.globals.append(place)

    def define_local(self):
        kind, name = self.some_type(), self.name("v")
        is_static = not self.pure and self.chance(0.2)
        if isinstance(kind, Struct) and not is_static and self.chance(0.5):
            start = self.struct_value(kind, 1)
        else:
            start = self.initialiser(kind, is_static)
        self.line(f"{'static ' * is_static}{declare(kind, name)} = {start};")
        private = isinstance(kind, Scalar) and not is_static and self.chance(0.7)
        self.places.append(Place(name, kind, private=private))

    def define_pointer(self):
        target = self.pick(list(parts(self.pick([p for p in self.places if not p.private]))))
        name = self.name("p")
        # A bare name may be a pointer that only stands for an array, so its `&` has another type.
        if isinstance(target.type, Array) and (target.text.isidentifier() or self.chance(0.5)):
            step = self.random.randint(0, target.type.length)
            self.line(f"{declare(target.type.element, f'(*{name})')} = {target.text} + {step};")
            self.line(f"{name} -= {step};" if step != 1 else f"{name}--;")
            self.places.append(replace(target, text=name))
        else:
            self.line(f"{declare(target.type, f'(*{name})')} = &{target.text};")
            self.places.append(replace(target, text=f"(*{name})"))

    def writable(self):
        return [place for place in self.places if place.writable]

    def show(self, values):
        formats = {"int": "%d", "unsigned": "%x", "float": "%.9g", "double": "%.17g"}
        # Adding zero hides the sign of a zero, which gcc's folder does not always keep.
        texts = [f"{v.at(PRECEDENCE['+'])} + 0.0" if v.is_float else v.text for v in values]
        self.line(f'printf("{" ".join(formats[v.type] for v in values)}\\n", {", ".join(texts)});')

    def simple_statement(self):
        private = [place for place in self.writable() if place.private]
        hidden = self.random.sample(private, min(len(private) // 2, 2))
        visible = self.places
        self.places, self.spare = [p for p in visible if p not in hidden], list(hidden)
        impure = [f for f in self.affordable() if not f.pure and not self.pure]
        structs = [p for root in self.writable() for p in parts(root) if isinstance(p.type, Struct)]
        match self.random.randrange(12):
            case 0 | 1 | 2 if not self.pure:
                self.show([self.value(3) for _ in range(self.random.randint(1, 3))])
            case 3 | 4 if impure:
                function, name = self.pick(impure), self.name("v")
                self.line(f"{declare(function.result, name)} = {self.call(function, 1)};")
                visible.append(Place(name, function.result))
            case 5 if structs:
                target = self.pick(structs)
                self.line(f"{target.text} = {self.struct_value(target.type, 2)};")
            case 6 if self.chance(0.5):
                target = self.scalar_place(self.writable(), 1)
                self.line(f"{target.text} = {self.converted(self.deep_value(), target.type).text};")
            case 7:
                text = self.scalar_place(self.writable(), 0).text
                step = self.pick(["++", "--", " += 7", " *= -3", " -= 2.5"])
                self.line(f"if ({text} > 2 && {text} < 40) {text}{step};")
            case _:
                self.line(f"{self.update(self.scalar_place(self.writable(), 2), 3)};")
        self.places, self.spare = visible, []

    def loop(self, depth):
        i, count = self.name("i"), self.random.randint(1, 4)
        header, footer = self.pick([
            (f"for (int {i} = 0; {i} < {count}; {i}++)", "}"),
            (f"int {i} = {count}; while ({i}-- > 0)", "}"),
            (f"int {i} = 0; do", f"}} while (++{i} != {count});"),
        ])  # fmt: skip
        was_in_loop, self.in_loop = self.in_loop, True
        self.repeats *= count
        with self.block(header, footer):
            self.places.append(Place(i, replace(INT, bound=4), writable=False, private=True))
            self.statements(3, depth)
        self.repeats //= count
        self.in_loop = was_in_loop

    def switch(self, depth):
        labels = [f"case {n}:" for n in self.random.sample(range(-2, 4), 3)] + ["default:"]
        self.random.shuffle(labels)
        with self.block(f"switch ({join(self.whole(self.value(2)), '%', number(4)).text})"):
            for label in labels[: self.random.randint(2, 4)]:
                with self.block(label, self.pick(["}", "} break;"])):
                    self.statements(1, depth)

    def statements(self, count, depth):
        for _ in range(count):
            self.cost += self.repeats
            match self.random.randrange(14):
                case 0:
                    self.define_local()
                case 1:
                    self.define_pointer()
                case 2 | 3 if depth:
                    self.loop(depth - 1)
                case 4 if depth:
                    self.switch(depth - 1)
                case 5 if depth:
                    for header in [f"if ({self.value(2).text})", "else"][: self.pick([1, 2])]:
                        with self.block(header):
                            self.statements(2, depth - 1)
                case 6 if self.in_loop:
                    self.line(f"if ({self.value(2).text}) {self.pick(['break', 'continue'])};")
                case _:
                    self.simple_statement()

    def start_body(self, pure, parameters):
        self.pure, self.cost = pure, 0
        self.places = [replace(place, writable=not pure) for place in self.globals] + parameters
        for _ in range(3):
            self.define_local()

    def define_function(self, pure):
        arrays = [place.type for place in self.globals if isinstance(place.type, Array)]
        choices = SCALARS + self.structs * 2 + arrays[:3]
        kinds = tuple(self.pick(choices) for _ in range(self.pick([0, 1, 2, 3, 5, 9])))
        result = self.pick(self.structs if self.chance(0.3) else SCALARS)
        function = Function(self.name("f"), result, kinds, pure, self.chance(0.3), 0)
        parameters = [
            Place(self.name("a"), kind, writable=not (pure and isinstance(kind, Array)))
            for kind in kinds
        ]
        heads = ["int levels"] * function.recursive + [declare(p.type, p.text) for p in parameters]
        with self.block(f"{result.name} {function.name}({', '.join(heads) or 'void'})"):
            self.start_body(pure, parameters)
            self.statements(2 if pure else 4, 1 if pure else 2)
            if function.recursive:
                name = self.name("v")
                self.line(f"if (levels == 0) return {self.value_for(result, 1)};")
                self.line(f"{declare(result, name)} = {self.call(function, 1, 'levels - 1')};")
                self.places += [Place(name, result)] * 5
            self.line(f"return {self.value_for(result, 3)};")
        self.functions.append(
            replace(function, cost=(self.cost + 3) * (4 if function.recursive else 1))
        )

    def show_all(self, places):
        scalars = [p for place in places for p in parts(place) if isinstance(p.type, Scalar)]
        for start in range(0, min(len(scalars), 60), 10):
            self.show([self.read(place) for place in scalars[start : start + 10]])

    def write(self):
        for _ in range(self.random.randint(2, 3)):
            fields = tuple(
                (self.name("m"), self.some_type()) for _ in range(self.random.randint(1, 3))
            )
            struct = Struct(f"struct {self.name('s')}", fields)
            self.line(f"{struct.name} {{ {' '.join(declare(k, n) + ';' for n, k in fields)} }};")
            self.structs.append(struct)
        for kind in self.structs + [self.some_type() for _ in range(6)]:
            self.define_global(kind)
        for pure in (True, True, False, False):
            self.define_function(pure)
        with self.block("int main(void)"):
            self.start_body(False, [])
            self.statements(8, 2)
            for function in self.functions:
                name = self.name("v")
                self.line(f"{declare(function.result, name)} = {self.call(function, 1)};")
                self.show_all([Place(name, function.result)])
            self.show_all(self.places[len(self.globals) :])
            self.show_all(self.globals)
            self.line(f'printf("%zu\\n", sizeof({self.structs[-1].name}));')
            self.line(f"return {self.whole(self.value(2)).text};")
        return PRELUDE + "\n".join(self.lines) + "\n"


def random_program(seed):
    """The same seed always gives the same program."""
    return Program(seed).write()
