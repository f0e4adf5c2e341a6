"""Pictures of type graphs, and of which types are equal."""
