"""The colours, type and key help that all demos share, whichever library draws them."""

Color = tuple[int, int, int]
Keys = tuple[tuple[str, str], ...]

NIGHT: Color = (17, 20, 31)
STONE: Color = (71, 82, 110)
GREY: Color = (140, 151, 176)
WHITE: Color = (232, 236, 245)
BLUE: Color = (86, 170, 255)
TEAL: Color = (72, 214, 190)
GREEN: Color = (140, 222, 110)
YELLOW: Color = (255, 210, 90)
ORANGE: Color = (255, 148, 77)
RED: Color = (255, 92, 110)
VIOLET: Color = (178, 132, 255)

FONT = ("DejaVu Sans", "Segoe UI", "Helvetica Neue", "Arial")
PANEL = (9, 11, 18, 225)

SHARED_KEYS: Keys = (
    ("P", "pause"),
    ("N", "one step"),
    ("R", "reset"),
    ("G", "swap grid"),
    ("O", "overlay"),
    ("H", "hide help"),
    ("Esc", "quit"),
)
