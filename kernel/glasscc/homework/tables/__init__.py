"""Reading and marking the tables of a parsing course: sets, LL(1), LR, and a parser's moves."""
