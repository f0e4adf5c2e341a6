"""Context-free grammars: their sets, their tables and their parsers."""
