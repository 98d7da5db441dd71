"""The Read workspace: viewing, measuring and outlining."""
