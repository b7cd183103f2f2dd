"""Random tangles of joints."""

from ecsphys import (
    Shape,
)

DISC, PLANK = Shape.circle(5), Shape.box(30, 6)
