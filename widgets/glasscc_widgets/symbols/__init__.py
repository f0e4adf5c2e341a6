"""Pictures of scopes and symbol tables."""
