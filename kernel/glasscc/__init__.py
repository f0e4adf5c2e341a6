"""The compiler textbook as a library."""
