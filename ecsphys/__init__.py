"""Fast 2D collision and physics for games built on the esper ECS.

Lengths are in pixels, times in seconds, and angles in radians counter-clockwise. By default y
points up. Start with `install`.
"""

from .checks import ALL
from .components import (
    AngleJoint,
    Body,
    Character,
    ChildOf,
    Contact,
    Damage,
    Disabled,
    DistanceJoint,
    Edge,
    Fluid,
    ForceField,
    GearJoint,
    GridCell,
    Health,
    Joint,
    Motor,
    MotorJoint,
    Piece,
    PixelMap,
    PrismaticJoint,
    Projectile,
    PulleyJoint,
    RevoluteJoint,
    Shape,
    Sides,
    Spring,
    TargetJoint,
    Tile,
    TileMap,
    Transform,
    WeldJoint,
    WheelJoint,
)
from .config import Config
from .errors import LimitError
from .fixed_step import FixedStep
from .levels import Level, LevelError, LevelObject, load_ldtk, load_tiled
from .physics import Physics
from .results import (
    BodyArrays,
    CastHit,
    ContactArrays,
    Gap,
    Hit,
    JointArrays,
    Overlap,
    RayArrays,
    Stats,
)
from .saving.snapshots import Snapshot
from .showing import show
from .store.bulk import ShapeArrays
from .store.pairwise import collide, distance
from .systems import (
    BroadPhaseSystem,
    EventSystem,
    GridUpdateSystem,
    MotionSystem,
    ResponseSystem,
    SATSystem,
    install,
)
from .vector import Vec2

__version__ = "0.2.0"

__all__ = [
    "ALL",
    "AngleJoint",
    "Body",
    "BodyArrays",
    "BroadPhaseSystem",
    "CastHit",
    "Character",
    "ChildOf",
    "Config",
    "Contact",
    "ContactArrays",
    "Damage",
    "Disabled",
    "DistanceJoint",
    "Edge",
    "EventSystem",
    "FixedStep",
    "Fluid",
    "ForceField",
    "Gap",
    "GearJoint",
    "GridCell",
    "GridUpdateSystem",
    "Health",
    "Hit",
    "Joint",
    "JointArrays",
    "Level",
    "LevelError",
    "LevelObject",
    "LimitError",
    "MotionSystem",
    "Motor",
    "MotorJoint",
    "Overlap",
    "Physics",
    "Piece",
    "PixelMap",
    "PrismaticJoint",
    "Projectile",
    "PulleyJoint",
    "RayArrays",
    "ResponseSystem",
    "RevoluteJoint",
    "SATSystem",
    "Shape",
    "ShapeArrays",
    "Sides",
    "Snapshot",
    "Spring",
    "Stats",
    "TargetJoint",
    "Tile",
    "TileMap",
    "Transform",
    "Vec2",
    "WeldJoint",
    "WheelJoint",
    "collide",
    "distance",
    "install",
    "load_ldtk",
    "load_tiled",
    "show",
]
