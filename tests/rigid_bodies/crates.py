"""What the tests of rotating bodies share."""

from ecsphys import (
    Shape,
)

CRATE = Shape.box(24, 24)
