"""The window. No algorithms."""
