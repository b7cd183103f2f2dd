"""What the tests of joints against closed forms build alike."""

import pytest

from ecsphys import Body, RevoluteJoint, Shape
from tests.helpers import join, spawn, step, tumbler

G = 900
DOWN = (0, -G)
any_rate = pytest.mark.parametrize("rate", [30, 60, 240])


def play(seconds, rate=60):
    step(round(seconds * rate), 1 / rate)


def frames(seconds, rate=60):
    """Yields after each step."""
    for number in range(round(seconds * rate)):
        step(1, 1 / rate)
        yield number


def ghost(shape, *sizes):
    """A shape that touches nothing."""
    return shape(*sizes, mask=0)


def weight(x, y, mass=1, vx=0, vy=0, rotates=False):
    return spawn(ghost(Shape.circle, 5), x, y, Body(vx, vy, mass=mass, rotates=rotates))


def chain(count, size=20, mass=1):
    """Links that hang straight down from the origin, and their hinges."""
    shape = ghost(Shape.box, 4, size)
    links = [tumbler(shape, 0, -size * (n + 0.5), mass=mass) for n in range(count)]
    pairs = enumerate(zip([None, *links], links, strict=False))
    return links, [join(RevoluteJoint(a, b, (0, -size * n))) for n, (a, b) in pairs]


def gap(joint):
    first, second = joint.anchors
    return (second - first).length
