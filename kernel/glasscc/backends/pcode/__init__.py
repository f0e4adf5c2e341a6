"""P-code, the language of a stack machine."""
