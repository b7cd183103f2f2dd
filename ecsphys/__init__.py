"""Fast 2D collision and physics for games built on the esper ECS.

Pixels, seconds, y up, and angles in radians counter-clockwise. Start with `install`.
"""

from typing import TYPE_CHECKING

from .checks import ALL
from .components import (
    Body,
    Character,
    Contact,
    Damage,
    DistanceJoint,
    Edge,
    GearJoint,
    GridCell,
    Health,
    Joint,
    Motor,
    Piece,
    PrismaticJoint,
    Projectile,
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
from .physics import Physics
from .results import BodyArrays, CastHit, ContactArrays, Hit, JointArrays, Overlap, RayArrays, Stats
from .store.queries import collide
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

if TYPE_CHECKING:
    from .fixed_step import FixedStep
    from .levels import Level, LevelError, LevelObject, load_ldtk, load_tiled
    from .store.bulk import ShapeArrays
    from .store.snapshot import Snapshot
else:

    def __getattr__(name):
        """These are imported on first use, so that a game without them starts sooner.

        They are plain imports, which PyInstaller and its kind can follow.
        """
        if name == "FixedStep":
            import ecsphys.fixed_step as home
        elif name == "ShapeArrays":
            import ecsphys.store.bulk as home
        elif name == "Snapshot":
            import ecsphys.store.snapshot as home
        elif name == "levels" or name in __all__:
            import ecsphys.levels as home
        else:
            raise AttributeError(f"module 'ecsphys' has no attribute {name!r}")
        return home if name == "levels" else getattr(home, name)

    def __dir__():
        return sorted({*globals(), *__all__})


__version__ = "0.1.0"

__all__ = [
    "ALL",
    "Body",
    "BodyArrays",
    "BroadPhaseSystem",
    "CastHit",
    "Character",
    "Config",
    "Contact",
    "ContactArrays",
    "Damage",
    "DistanceJoint",
    "Edge",
    "EventSystem",
    "FixedStep",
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
    "Overlap",
    "Physics",
    "Piece",
    "PrismaticJoint",
    "Projectile",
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
    "install",
    "load_ldtk",
    "load_tiled",
]
