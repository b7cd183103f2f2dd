"""The box that a view must hold to show a world."""

import numpy as np

from .. import Physics, PixelMap, Shape, TileMap
from .marks import Points, as_points

SPECK, SURROUNDINGS = 1 / 400, 30
"""If the usual body would be under that share of the box, only so many of its sizes are shown."""

_NOTHING = -100 - 100j, 100 + 100j


def _outline(form: Shape | TileMap | PixelMap) -> tuple[Points, list[float]]:
    if isinstance(form, Shape):
        points = [complex(*point) for each, _ in form.pieces for point in each]
        return np.array(points), [radius for each, radius in form.pieces for _ in each]
    cell = form.tile_size if isinstance(form, TileMap) else form.pixel_size
    return np.array([0, complex(form.columns, form.rows) * cell]), [0.0, 0.0]


def extent_of(physics: Physics) -> tuple[complex, complex]:
    """Its least and greatest corners. The far ends of a floor that goes on and on are left out."""
    shapes, joints = physics.shapes(), physics.joints()
    if len(shapes.entity) == 0:
        return _NOTHING
    boxes, order = np.empty((len(shapes.entity), 2, 2)), np.argsort(shapes.shape)
    users = np.split(order, np.flatnonzero(np.diff(shapes.shape[order])) + 1)
    for form, rows in zip(shapes.palette, users, strict=True):
        points, radii = _outline(form)
        turned = points * np.exp(1j * shapes.angle[rows, None])
        pairs = np.stack([turned.real, turned.imag], axis=1) + shapes.position[rows, :, None]
        boxes[rows, 0], boxes[rows, 1] = (pairs - radii).min(axis=2), (pairs + radii).max(axis=2)
    corners = np.concatenate([boxes.reshape(-1, 2), joints.anchor_a, joints.anchor_b])
    box, bodies = np.array([corners.min(axis=0), corners.max(axis=0)]), boxes[shapes.moves]
    if len(bodies):
        size = np.median(np.ptp(bodies, axis=1).max(axis=1))
        if size < SPECK * np.ptp(box, axis=0).max():
            near = SURROUNDINGS * size
            box = box.clip(bodies[:, 0].min(axis=0) - near, bodies[:, 1].max(axis=0) + near)
    low, high = as_points(box).tolist()
    return low, high
