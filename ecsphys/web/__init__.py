"""Draws on an HTML canvas under Pyodide, and writes the site that runs a game there."""

from ..drawing import Tint
from .drawers import Camera, DebugOverlay, ShapeRenderer
from .site import write_site

__all__ = ["Camera", "DebugOverlay", "ShapeRenderer", "Tint", "write_site"]
