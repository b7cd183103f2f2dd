"""The colours that all demos share."""

Color = tuple[int, int, int]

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

PANEL = (9, 11, 18, 225)
CLEAR = (0, 0, 0, 0)


def mix(start: Color, end: Color, share: float) -> Color:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(start, end, strict=True))
    return red, green, blue
