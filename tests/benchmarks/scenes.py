"""The scenes, as plain data that ecsphys and each peer build for themselves."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

DT = 1 / 60
WALL = 50


@dataclass(frozen=True)
class Scene:
    """Bodies in square rooms. A body is a circle, or a regular polygon if `sides` is set."""

    position: np.ndarray
    velocity: np.ndarray
    radius: np.ndarray
    angle: np.ndarray
    rooms: list[tuple[float, float, float]]  # left, bottom, side
    sides: int = 0
    parts: tuple = ()  # if set, each body is these, each a centre and a radius or a box's size
    rotates: bool = False
    by_area: bool = False  # whether a body's mass is its radius squared, and not 1
    bounce: float = 1.0
    gravity: float = 0.0
    idle: np.ndarray = field(default_factory=lambda: np.empty((0, 2)))  # static 8×8 boxes
    churn: int = 0  # deletions, and as many spawns, in each step
    read_positions: bool = False
    settle: int = 30  # steps before the timing starts

    @property
    def speed(self):
        """The root mean square, at the start."""
        return float(np.sqrt((self.velocity**2).sum(axis=1).mean()))

    def mass_of(self, index):
        return float(self.radius[index]) ** 2 if self.by_area else 1.0

    def walls(self):
        """The centre and size of each wall."""
        for left, bottom, side in self.rooms:
            middle, reach = side / 2, (side + WALL) / 2
            for sign in (-1, 1):
                yield (left + middle + sign * reach, bottom + middle), (WALL, side + 2 * WALL)
                yield (left + middle, bottom + middle + sign * reach), (side + 2 * WALL, WALL)

    def outline(self, radius):
        angles = [math.tau * corner / self.sides for corner in range(self.sides)]
        return [(radius * math.cos(angle), radius * math.sin(angle)) for angle in angles]

    def escaped(self, position):
        inside = np.zeros(len(position), bool)
        for left, bottom, side in self.rooms:
            inside |= (
                (position >= (left, bottom)) & (position <= (left + side, bottom + side))
            ).all(axis=1)
        return int((~inside).sum())


def _launch(rng, count, speed=100):
    heading = rng.uniform(0, math.tau, count)
    return speed * np.column_stack([np.cos(heading), np.sin(heading)])


def circles(count=10_000, seed=1, **options):
    """Radius 4, covering 20% of the room, at 100 px/s, apart at first and in shuffled order."""
    rng = np.random.default_rng(seed)
    side, across = math.sqrt(count * math.pi * 16 / 0.2), math.ceil(math.sqrt(count))
    cells = rng.permutation(across * across)[:count]
    pitch = side / across
    position = (np.column_stack(divmod(cells, across)) + 0.5) * pitch
    position += rng.uniform(-1, 1, (count, 2)) * (pitch / 2 - 4.5)
    return Scene(
        position,
        _launch(rng, count),
        np.full(count, 4.0),
        np.zeros(count),
        [(0, 0, side)],
        **options,
    )


def fast_circles(count=10_000):
    """At 600 px/s, so each moves further in a step than it is wide."""
    scene = circles(count)
    return replace(scene, velocity=scene.velocity * 6)


def hexagons(count=10_000):
    angle = np.random.default_rng(2).uniform(0, math.tau, count)
    return replace(circles(count), sides=6, radius=np.full(count, 4.4), angle=angle)


def ships(count=2000, **options):
    """A hull, two wings, a nose and a tail. Their bounding circles cover 20% of the room."""
    scene, angle = circles(count), np.random.default_rng(2).uniform(0, math.tau, count)
    parts = [((0, 0), (16, 8)), ((11, 0), 4), ((-11, 0), 4)]
    parts += [((-2, side * 8), (6, 10)) for side in (-1, 1)]
    return replace(
        scene,
        position=scene.position * 4,
        radius=scene.radius * 2,  # of a part, for pymunk's spatial hash
        rooms=[(0, 0, scene.rooms[0][2] * 4)],
        angle=angle,
        parts=tuple(parts),
        **options,
    )


def still(count=10_000):
    return replace(circles(count), velocity=np.zeros((count, 2)))


def pile(count=10_000):
    return circles(count, bounce=0.0, gravity=500.0, settle=250)


def mixed_pile(count=2000):
    """Radii from 3 to 10, and an even density."""
    rng, number = np.random.default_rng(0), np.arange(count)
    radius = rng.choice([3.0, 4, 5, 7, 10], count, p=[0.4, 0.3, 0.2, 0.08, 0.02])
    position = 15 + 21 * np.column_stack([number % 56 + rng.random(count) / 21, number // 56])
    still = np.zeros((count, 2))
    options = {"bounce": 0.0, "gravity": 900.0, "settle": 140, "by_area": True}
    return Scene(position, still, radius, still[:, 0], [(0, 0, 1200)], **options)


def among_idle_shapes(count=1000, idle=100_000):
    across = math.ceil(math.sqrt(idle))
    return circles(count, idle=np.column_stack(divmod(np.arange(idle), across)) * 20.0 + (2000, 0))


def mixed_sizes(count=10_000):
    """Diameters from 2 to 500, with each doubling of size half as common. They cover 20%."""
    rng = np.random.default_rng(3)
    radius = np.sort(1 / rng.uniform(1 / 250, 1, count))[::-1]
    radius[0], radius[-1] = 250, 1
    side = math.sqrt((math.pi * radius**2).sum() / 0.2)
    position = np.empty((count, 2))
    for index, size in enumerate(radius):
        while True:
            position[index] = rng.uniform(size, side - size, 2)
            if (np.hypot(*(position[:index] - position[index]).T) > radius[:index] + size).all():
                break
    order = rng.permutation(count)
    return Scene(
        position[order], _launch(rng, count), radius[order], np.zeros(count), [(0, 0, side)]
    )


def clusters(count=10_000, rooms=10):
    """Rooms of bouncing circles, a million pixels apart."""
    parts = [circles(count // rooms, seed) for seed in range(rooms)]
    corners = [(1e6 * (number % 4), 1e6 * (number // 4)) for number in range(rooms)]
    order = np.random.default_rng(4).permutation(count)
    position = np.concatenate(
        [part.position + corner for part, corner in zip(parts, corners, strict=True)]
    )
    velocity = np.concatenate([part.velocity for part in parts])
    walled = [(*corner, parts[0].rooms[0][2]) for corner in corners]
    return Scene(position[order], velocity[order], np.full(count, 4.0), np.zeros(count), walled)


def rays(scene, count=2000, length=200):
    """Starts and ends inside a scene's room."""
    rng = np.random.default_rng(5)
    starts = rng.uniform(0, scene.rooms[0][2], (count, 2))
    return starts, starts + _launch(rng, count, length)


