// The null pointer. The types size_t and ptrdiff_t need no header.
#define NULL ((void *)0)
