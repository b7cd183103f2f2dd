"""`DebugOverlay`."""

from ..drawing import DebugMarks
from .canvas import Drawer


class DebugOverlay(DebugMarks, Drawer):
    """Draws what the collision pipeline sees. Its switches may be changed at any time."""
