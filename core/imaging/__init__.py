"""Volumes, slices, masks and their geometry."""
