"""What to draw of a world, as arrays of marks. A back end, such as `ecsphys.arcade`, draws them.

Nothing here knows a window or a graphics library, or more of ecsphys than a game does.
"""

from .colors import Tint
from .debug import DebugMarks
from .fills import FillMarks
from .view import View

__all__ = ["DebugMarks", "FillMarks", "Tint", "View"]
