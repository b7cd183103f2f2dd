"""A slow, obvious check that no solid has passed through another. It knows only poses."""

import numpy as np

from ecsphys import Transform, Vec2, collide
from tests.laws.scenes import distances, playing, radius_of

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


def _reach_of(shape, body):
    """From the point that a body turns about."""
    pivot = shape.centroid if body.rotates else Vec2(0, 0)
    return max(
        (point - pivot).length + radius for points, radius in shape.pieces for point in points
    )


class Watcher:
    """Follows each pair of a game's bodies straight from one step's poses to the next's.

    A pair has crossed if it went deep on the way, and came out on the other side: the way apart at
    the end is against the way apart at the start.
    """

    def __init__(self, game):
        self.game, self.poses = game, game.poses()
        self.radii = np.array([2 * radius_of(thing.form) for thing in game.things])
        self.reaches = np.array(list(map(_reach_of, game.shapes, game.bodies)))
        self.thicknesses = np.array([thickness_of(shape) for shape in game.shapes])

    def _transform(self, number, pose):
        arm = self.game.shapes[number].centroid.rotated(pose[2])
        at = Vec2(*pose[:2]) - arm if self.game.bodies[number].rotates else pose[:2]
        return Transform(*at, pose[2])

    def _has_crossed(self, a, b, before, after):
        def overlaps(shares):
            for share in shares:
                first, second = (before[n] + (after[n] - before[n]) * share for n in (a, b))
                placed = shapes[a], self._transform(a, first), shapes[b], self._transform(b, second)
                if overlap := collide(*placed):
                    yield overlap

        shapes, shares = self.game.shapes, np.linspace(0, 1, SAMPLES + 1)
        graze = 0.5 * min(self.thicknesses[a], self.thicknesses[b])
        first = next(overlaps(shares), None)
        if first is None or first.normal.dot(next(overlaps(shares[::-1])).normal) >= -0.5:
            return False
        return any(each.depth > graze for each in overlaps(shares))

    def crossed_pair(self):
        """Call it after each step. It gives the numbers of two bodies, or None."""
        before, after = self.poses, self.game.poses()
        self.poses, moves = after, after - before
        swings = abs(moves[:, 2]) * self.radii
        a, b = np.triu_indices(len(after), 1)
        travel = np.hypot(*(moves[a] - moves[b]).T[:2])
        apart = sum(np.hypot(*(poses[a] - poses[b]).T[:2]) for poses in (before, after))
        thinner = np.minimum(self.thicknesses[a], self.thicknesses[b])
        near = (apart - travel) / 2 < self.reaches[a] + self.reaches[b] - 0.5 * thinner
        tried = near & (travel + swings[a] + swings[b] > 0.2 * thinner)
        pairs = zip(a[tried].tolist(), b[tried].tolist(), strict=True)
        return next((pair for pair in pairs if self._has_crossed(*pair, before, after)), None)


def goes_round(scene, step, poses):
    """Whether a step gets to within a pixel of these poses in eight parts, with no crossing.

    A body that whirls on a joint may go round another that its straight line goes through.
    """
    with playing(scene) as game:
        for _ in range(step):
            game.step()
        watcher = Watcher(game)
        for _ in range(8):
            game.step(1 / 480)
            if watcher.crossed_pair():
                return False
        return distances(scene, poses, watcher.poses).max() < 1
