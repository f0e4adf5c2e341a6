// Tests of characters. The functions need no header, and there are no macros.
