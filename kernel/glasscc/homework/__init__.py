"""Exercises, and the marking of answers to them."""
