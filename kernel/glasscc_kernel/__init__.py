"""The ways in: cell languages, the kernel, the extension and the command line."""
