"""Regular expressions, finite automata and lexers."""
