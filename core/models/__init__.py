"""Trained models, their cards and their files."""
