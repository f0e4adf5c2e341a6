// Programs often include this without using it. The library has no clock.
#define NULL ((void *)0)
