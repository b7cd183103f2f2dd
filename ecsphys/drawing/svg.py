"""Draws a world as an SVG picture. It holds only numbers, and none of a game's text."""

import itertools
from collections.abc import Iterator
from typing import Any

from .. import Physics, Vec2, checks
from .camera import AreaCamera
from .colors import BACKGROUND
from .debug import DebugMarks
from .extent import extent_of
from .marks import Marks, joined, within, wound_alike
from .portrait import Portrait

LONGEST_SIDE, SHORTEST_SIDE, ROOM = 640, 160, 16


def _camera(physics: Physics, view: Any) -> AreaCamera:
    if view is None:
        (low, high), room, least = extent_of(physics), 2 * ROOM, SHORTEST_SIDE
    else:
        try:
            x0, y0, x1, y1 = view
        except (TypeError, ValueError):
            shown = checks.shown(view)
            raise TypeError(f"view must be (x0, y0, x1, y1) or None, not {shown}") from None
        low, high = (complex(*checks.pair("a corner of view", p)) for p in ((x0, y0), (x1, y1)))
        if not (low.real < high.real and low.imag < high.imag):
            raise ValueError(
                f"view is {tuple(view)}; give the least x and y, and then the greatest"
            )
        room, least = 0, 1
    sides = (high - low).real, (high - low).imag
    scale = (LONGEST_SIDE - room) / (max(sides) or 1)
    size = Vec2(*(max(round(side * scale) + room, least) for side in sides))
    camera = AreaCamera(physics, size)
    camera.fit_box(low, high, size - (room, room))
    return camera


def _at(point: complex) -> str:
    return f"{round(point.real, 2) + 0:.10g} {round(point.imag, 2) + 0:.10g}"


def _outline(corners: list[complex], radius: float) -> str:
    a, b = corners[:2]
    if radius <= 0:
        return f"M{'L'.join(map(_at, corners if radius else (a, b)))}{'Z' * (radius < 0)}"
    side, arc = (
        1j * radius * ((b - a) / abs(b - a) if a != b else 1),
        f"A{_at(radius * (1 + 1j))} 0 0 1 ",
    )
    return (
        f"M{_at(a - side)}L{_at(b - side)}{arc}{_at(b + side)}L{_at(a + side)}{arc}{_at(a - side)}Z"
    )


def _paths(marks: Marks) -> Iterator[str]:
    """Marks of one look share a path, so that no seams show between the pieces of a shape."""
    looks = zip(marks["color"].tolist(), marks["stroke"].tolist(), strict=True)
    outlines = map(_outline, wound_alike(marks).tolist(), marks["radius"].tolist())
    for (color, stroke), run in itertools.groupby(
        zip(looks, outlines, strict=True), lambda p: p[0]
    ):
        paint = "#" + color.to_bytes(4, "little")[:3].hex()
        style = (
            f'fill="none" stroke="{paint}" stroke-width="{stroke:g}"'
            if stroke
            else f'fill="{paint}"'
        )
        style += f' opacity="{(color >> 24) / 255:.2f}"' * (color >> 24 < 255)
        yield f'<path {style} d="{"".join(outline for _, outline in run)}"/>'


def to_svg(physics: Physics, view: Any, overlay: bool) -> str:
    camera = _camera(physics, view)
    drawers: list[Portrait | DebugMarks] = [Portrait(physics)]
    if checks.flag("overlay", overlay):
        drawers.append(DebugMarks(physics, joints=False))
    width, height = camera.size
    marks = camera.project(joined(each.marks(camera.view()) for each in drawers))
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}" height="{height:g}" '
            f'viewBox="0 0 {width:g} {height:g}" stroke-linecap="round">',
            f'<rect width="100%" height="100%" fill="#{bytes(BACKGROUND).hex()}"/>',
            *_paths(within(marks, 0j, complex(width, height))),
            "</svg>\n",
        ]
    )
