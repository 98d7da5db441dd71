"""Splits, selectors and classifiers."""
