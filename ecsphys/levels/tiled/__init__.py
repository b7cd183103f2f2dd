"""Tiled maps, tilesets and templates, in XML or JSON."""

from .maps import read_tiled

__all__ = ["read_tiled"]
