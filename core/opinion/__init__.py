"""From one case to an outline, probabilities and reasons."""
