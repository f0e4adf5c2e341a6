"""The passes. Each is a function that makes its changes through an `Editor`."""
