"""Learn: short lessons on the open image or the synthetic cohort."""
