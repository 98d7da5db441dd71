"""Declarations of classifiers. Their algorithms are in `core.learning.estimators`."""
