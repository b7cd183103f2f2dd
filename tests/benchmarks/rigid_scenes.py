"""The scenes of bodies that rotate, as plain data, and each one's error by plain geometry."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

SIZE, GRAVITY, FRICTION = 16.0, 160.0, 0.6
"""Most bodies are SIZE across and weigh 1. For Box2D that is a metre, so gravity is 10."""
SUBSTEPS = 4
"""Box2D's default."""


@dataclass(frozen=True)
class RigidScene:
    position: np.ndarray
    round: np.ndarray  # whether each body is a circle, or else a box
    walls: list  # the centre and size of each box of the one body that they all meet
    error: Callable  # from the scene and the bodies' positions and angles, in pixels
    settle: int
    spin: float = 0.0  # of the walls, about the origin
    hinges: np.ndarray = field(default_factory=lambda: np.empty((0, 2), int))  # -1 is the world
    anchors: np.ndarray = field(default_factory=lambda: np.empty((0, 2)))
    reach: float = math.inf  # a body further from the origin has escaped
    sizes: np.ndarray | None = None  # each box's width and height
    masses: np.ndarray | None = None
    angle: float = 0.0  # of every body at the start
    bend: float | None = None  # how far each hinge may turn either way

    def bodies(self):
        """Each one's position, whether it is round, its size and its mass."""
        count = len(self.position)
        sizes = np.full((count, 2), SIZE) if self.sizes is None else self.sizes
        masses = np.ones(count) if self.masses is None else self.masses
        columns = self.position, self.round, sizes, masses
        return zip(*(column.tolist() for column in columns), strict=True)

    def escaped(self, position):
        return int((~(np.hypot(*position.T) <= self.reach)).sum())


def top_strayed(scene, position, angle):
    return float(np.hypot(*(position[-1] - scene.position[-1])))


def _complex(pairs):
    return pairs[:, 0] + 1j * pairs[:, 1]


def _depths(between, turn_a, turn_b, round_a, round_b):
    """Of pairs of bodies, as complex numbers. If one of a pair is a circle, it is a."""
    half, local = SIZE / 2, between / turn_b
    x, y = np.abs(local.real) - half, np.abs(local.imag) - half
    to_box = np.hypot(np.maximum(x, 0), np.maximum(y, 0)) + np.minimum(np.maximum(x, y), 0)
    relative, own = turn_a / turn_b, between / turn_a
    reach = half * (1 + np.abs(relative.real) + np.abs(relative.imag))
    boxes = reach - np.abs([local.real, local.imag, own.real, own.imag]).max(axis=0)
    return np.where(round_b, SIZE - np.abs(between), np.where(round_a, half - to_box, boxes))


def overlap_per_body(scene, position, angle):
    """All the depths by which bodies overlap, added up and shared among the bodies."""
    place, turn = _complex(position), np.exp(1j * angle)
    a, b = np.nonzero(np.triu(np.abs(place[:, None] - place) < 1.5 * SIZE, 1))
    a, b = np.where(scene.round[a], a, b), np.where(scene.round[a], b, a)
    depths = _depths(place[a] - place[b], turn[a], turn[b], scene.round[a], scene.round[b])
    return float(np.maximum(depths, 0).sum() / len(place))


def mean_gap(scene, position, angle):
    """Between the two ends of each hinge."""
    start, place = (np.append(_complex(each), 0) for each in (scene.position, position))
    turn, anchor = np.exp(1j * np.append(angle - scene.angle, 0)), _complex(scene.anchors)
    a, b = (place[end] + (anchor - start[end]) * turn[end] for end in scene.hinges.T)
    return float(np.abs(a - b).mean())


def pyramid(base=60):
    position = [
        ((place + level / 2 - base / 2) * SIZE, (level + 0.5) * SIZE)
        for level in range(base)
        for place in range(base - level)
    ]
    ground = [((0, -SIZE), (4 * base * SIZE, 2 * SIZE))]
    return RigidScene(np.array(position), np.zeros(len(position), bool), ground, top_strayed, 200)


