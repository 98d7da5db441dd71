"""Drawn heads that look like axial contrast T1 slices. No real scan goes into them."""
