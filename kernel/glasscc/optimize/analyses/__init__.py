"""Data-flow problems. Each is a direction, a boundary, a meet and a transfer function."""
