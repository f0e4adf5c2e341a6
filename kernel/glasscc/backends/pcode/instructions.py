"""The P-machine's instructions: those of Louden's chapter 8, and what else C needs."""

from dataclasses import dataclass
from typing import Literal

from glasscc.arithmetic import Scalar

Operand = Literal["", "constant", "variable", "label", "procedure", "bytes"]

# The word for each type. An instruction that names none works on `int`, or else on `double`.
TYPES = {
    "int": Scalar.I32,
    "unsigned": Scalar.U32,
    "char": Scalar.I8,
    "uchar": Scalar.U8,
    "short": Scalar.I16,
    "ushort": Scalar.U16,
    "float": Scalar.F32,
    "double": Scalar.F64,
}
TYPE_NAMES = {scalar: name for name, scalar in TYPES.items()}


@dataclass(frozen=True)
class Form:
    """In a sentence, `b` is the value on top of the stack, and `a` is the one beneath it."""

    operand: Operand
    pops: int  # a call also takes its arguments, and `ret` its result
    pushes: int
    sentence: str
    types: tuple[str, ...] = ()  # which may be written after it


_ANY, _UNSIGNED, _FLOAT = tuple(TYPES), ("unsigned",), ("float",)
_NARROW = ("char", "uchar", "short", "ushort", "float")

LOUDEN = {
    "ldc": Form("constant", 0, 1, "Push the constant."),
    "lod": Form("variable", 0, 1, "Push the value of the variable."),
    "lda": Form("variable", 0, 1, "Push the address of the variable."),
    "sto": Form("", 2, 0, "Store b at the address a.", _ANY),
    "stn": Form("", 2, 1, "Store b at the address a, and keep b on the stack.", _ANY),
    "ind": Form("bytes", 1, 1, "Push the value that is so many bytes past the address b.", _ANY),
    "ixa": Form("bytes", 2, 1, "Push the address a plus b elements of so many bytes."),
    "adi": Form("", 2, 1, "Push the integer a + b."),
    "sbi": Form("", 2, 1, "Push the integer a - b."),
    "mpi": Form("", 2, 1, "Push the integer a * b."),
    "dvi": Form("", 2, 1, "Push the integer a / b, rounded towards zero.", _UNSIGNED),
    "equ": Form("", 2, 1, "Push 1 if a equals b, and otherwise 0."),
    "neq": Form("", 2, 1, "Push 1 if a differs from b, and otherwise 0."),
    "grt": Form("", 2, 1, "Push 1 if a > b, and otherwise 0.", _UNSIGNED),
    "les": Form("", 2, 1, "Push 1 if a < b, and otherwise 0.", _UNSIGNED),
    "geq": Form("", 2, 1, "Push 1 if a >= b, and otherwise 0.", _UNSIGNED),
    "leq": Form("", 2, 1, "Push 1 if a <= b, and otherwise 0.", _UNSIGNED),
    "lab": Form("label", 0, 0, "Name this place, for jumps to come to."),
    "ujp": Form("label", 0, 0, "Jump to the label."),
    "fjp": Form("label", 1, 0, "Jump to the label if b is false, that is, 0."),
    "rdi": Form("", 1, 0, "Read an integer, and store it at the address b."),
    "wri": Form("", 1, 0, "Write the integer b and a newline."),
    "stp": Form("", 0, 0, "Stop."),
    "ent": Form("procedure", 0, 0, "Begin the procedure."),
    "mst": Form("", 0, 1, "Mark the stack: the arguments of a call come next."),
    "cup": Form("procedure", 1, 0, "Call the procedure with the values above the mark."),
    "csp": Form("procedure", 1, 0, "Call the standard procedure with the values above the mark."),
    "ret": Form("", 0, 0, "Return to the caller, with b as the result if there is one."),
}
FOR_C = {
    "mod": Form("", 2, 1, "Push the remainder of a / b, which has the sign of a.", _UNSIGNED),
    "ngi": Form("", 1, 1, "Push the integer -b."),
    "not": Form("", 1, 1, "Push 1 if b is 0, and otherwise 0."),
    "and": Form("", 2, 1, "Push the bits that are set in both a and b."),
    "ior": Form("", 2, 1, "Push the bits that are set in either a or b."),
    "xor": Form("", 2, 1, "Push the bits that are set in just one of a and b."),
    "inv": Form("", 1, 1, "Push b with every bit inverted."),
    "shl": Form("", 2, 1, "Push a shifted left by b bits."),
    "shr": Form("", 2, 1, "Push a shifted right by b bits.", _UNSIGNED),
    "adr": Form("", 2, 1, "Push the real a + b.", _FLOAT),
    "sbr": Form("", 2, 1, "Push the real a - b.", _FLOAT),
    "mpr": Form("", 2, 1, "Push the real a * b.", _FLOAT),
    "dvr": Form("", 2, 1, "Push the real a / b.", _FLOAT),
    "ngr": Form("", 1, 1, "Push the real -b."),
    "flt": Form("", 1, 1, "Push the integer b as a real.", _UNSIGNED),
    "trc": Form("", 1, 1, "Push the real b as an integer, without its fraction.", _UNSIGNED),
    "cvt": Form("", 1, 1, "Push b cut down to the type.", _NARROW),
    "dup": Form("", 1, 2, "Push b twice."),
    "swp": Form("", 2, 2, "Exchange a and b."),
    "pop": Form("", 1, 0, "Throw b away."),
    "mov": Form("bytes", 2, 0, "Copy so many bytes from the address b to the address a."),
    "clr": Form("bytes", 1, 0, "Set so many bytes at the address b to zero."),
    "alc": Form("bytes", 2, 1, "Push the address of b new elements below a (if 0, the frame)."),
}
INSTRUCTIONS = LOUDEN | FOR_C

# The operator of C that each of these carries out.
INTEGER_OPERATORS = {"adi": "+", "sbi": "-", "mpi": "*", "dvi": "/", "mod": "%"}
INTEGER_OPERATORS |= {"and": "&", "ior": "|", "xor": "^", "shl": "<<", "shr": ">>"}
REAL_OPERATORS = {"adr": "+", "sbr": "-", "mpr": "*", "dvr": "/"}
RELATIONS = {"equ": "==", "neq": "!=", "grt": ">", "les": "<", "geq": ">=", "leq": "<="}

# What `csp` can call, and how many arguments each takes.
STANDARD_PROCEDURES = {
    "write_char": 1,
    "read_line": 2,
    "sbrk": 1,
    "sqrt": 1,
    "exit": 1,
    "abort": 1,
}
