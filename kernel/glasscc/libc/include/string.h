// Strings and blocks of memory.
#define NULL ((void *)0)
