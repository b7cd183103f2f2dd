"""A slow, obvious check that no solid has passed through another. It knows only poses."""

import numpy as np

from ecsphys import Transform, Vec2, collide
from tests.laws.scenes import radius_of

SAMPLES = 24


def thickness_of(shape):
    """The least width of any of a shape's pieces."""
    widths = []
    for points, radius in shape.pieces:
        edges = zip(points, (*points[1:], points[0]), strict=True)
        normals = [(b - a).perpendicular().normalized() for a, b in edges if a != b]
        spans = [np.ptp([normal.dot(point) for point in points]) for normal in normals]
        widths.append(min(spans, default=0) + 2 * radius)
    return min(widths)


class Watcher:
    """Follows each pair of a game's bodies straight from one step's poses to the next's.

    A pair has crossed if it went deep on the way, and came out on the other side: the way apart at
    the end is against the way apart at the start.
    """

    def __init__(self, game):
        self.game, self.poses = game, game.poses()
        self.radii = np.array([2 * radius_of(thing.form) for thing in game.things])
        self.thicknesses = [thickness_of(shape) for shape in game.shapes]

    def _transform(self, number, pose):
        arm = self.game.shapes[number].centroid.rotated(pose[2])
        at = Vec2(*pose[:2]) - arm if self.game.bodies[number].rotates else pose[:2]
        return Transform(*at, pose[2])

    def _has_crossed(self, a, b, before, after):
        shapes, overlaps = self.game.shapes, []
        for share in np.linspace(0, 1, SAMPLES + 1):
            poses = before + (after - before) * share
            places = self._transform(a, poses[a]), self._transform(b, poses[b])
            if overlap := collide(shapes[a], places[0], shapes[b], places[1]):
                overlaps.append(overlap)
        graze = 0.5 * min(self.thicknesses[a], self.thicknesses[b])
        deep = any(each.depth > graze for each in overlaps)
        return deep and overlaps[0].normal.dot(overlaps[-1].normal) < -0.5

    def crossed_pair(self):
        """Call it after each step. It gives the numbers of two bodies, or None."""
        before, after = self.poses, self.game.poses()
        self.poses, moves = after, after - before
        swings = abs(moves[:, 2]) * self.radii
        for a, b in zip(*np.triu_indices(len(after), 1), strict=True):
            travel = np.hypot(*(moves[a] - moves[b])[:2])
            near = np.hypot(*(after[a] - after[b])[:2]) < travel + self.radii[a] + self.radii[b]
            far = travel + swings[a] + swings[b] > 0.2 * min(
                self.thicknesses[a], self.thicknesses[b]
            )
            if near and far and self._has_crossed(a, b, before, after):
                return int(a), int(b)
        return None
