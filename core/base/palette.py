"""Okabe and Ito's colours, which stay distinct under the common colour-vision deficiencies."""

ORANGE, SKY, GREEN, YELLOW = "#e69f00", "#56b4e9", "#009e73", "#f0e442"
BLUE, VERMILION, PINK, BLACK, WHITE = "#0072b2", "#d55e00", "#cc79a7", "#000000", "#ffffff"

# For classes and curves. Blue is too dim on a dark ground, and yellow too faint on a light one.
ON_DARK = (SKY, ORANGE, GREEN, PINK, VERMILION, YELLOW, WHITE)
ON_LIGHT = (BLUE, ORANGE, GREEN, PINK, VERMILION, BLACK, SKY)
