"""Keeps `ecsphys.arcade.colors.Tint` importable, as pickles from ecsphys 0.1.0 name it."""

from ..drawing import Tint

__all__ = ["Tint"]
