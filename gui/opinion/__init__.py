"""The second opinion, beside the Read workspace."""
