"""The declared feature sets. Import nothing heavy at the top of these modules."""
