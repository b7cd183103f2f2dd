"""Draws marks on a surface."""

import pygame

from ..drawing.marks import Marks, moved
from ..painting import paint_pixels

_RED_FIRST, _BLUE_FIRST = (0xFF, 0xFF00, 0xFF0000), (0xFF0000, 0xFF00, 0xFF)


def paint(surface: pygame.Surface, marks: Marks) -> None:
    """Draw marks that are in the surface's pixels, in order and within its clip area."""
    area, masks = surface.get_clip(), surface.get_masks()
    if len(marks) == 0 or not area:
        return
    marks = moved(marks, -complex(*area.topleft))
    is_direct = surface.get_bytesize() == 4 and masks[:3] in (_RED_FIRST, _BLUE_FIRST)
    target = (
        surface.subsurface(area) if is_direct else pygame.Surface(area.size, pygame.SRCALPHA, 32)
    )
    if target.get_masks()[0] != 0xFF:
        color = marks["color"]
        marks["color"] = color & 0xFF00FF00 | color >> 16 & 0xFF | (color & 0xFF) << 16
    paint_pixels(pygame.surfarray.pixels2d(target).T, marks, target.get_masks()[3] != 0)
    if not is_direct:
        surface.blit(target, area)
