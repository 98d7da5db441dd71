"""Runs, scores, comparisons and the audit."""
