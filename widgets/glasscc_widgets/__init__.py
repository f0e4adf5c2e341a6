"""Pictures of what the compiler decides."""
