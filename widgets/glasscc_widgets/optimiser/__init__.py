"""Pictures of the optimiser."""
