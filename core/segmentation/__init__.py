"""Image to mask."""
