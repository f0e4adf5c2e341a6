"""Write WebAssembly by writing Python: `a + 1` on these values gives the code that adds.

An `Int` has 64 bits, so that on 32-bit words it behaves as Python's own integers do. The very
functions that the interpreter applies to numbers can therefore be applied to it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar


@dataclass(frozen=True)
class Test:
    text: str

    def __and__(self, other: Test) -> Test:
        return Test(f"(i32.and {self.text} {other.text})")

    def __or__(self, other: Test) -> Test:
        return Test(f"(i32.or {self.text} {other.text})")

    def __invert__(self) -> Test:
        return Test(f"(i32.eqz {self.text})")

    def __mul__(self, number: int) -> Int:
        """As with a `bool`, `test * 1` is 1 or 0."""
        return Int(f"(i64.extend_i32_u {self.text})") * number

    def __bool__(self) -> bool:
        raise TypeError("this is known only when the code runs")

    def choose(self, then: Word, otherwise: Word) -> Int:
        return Int(f"(select {text_of(then)} {text_of(otherwise)} {self.text})")


def _arithmetic(name: str, is_mirrored: bool = False) -> Callable[[Any, Word], Int]:
    def apply(one: Int, other: Word) -> Int:
        left, right = (other, one) if is_mirrored else (one, other)
        return Int(f"(i64.{name} {text_of(left)} {text_of(right)})")

    return apply


def _comparison(name: str) -> Callable[[Any, Any], Test]:
    return lambda one, other: Test(f"({name} {one.text} {text_of(other)})")


@dataclass(frozen=True, eq=False)
class Int:
    text: str

    __add__ = __radd__ = _arithmetic("add")
    __mul__ = __rmul__ = _arithmetic("mul")
    __and__ = __rand__ = _arithmetic("and")
    __or__ = __ror__ = _arithmetic("or")
    __xor__ = __rxor__ = _arithmetic("xor")
    __sub__, __rsub__ = _arithmetic("sub"), _arithmetic("sub", True)
    __lshift__, __rlshift__ = _arithmetic("shl"), _arithmetic("shl", True)
    __rshift__, __rrshift__ = _arithmetic("shr_s"), _arithmetic("shr_s", True)
    __floordiv__ = _arithmetic("div_s")  # it truncates, which is the same where nothing is negative
    __lt__, __le__ = _comparison("i64.lt_s"), _comparison("i64.le_s")
    __gt__, __ge__ = _comparison("i64.gt_s"), _comparison("i64.ge_s")
    __eq__, __ne__ = _comparison("i64.eq"), _comparison("i64.ne")  # type: ignore[assignment]

    def __invert__(self) -> Int:
        return self ^ -1

    def __pos__(self) -> Int:
        return self

    def __bool__(self) -> bool:
        raise TypeError("this is known only when the code runs")

    def is_in(self, start: Word, size: Word) -> Test:
        return Test(f"(i64.lt_u {(self - start).text} {text_of(size)})")

    def has(self, bits: int) -> Test:
        return Test(f"(i64.ne {(self & bits).text} (i64.const 0))")

    def equals(self, other: Word) -> Test:
        return Test(f"(i64.eq {self.text} {text_of(other)})")

    @property
    def is_set(self) -> Test:
        return ~self.equals(0)

    @property
    def wrapped(self) -> Int:
        return Int(f"(i64.extend32_s {self.text})")


@dataclass(frozen=True, eq=False)
class Real:
    """A double."""

    text: str

    def apply(self, name: str, *others: Real) -> Real:
        return Real(f"(f64.{name} {self.text} {' '.join(other.text for other in others)})")

    def compare(self, name: str, other: Real | float) -> Test:
        right = other.text if isinstance(other, Real) else f"(f64.const {other})"
        return Test(f"(f64.{name} {self.text} {right})")

    @property
    def bits(self) -> Int:
        return Int(f"(i64.reinterpret_f64 {self.text})")


Word = Int | int
Value = TypeVar("Value", Int, Real)


def text_of(value: Word) -> str:
    return value.text if isinstance(value, Int) else f"(i64.const {int(value)})"


def known_later(value: Word) -> Int:
    return Int(text_of(value))


@dataclass(frozen=True)
class Space:
    """A linear memory. One that shadows the program's has `scale` bytes for each of those."""

    name: str
    size: int = 0
    scale: float = 0


Place = Word | tuple[Word, int]  # an address, or one and a constant to add


class Cells:
    """A space as an array that is indexed by byte: `cells[address]`, `cells[address] = value`."""

    def __init__(self, code: Code, space: Space, bits: int, is_signed: bool) -> None:
        self.code, self.space = code, space
        width = "" if bits == 64 else str(bits)
        self._load = f"i64.load{width}" + (("_s" if is_signed else "_u") if width else "")
        self._store = f"i64.store{width}"

    def __getitem__(self, place: Place) -> Int:
        return Int(f"({self._load} {self.code.operand(self.space, place)})")

    def __setitem__(self, place: Place, value: Word) -> None:
        self.code.add(f"({self._store} {self.code.operand(self.space, place)} {text_of(value)})")


