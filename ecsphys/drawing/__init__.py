"""Turns a world into arrays of marks, which a back end such as `ecsphys.arcade` draws.

Nothing here uses a window or a graphics library.
"""

from .colors import Tint
from .debug import DebugMarks
from .fills import FillMarks
from .view import View

__all__ = ["DebugMarks", "FillMarks", "Tint", "View"]
