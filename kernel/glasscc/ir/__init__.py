"""Typed three-address code."""