class Code:
    """The body of one function. An expression is worked out where it is used, unless it is kept."""

    def __init__(self, parameters: int) -> None:
        self.parameters = [Int(f"(local.get {number})") for number in range(parameters)]
        self.lines: list[str] = []
        self.depth = 0  # of conditions and loops
        self.spaces: dict[Space, None] = {}
        self.callees: dict[Routine, None] = {}
        self._locals: list[str] = []

    def add(self, line: str) -> None:
        self.lines.append(line)

    def keep(self, value: Value) -> Value:
        """A new variable, with this value."""
        self._locals.append("f64" if isinstance(value, Real) else "i64")
        variable = type(value)(f"(local.get {len(self.parameters) + len(self._locals) - 1})")
        self.add(variable.text.replace("get", "set")[:-1] + f" {value.text})")
        return variable

    def set(self, variable: Int, value: Word) -> None:
        self.add(variable.text.replace("get", "set")[:-1] + f" {text_of(value)})")

    def call(self, routine: Routine, *arguments: Word) -> Int:
        self.callees[routine] = None
        return self.keep(Int(f"(call ${routine.name} {' '.join(map(text_of, arguments))})"))

    def give(self, result: Word = 0) -> None:
        self.add(f"(return {text_of(result)})")

    def give_if(self, test: Test, result: Word = 0) -> None:
        with self.when(test):
            self.give(result)

    @contextmanager
    def when(self, test: Test) -> Iterator[None]:
        self.add(f"{test.text} if")
        self.depth += 1
        yield
        self.depth -= 1
        self.add("end")

    @contextmanager
    def counting(self, start: Word, stop: Word, step: int) -> Iterator[Int]:
        """As `for counter in range(start, stop, step)`."""
        counter = self.keep(known_later(start))
        self.add("loop")
        with self.when(counter < stop if step > 0 else counter > stop):
            yield counter
            self.set(counter, counter + step)
            self.add("br 1")
        self.add("end")

    # Memory

    def cells(self, space: Space, bits: int = 32, is_signed: bool = True) -> Cells:
        return Cells(self, space, bits, is_signed)

    def operand(self, space: Space, place: Place) -> str:
        self.spaces[space] = None
        address, offset = place if isinstance(place, tuple) else (place, 0)
        return f"${space.name} offset={offset} {_narrow(address)}"

    def fill(self, space: Space, start: Word, byte: Word, size: Word) -> None:
        self.spaces[space] = None
        self.add(f"(memory.fill ${space.name} {_narrow(start)} {_narrow(byte)} {_narrow(size)})")

    def copy(self, space: Space, to: Word, source: Word, size: Word) -> None:
        self.spaces[space] = None
        names = f"${space.name} ${space.name}"
        self.add(f"(memory.copy {names} {_narrow(to)} {_narrow(source)} {_narrow(size)})")

    def unit(self, slot: int | None = None) -> Unit:
        """A module that exports this function, and perhaps puts it in a `slot` of the table."""
        imports = [f'(import "" "" (memory ${space.name} 0))' for space in self.spaces]
        imports += [f'(import "" "" (func ${r.name} {_signature(r.arity)}))' for r in self.callees]
        head = f'(func $it (export "it") {_signature(len(self.parameters))}'
        function = [head, f"(local {' '.join(self._locals)})", *self.lines, "(i64.const 0))"]
        if slot is not None:
            imports.append('(import "" "" (table 0 funcref))')
            function.append(f"(elem (i32.const {slot}) $it)")
        text = "\n".join(["(module", *imports, *function, ")"])
        return Unit(text, tuple(self.spaces), tuple(self.callees), slot is not None)


def _narrow(value: Word) -> str:
    return f"(i32.wrap_i64 {value.text})" if isinstance(value, Int) else f"(i32.const {value})"


def _signature(arity: int) -> str:
    return f"(param {'i64 ' * arity}) (result i64)"


@dataclass(frozen=True, eq=False)
class Unit:
    """A module's text, and what it imports, in order."""

    text: str
    spaces: tuple[Space, ...] = ()
    callees: tuple[Routine, ...] = ()
    needs_table: bool = False


class Routine:
    """Decorates a Python function that writes a WebAssembly one, given a `Code` and `Int`s."""

    def __init__(self, write: Callable[..., None]) -> None:
        self.write, self.name, self.arity = write, write.__name__, write.__code__.co_argcount - 1

    @cached_property
    def unit(self) -> Unit:
        code = Code(self.arity)
        self.write(code, *code.parameters)
        return code.unit()
