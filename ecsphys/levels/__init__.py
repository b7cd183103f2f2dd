"""Loads collision geometry and objects from Tiled maps and LDtk projects."""

from .errors import LevelError
from .level import Level
from .level_object import LevelObject
from .load import load_ldtk, load_tiled

__all__ = ["Level", "LevelError", "LevelObject", "load_ldtk", "load_tiled"]
