"""From characters to a checked tree."""
