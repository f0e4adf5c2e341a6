"""Pictures of a running program."""
