"""The declared views. Import nothing heavy at the top of these modules."""
