"""Tiled maps, tilesets and templates, in XML or JSON."""

from .load import load_tiled

__all__ = ["load_tiled"]
