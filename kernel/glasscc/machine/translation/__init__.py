"""A second engine for long runs, which translates MIPS to WebAssembly. Start at `booster.py`.

The interpreter is the referee. Translated code does only what is routine, and hands back anything
else before it has happened: a system call, a rare instruction, a fault.
"""
