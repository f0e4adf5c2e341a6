"""Pascal-style types, and three answers to the question of when two are the same."""
