"""Collision geometry and objects from Tiled maps and LDtk projects."""

from .errors import LevelError
from .ldtk import load_ldtk
from .level import Level, LevelObject
from .tiled import load_tiled

__all__ = ["Level", "LevelError", "LevelObject", "load_ldtk", "load_tiled"]
