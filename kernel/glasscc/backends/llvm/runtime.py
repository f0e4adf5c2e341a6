"""The primitives and the checks, written in LLVM on top of the host's C library."""

import re
from collections.abc import Iterable, Sequence

from glasscc import limits
from glasscc.backends.llvm.spelling import global_name, quoted
from glasscc.ir import references
from glasscc.ir.code import Var


def _message(name: str, text: str) -> str:
    spelt = quoted(text.encode() + b"\0")
    return f"@sys.{name} = private constant [{len(text) + 1} x i8] c{spelt}"


def _check(name: str, fault: str, message: str) -> str:
    return f"""define void @sys.{name}(i32 %n) {{
  %bad = icmp {fault} i32 %n, 0
  br i1 %bad, label %stop, label %fine
stop:
  call void @sys.abort(ptr @sys.{message})
  unreachable
fine:
  ret void
}}"""


_TEXT = f"""
declare i32 @putchar(i32)

declare i32 @getchar()

declare i32 @fflush(ptr)

declare i64 @write(i32, ptr, i64)

declare ptr @calloc(i64, i64)

declare void @exit(i32)

declare float @llvm.fabs.f32(float)

declare double @llvm.fabs.f64(double)

declare double @llvm.sqrt.f64(double)

declare ptr @llvm.stacksave()

declare void @llvm.stackrestore(ptr)

declare ptr @llvm.frameaddress.p0(i32)

@sys.stack_top = global ptr null

@sys.heap = global ptr null

@sys.heap_used = global i64 0

{_message("newline", chr(10))}

{_message("no_memory", "the program has run out of memory")}

{_message("zero_divisor", "division by zero")}

{_message("negative_length", "the length of an array is negative")}

{_check("check_divisor", "eq", "zero_divisor")}

{_check("check_length", "slt", "negative_length")}

define void @sys.write_char(i32 %byte) {{
  %written = call i32 @putchar(i32 %byte)
  ret void
}}

define void @sys.read_line(ptr %buffer, i32 %size) {{
entry:
  %flushed = call i32 @fflush(ptr null)
  %room = sub i32 %size, 1
  %some = icmp sgt i32 %size, 0
  br i1 %some, label %test, label %done
test:
  %count = phi i32 [ 0, %entry ], [ %more, %keep ]
  %last = phi i32 [ 0, %entry ], [ %c, %keep ]
  %place = getelementptr i8, ptr %buffer, i32 %count
  store i8 0, ptr %place
  %full = icmp eq i32 %count, %room
  %ended = icmp eq i32 %last, 10
  %enough = or i1 %full, %ended
  br i1 %enough, label %done, label %read
read:
  %c = call i32 @getchar()
  %none = icmp slt i32 %c, 0
  br i1 %none, label %done, label %keep
keep:
  %byte = trunc i32 %c to i8
  store i8 %byte, ptr %place
  %more = add i32 %count, 1
  br label %test
done:
  ret void
}}

define ptr @sys.sbrk(i32 %size) {{
  %used = load i64, ptr @sys.heap_used
  %first = icmp eq i64 %used, 0
  br i1 %first, label %reserve, label %grow
reserve:
  %all = call ptr @calloc(i64 {limits.DATA_SIZE}, i64 1)
  store ptr %all, ptr @sys.heap
  br label %grow
grow:
  %heap = load ptr, ptr @sys.heap
  %wide = zext i32 %size to i64
  %total = add i64 %used, %wide
  %over = icmp ugt i64 %total, {limits.DATA_SIZE}
  %refused = icmp eq ptr %heap, null
  %bad = or i1 %over, %refused
  br i1 %bad, label %stop, label %fine
stop:
  call void @sys.abort(ptr @sys.no_memory)
  unreachable
fine:
  store i64 %total, ptr @sys.heap_used
  %fresh = getelementptr i8, ptr %heap, i64 %used
  ret ptr %fresh
}}

define double @sys.sqrt(double %x) {{
  %root = call double @llvm.sqrt.f64(double %x)
  ret double %root
}}

define void @sys.exit(i32 %status) {{
  call void @exit(i32 %status)
  unreachable
}}

define void @sys.abort(ptr %message) {{
entry:
  %flushed = call i32 @fflush(ptr null)
  br label %measure
measure:
  %length = phi i64 [ 0, %entry ], [ %more, %measure ]
  %place = getelementptr i8, ptr %message, i64 %length
  %byte = load i8, ptr %place
  %more = add i64 %length, 1
  %ended = icmp eq i8 %byte, 0
  br i1 %ended, label %say, label %measure
say:
  %said = call i64 @write(i32 2, ptr %message, i64 %length)
  %closed = call i64 @write(i32 2, ptr @sys.newline, i64 1)
  call void @exit(i32 134)
  unreachable
}}

define void @sys.note_stack(ptr %frame) {{
  %old = load ptr, ptr @sys.stack_top
  %higher = icmp ugt ptr %frame, %old
  %new = select i1 %higher, ptr %frame, ptr %old
  store ptr %new, ptr @sys.stack_top
  ret void
}}

define i64 @sys.within(i64 %guess, ptr %region, i64 %size) {{
  ; The address in this region whose low half is that of the guess; failing that, the guess.
  %start = ptrtoint ptr %region to i64
  %gap = sub i64 %guess, %start
  %offset = and i64 %gap, 4294967295
  %inside = icmp ule i64 %offset, %size
  %found = add i64 %start, %offset
  %address = select i1 %inside, i64 %found, i64 %guess
  ret i64 %address
}}

define i64 @sys.whole_address(i32 %low) {{
entry:
  ; Our widest integer holds half a pointer. Look for the rest in the stack, heap and globals.
  %here = alloca i8
  %plain = zext i32 %low to i64
  %small = icmp ult i32 %low, 4096
  br i1 %small, label %number, label %search
number:
  ret i64 %plain
search:
  %top = load ptr, ptr @sys.stack_top
  %high = ptrtoint ptr %top to i64
  %deep = ptrtoint ptr %here to i64
  %depth = sub i64 %high, %deep
  %stacked = call i64 @sys.within(i64 %plain, ptr %here, i64 %depth)
  %heap = load ptr, ptr @sys.heap
  %used = load i64, ptr @sys.heap_used
  %heaped = call i64 @sys.within(i64 %stacked, ptr %heap, i64 %used)
  %address = call i64 @sys.among_globals(i64 %heaped)
  ret i64 %address
}}
"""

_NAME = r"@([\w.]+)"
PARTS = {re.findall(_NAME, part)[0]: part for part in _TEXT.strip().split("\n\n")}


def declaration(name: str) -> str:
    head = PARTS[name].partition("\n")[0].removesuffix(" {")
    return re.sub(r" %\w+", "", head).replace("define", "declare", 1)


def definitions(wanted: Iterable[str], globals_: Sequence[Var]) -> list[str]:
    """The wanted parts, and those that they need in turn."""
    needed = references.reachable(wanted, lambda name: re.findall(_NAME, PARTS.get(name, "")))
    parts = [text for name, text in PARTS.items() if name in needed]
    return [*parts, _among(globals_)] if "sys.among_globals" in needed else parts


def _among(globals_: Sequence[Var]) -> str:
    lines = ["define i64 @sys.among_globals(i64 %guess.0) {"]
    for n, variable in enumerate(globals_):
        region = f"ptr {global_name(variable.name)}, i64 {variable.size}"
        lines.append(f"  %guess.{n + 1} = call i64 @sys.within(i64 %guess.{n}, {region})")
    return "\n".join([*lines, f"  ret i64 %guess.{len(globals_)}", "}"])