def stacks(count=10_000, height=5):
    column, level = divmod(np.arange(count), height)
    position = np.column_stack([2 * column, level + 0.5]) * SIZE
    width = 2 * SIZE * (count // height + 1)
    ground = [((width / 2 - SIZE, -SIZE), (width, 2 * SIZE))]
    return RigidScene(position, np.zeros(count, bool), ground, top_strayed, 60)


def drum(count=2000):
    """A square drum that turns once in 20 s, with boxes and circles by turns."""
    across = math.ceil(math.sqrt(count))
    position = (
        (np.column_stack(divmod(np.arange(count), across))[:, ::-1] - across / 2) * 1.1 * SIZE
    )
    position += np.random.default_rng(9).uniform(-0.04, 0.04, (count, 2)) * SIZE
    middle, length = 0.75 * across * SIZE + SIZE, 1.5 * across * SIZE + 4 * SIZE
    walls = [((sign * middle, 0), (2 * SIZE, length)) for sign in (-1, 1)]
    walls += [(centre[::-1], size[::-1]) for centre, size in walls]
    kinds = np.arange(count) % 2 == 1
    return RigidScene(
        position, kinds, walls, overlap_per_body, 400, math.tau / 20, reach=middle * math.sqrt(2)
    )


def net(across=50):
    """Circles hinged to the four beside them. Every fifth of the top row hangs from the world."""
    number = np.arange(across * across).reshape(across, across)
    position = np.column_stack(divmod(number.ravel(), across))[:, ::-1] * (
        1.25 * SIZE,
        -1.25 * SIZE,
    )
    pairs = [(number[:, :-1], number[:, 1:]), (number[:-1], number[1:])]
    hinges = np.concatenate([np.column_stack([a.ravel(), b.ravel()]) for a, b in pairs])
    hung = number[0, 2::5]
    anchors = np.concatenate([position[hinges].mean(axis=1), position[hung]])
    hinges = np.concatenate([hinges, np.column_stack([np.full(len(hung), -1), hung])])
    kinds = np.ones(len(position), bool)
    return RigidScene(position, kinds, [], mean_gap, 300, hinges=hinges, anchors=anchors)


def chain(links=1000, load=1000):
    """It hangs from the world with a ball on its end, and is let go 30° from the vertical."""
    angle = -math.pi / 3
    along = SIZE * np.array([math.cos(angle), math.sin(angle)])
    number = np.arange(links + 1)
    is_ball = number == links
    return RigidScene(
        np.outer(number + 0.5, along),
        is_ball,
        [],
        mean_gap,
        100,
        hinges=np.column_stack([number - 1, number]),
        anchors=np.outer(number, along),
        reach=2 * SIZE * links,
        sizes=np.where(is_ball[:, None], SIZE, (SIZE, SIZE / 4)),
        masses=np.where(is_ball, load, 1.0),
        angle=angle,
    )


def _ragdoll():
    """Each part's centre, size, mass, parent and hinge. The head, the second, is a circle."""
    parts = [((0, 0), (16, 32), 4, -1, (0, 0)), ((0, 23), (12, 12), 1, 0, (0, 16))]
    for side in (-1, 1):
        arm, leg = len(parts), len(parts) + 2
        parts += [
            ((16 * side, 12), (15, 5), 0.6, 0, (8 * side, 12)),
            ((32 * side, 12), (15, 5), 0.5, arm, (24 * side, 12)),
            ((5 * side, -26), (6, 19), 1.2, 0, (5 * side, -16)),
            ((5 * side, -46), (6, 19), 0.8, leg, (5 * side, -36)),
        ]
    return map(np.array, zip(*parts, strict=True))


def ragdolls(count=200, height=4):
    """Ten parts each. They are dropped in a pit, some rows high, and timed as they heap up."""
    centres, sizes, masses, parents, anchors = _ragdoll()
    column, level = divmod(np.arange(count), height)
    homes = np.column_stack([90.0 * column + 45, 95.0 * level + 70])
    homes += np.random.default_rng(3).uniform(-4, 4, (count, 2))
    first = len(centres) * np.arange(count)[:, None]
    ends = (first + parents[1:]).ravel(), (first + np.arange(1, len(centres))).ravel()
    width, tall = 90.0 * math.ceil(count / height), 95.0 * height + 200
    walls = [((width / 2, -SIZE), (width + 4 * SIZE, 2 * SIZE))]
    walls += [((x, tall / 2), (2 * SIZE, tall)) for x in (-SIZE, width + SIZE)]
    return RigidScene(
        (homes[:, None] + centres).reshape(-1, 2),
        np.tile(np.arange(len(centres)) == 1, count),
        walls,
        mean_gap,
        100,
        hinges=np.column_stack(ends),
        anchors=(homes[:, None] + anchors[1:]).reshape(-1, 2),
        reach=math.hypot(width, tall),
        sizes=np.tile(sizes, (count, 1)).astype(float),
        masses=np.tile(masses, count),
        bend=1.2,
    )
