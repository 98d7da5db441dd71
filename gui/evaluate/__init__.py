"""The Evaluate workspace: a data set and its audit, a recipe, and the results."""

OWN_SUFFIXES = (".cxrun", ".cxmodel", ".toml")
"""Runs, models and recipes, which `EvaluateWorkspace.open_file` takes."""
