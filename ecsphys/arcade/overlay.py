"""`DebugOverlay` draws what the collision pipeline sees, with arcade."""

from ..drawing import DebugMarks
from .canvas import Drawer


class DebugOverlay(DebugMarks, Drawer):
    """Draws the grid's cells, outlines, contacts, tile borders and joints of a world.

    The switches `cells`, `shapes`, `contacts`, `borders` and `joints` choose what is drawn. They
    are also attributes, and may be changed at any time.
    """
