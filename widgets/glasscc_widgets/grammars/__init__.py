"""Pictures of grammars, their tables and their parsers."""
