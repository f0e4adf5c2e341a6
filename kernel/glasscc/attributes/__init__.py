"""Attribute grammars: their dependency graphs, and the orders that evaluate them."""
