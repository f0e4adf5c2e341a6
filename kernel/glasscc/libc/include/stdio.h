// Input and output.
#define NULL ((void *)0)
#define EOF (-1)
