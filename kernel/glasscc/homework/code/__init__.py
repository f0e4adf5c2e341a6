"""What the kinds that run code share: reading tests, compiling them with an answer, and running."""
