"""A MIPS32 computer: assembler, linker, memory, emulator and system calls."""
