"""What a pane or a saved sheet can show."""
