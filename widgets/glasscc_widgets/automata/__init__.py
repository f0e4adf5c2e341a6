"""Pictures of regular expressions, finite automata and lexers."""
