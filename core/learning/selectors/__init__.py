"""Declarations of selectors. Their algorithms are in `core.learning.selection`."""
