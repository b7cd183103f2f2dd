"""LDtk projects: IntGrid layers and entities."""

from .levels import read_ldtk

__all__ = ["read_ldtk"]