def crossings(before, after, radius=4.0):
    """How many pairs went through each other in a step: over half way in, and out the far side."""
    order = np.argsort(before[:, 0])
    start, move, count = before[order], (after - before)[order], 0
    reach = 2 * np.hypot(*move.T).max()
    for lag in range(1, len(start)):
        between, closing = start[lag:] - start[:-lag], move[lag:] - move[:-lag]
        if between[:, 0].min() >= reach:
            break
        share = -(between * closing).sum(axis=1) / np.maximum((closing**2).sum(axis=1), 1e-30)
        nearest = np.hypot(*(between + closing * share[:, None]).T)
        count += int(((share > 0) & (share < 1) & (nearest < radius)).sum())
    return count


def mean_overlap(position, radius=4.0):
    """Over the pairs that overlap, which a sweep along x finds without either engine."""
    order, depths = np.argsort(position[:, 0]), []
    ordered, radii = position[order], np.broadcast_to(radius, len(order))[order]
    for lag in range(1, len(ordered)):
        between = ordered[lag:] - ordered[:-lag]
        if between[:, 0].min() >= 2 * radii.max():
            break
        depth = radii[lag:] + radii[:-lag] - np.hypot(*between.T)
        depths.append(depth[depth > 1e-6])
    found = np.concatenate(depths)
    return float(found.mean()) if len(found) else 0.0
