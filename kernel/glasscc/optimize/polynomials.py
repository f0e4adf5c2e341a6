"""Sums of products, such as `&a + 4*i*n + 8`: how an address depends on a loop's counter."""

from collections import Counter
from collections.abc import Callable

from glasscc.arithmetic import Scalar, wrap
from glasscc.ir import code as ir
from glasscc.ir.code import Address, Const, Operand, Var
from glasscc.source import Span

Term = tuple[Var | Address, ...]  # a product; the empty one is 1
Polynomial = dict[Term, int]  # with each term's coefficient


def of(operand: Operand) -> Polynomial:
    return _tidy({(): int(operand.value)}) if isinstance(operand, Const) else {(operand,): 1}


def add(one: Polynomial, other: Polynomial, sign: int = 1) -> Polynomial:
    return _tidy(one | {term: one.get(term, 0) + sign * n for term, n in other.items()})


def multiply(one: Polynomial, other: Polynomial) -> Polynomial:
    product = Counter[Term]()
    for left, m in one.items():
        for right, n in other.items():
            product[tuple(sorted(left + right, key=_name))] += m * n
    return _tidy(product)


def slope(polynomial: Polynomial, variable: Var) -> Polynomial:
    """What it gains when `variable`, which no term has twice, gains 1."""
    terms = ((term, n) for term, n in polynomial.items() if variable in term)
    return {tuple(factor for factor in term if factor != variable): n for term, n in terms}


def pointer_terms(polynomial: Polynomial) -> list[Term]:
    return [term for term in polynomial if any(f.scalar is Scalar.POINTER for f in term)]


def _tidy(polynomial: Polynomial) -> Polynomial:
    return {term: wrap(n) for term, n in polynomial.items() if wrap(n)}


def _name(factor: Var | Address) -> str:
    return factor.name if isinstance(factor, Var) else factor.variable.name


class Code:
    """Instructions that compute polynomials."""

    def __init__(self, temporary: Callable[[Scalar], Var], span: Span) -> None:
        self.temporary, self.span = temporary, span
        self.instructions: list[ir.Instruction] = []

    def assign(self, dest: Var, polynomial: Polynomial) -> None:
        """One of its terms may be a pointer, to which the rest is added."""
        bases = pointer_terms(polynomial)
        rest = self.number({term: n for term, n in polynomial.items() if term not in bases})
        if bases:
            self.instructions.append(plus(dest, bases[0][0], rest, self.span))
        else:
            self.instructions.append(ir.Copy(dest, rest, span=self.span))

    def number(self, polynomial: Polynomial) -> Operand:
        total: Operand | None = None
        for term in sorted(polynomial, key=lambda term: not term):  # the constant last
            factors: list[Operand] = [self._signed(factor) for factor in term]
            factors += [Const(polynomial[term])] * (polynomial[term] != 1 or not term)
            product = factors[0]
            for factor in factors[1:]:
                product = self._binary("*", product, factor)
            total = self._binary("+", total, product) if total else product
        return total or Const(0)

    def _signed(self, factor: Operand) -> Operand:
        if factor.scalar is Scalar.I32:
            return factor
        dest = self.temporary(Scalar.I32)
        self.instructions.append(ir.Convert(dest, factor, span=self.span))
        return dest

    def _binary(self, op: str, left: Operand, right: Operand) -> Var:
        dest = self.temporary(Scalar.I32)
        self.instructions.append(ir.Binary(dest, op, left, right, span=self.span))
        return dest


def plus(dest: Var, base: Operand, amount: Operand, span: Span) -> ir.Instruction:
    if amount == Const(0) and dest.scalar is base.scalar:
        return ir.Copy(dest, base, span=span)
    if dest.scalar is Scalar.POINTER:
        return ir.Offset(dest, base, amount, span=span)
    if isinstance(amount, Const) and Scalar.I32.least < amount.value < 0:
        return ir.Binary(dest, "-", base, Const(-amount.value), span=span)
    return ir.Binary(dest, "+", base, amount, span=span)
