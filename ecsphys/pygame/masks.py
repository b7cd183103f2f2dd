"""`shape_from_mask` traces a pygame mask or image to make a `Shape`."""

from collections.abc import Iterator
from typing import Unpack

import numpy as np
import pygame
from numpy.typing import NDArray

from .. import Shape, checks
from ..components.options import ShapeOptions, checked_options
from ..components.orientation import is_y_down
from ..levels.tracing import shape_within

_Corner = tuple[int, int]
_Ring = NDArray[np.int64]


def shape_from_mask(
    pixels: pygame.Mask | pygame.Surface,
    *,
    tolerance: float = 1.0,
    y_down: bool | None = None,
    **options: Unpack[ShapeOptions],
) -> Shape:
    """Return a `Shape` that covers the set pixels of a mask, or the opaque pixels of an image.

    The shape is measured from the image's centre, and keeps its holes and islands. To save corners,
    its outline may stray by up to `tolerance` pixels. It is upright in the current world, unless
    `y_down` says which way y points. `options` are those of `Shape`.
    """
    mask = pygame.mask.from_surface(pixels) if isinstance(pixels, pygame.Surface) else pixels
    if not isinstance(mask, pygame.Mask):
        raise TypeError(
            f"pixels must be a pygame.Mask or a Surface, not {checks.shown(mask)}; "
            "for a sprite, pass sprite.image"
        )
    tolerance = checks.at_least_zero("tolerance", tolerance)
    way = 1 if (is_y_down() if y_down is None else checks.flag("y_down", y_down)) else -1
    checked_options(options)
    width, height = mask.get_size()
    if not mask.count():
        raise ValueError(
            f"the {width} by {height} mask has no pixel set; "
            "lower the threshold of pygame.mask.from_surface, or use a Shape.box"
        )
    solid = pygame.surfarray.array_red(mask.to_surface()) > 0
    first, *others = (_simplified(ring, tolerance).tolist() for ring in _rings(solid))
    # One outline visits every ring, along cuts that cancel since they are walked both ways.
    outline = first + [each for ring in others for each in (first[0], *ring, ring[0])]
    points = [(x - width / 2, way * (y - height / 2)) for x, y in outline]
    try:
        return shape_within(points, options)
    except ValueError as error:
        raise type(error)(
            f"the {width} by {height} mask is no use as a shape with tolerance={tolerance:g} "
            f"({error}); change the tolerance, or clear the mask of specks"
        ) from None


def _rings(solid: NDArray[np.bool_]) -> Iterator[_Ring]:
    """Each border between set and clear pixels, as the corners of pixels along it."""
    padded = np.pad(solid, 1)
    leaving: dict[_Corner, list[_Corner]] = {}
    for beside, (across, down), way in (
        (padded[1:-1, :-2], (0, 0), (1, 0)),
        (padded[2:, 1:-1], (1, 0), (0, 1)),
        (padded[1:-1, 2:], (1, 1), (-1, 0)),
        (padded[:-2, 1:-1], (0, 1), (0, -1)),
    ):
        for x, y in np.argwhere(solid & ~beside).tolist():
            leaving.setdefault((x + across, y + down), []).append(way)
    for start in sorted(leaving):
        while leaving[start]:
            ring, way = [start], (0, 0)
            while len(ring) == 1 or ring[-1] != start:
                x, y = ring[-1]
                # Where two pixels meet at a corner, cross over, so that a thin slant is one ring.
                ways, outwards = leaving[x, y], (way[1], -way[0])
                way = outwards if outwards in ways else ways[0]
                ways.remove(way)
                ring.append((x + way[0], y + way[1]))
            corners = np.array(ring[:-1])
            steps = np.diff(ring, axis=0)
            yield corners[(steps != np.roll(steps, 1, axis=0)).any(axis=1)]


def _simplified(ring: _Ring, tolerance: float) -> _Ring:
    """Drop corners by Douglas and Peucker's method.

    If that loses over a quarter of the area, as for a thin ring, halve the tolerance and retry.
    """
    closed = np.vstack([ring, ring[:1]])
    kept, spans = [0], [(0, len(ring))]
    while spans:
        start, stop = spans.pop()
        if stop - start > 1:
            apart, chord = closed[start + 1 : stop] - closed[start], closed[stop] - closed[start]
            along = np.clip((apart * chord).sum(axis=1) / max((chord * chord).sum(), 1), 0, 1)
            squares = np.square(apart - along[:, None] * chord).sum(axis=1)
            if squares.max() > tolerance * tolerance:
                kept.append(middle := start + 1 + int(squares.argmax()))
                spans += [(start, middle), (middle, stop)]
    simple = ring[sorted(kept)]
    return simple if 4 * _area(simple) >= 3 * _area(ring) else _simplified(ring, tolerance / 2)


def _area(ring: _Ring) -> int:
    """Return twice the area of a ring, which is a whole number."""
    following = np.roll(ring, -1, axis=0)
    return abs(int((ring[:, 0] * following[:, 1] - ring[:, 1] * following[:, 0]).sum()))
