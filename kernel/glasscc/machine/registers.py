"""The registers' names, and the roles that convention gives them."""

_GROUPS = {
    "$zero": "always holds 0; writing to it has no effect",
    "$at": "is kept for the assembler, which uses it to expand pseudo-instructions",
    "$v0 $v1": "holds a function's result; `$v0` also chooses a system call",
    "$a0 $a1 $a2 $a3": "holds one of the first four arguments of a function or a system call",
    "$t0 $t1 $t2 $t3 $t4 $t5 $t6 $t7": "is a temporary: a call may change it",
    "$s0 $s1 $s2 $s3 $s4 $s5 $s6 $s7": "is saved: a function that changes it must put it back",
    "$t8 $t9": "is a temporary: a call may change it",
    "$k0 $k1": "is kept for the exception handler",
    "$gp": "is the global pointer: it points among the static data",
    "$sp": "is the stack pointer: it points at the last word pushed, and the stack grows down",
    "$fp": "is the frame pointer: it marks a fixed place in the current function's frame",
    "$ra": "is the return address: `jal` sets it, and `jr $ra` goes back there",
}
ROLES = {name: role for names, role in _GROUPS.items() for name in names.split()}
NAMES = tuple(ROLES)

NUMBERS = {
    **{name: number for number, name in enumerate(NAMES)},
    **{f"${number}": number for number in range(32)},
    **{"$s8": 30, "$kt0": 26, "$kt1": 27},
}
FLOAT_NUMBERS = {f"$f{number}": number for number in range(32)}

V0, A0, A1 = NUMBERS["$v0"], NUMBERS["$a0"], NUMBERS["$a1"]
GP, SP, FP, RA = NUMBERS["$gp"], NUMBERS["$sp"], NUMBERS["$fp"], NUMBERS["$ra"]
