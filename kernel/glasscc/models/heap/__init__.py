"""A small heap, a script that uses it, and five ways to manage it."""
