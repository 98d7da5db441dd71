"""What every part shares: errors, progress, threads, settings and files."""
