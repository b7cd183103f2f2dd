"""The components that a game attaches to its entities. They hold checked values."""

from .character import Character
from .child import ChildOf
from .combat import Damage, Health, Projectile
from .contact import Contact, GridCell
from .disabled import Disabled
from .drives import Motor, Spring
from .geometry import Piece
from .joint import Joint
from .joints import (
    AngleJoint,
    DistanceJoint,
    GearJoint,
    MotorJoint,
    PrismaticJoint,
    PulleyJoint,
    RevoluteJoint,
    TargetJoint,
    WeldJoint,
    WheelJoint,
)
from .media import Fluid, ForceField
from .motion import Body, Transform
from .pixelmap import PixelMap
from .shape import Shape
from .tile import Edge, Sides, Tile
from .tilemap import TileMap

__all__ = [
    "AngleJoint",
    "Body",
    "Character",
    "ChildOf",
    "Contact",
    "Damage",
    "Disabled",
    "DistanceJoint",
    "Edge",
    "Fluid",
    "ForceField",
    "GearJoint",
    "GridCell",
    "Health",
    "Joint",
    "Motor",
    "MotorJoint",
    "Piece",
    "PixelMap",
    "PrismaticJoint",
    "Projectile",
    "PulleyJoint",
    "RevoluteJoint",
    "Shape",
    "Sides",
    "Spring",
    "TargetJoint",
    "Tile",
    "TileMap",
    "Transform",
    "WeldJoint",
    "WheelJoint",
]
