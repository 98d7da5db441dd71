"""The one engine for texture matrices, in 2D and 3D.

`levels` turns an image into grey levels, `counting` counts them into matrices, and the other modules
turn matrices into named statistics.
"""

MOST_LEVELS = 4096
