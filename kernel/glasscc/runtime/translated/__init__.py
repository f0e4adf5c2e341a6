"""The twins of the run time's watchers, for translated code. Tests hold each pair to one result."""
