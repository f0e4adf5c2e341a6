"""Pictures of P-code: running it, and translating it to and from three-address code."""
