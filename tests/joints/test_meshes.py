"""Nets and trusses stay calm at any size, on both sides of what is solved exactly."""

import numpy as np
import pytest
from pytest import approx

from ecsphys import Body, DistanceJoint, RevoluteJoint, Shape, WeldJoint
from tests.helpers import get, join, place, start, tumbler
from tests.joints.rigs import DOWN, G, chain, frames, ghost, play, weight


def net(size, rope):
    """Knots 10 apart, whose top row hangs from the world. Returns them and that row's joints."""
    knots = {(x, y): weight(10 * x, -10 * y) for x in range(size) for y in range(1, size + 1)}
    top = []
    for (x, y), knot in knots.items():
        for other in [(x, y - 1)] + [(x - 1, y)] * (x > 0):
            ends = (10 * other[0], -10 * other[1]), (10 * x, -10 * y)
            limits = (0, 10) if rope else None
            joint = join(DistanceJoint(knots.get(other), knot, *ends, limits=limits))
            top += [joint] * (other[1] == 0)
    return knots, top


def total_energy(physics):
    """Of bodies of mass 1, without their spin."""
    bodies = physics.bodies()
    return (bodies.velocity**2).sum() / 2 + G * bodies.position[:, 1].sum()


@pytest.mark.parametrize(("size", "rope"), [(6, False), (6, True), (12, True), (50, False)])
def test_a_net_that_is_shaken_holds_and_gains_no_energy(size, rope):
    physics = start(gravity=DOWN)
    knots, _ = net(size, rope)
    for (x, y), knot in knots.items():
        get(knot, Body).vx = 100 * y / size + 5 * (x % 3)
    before, moving = total_energy(physics), (physics.bodies().velocity ** 2).sum() / 2
    for _ in frames(0.4 if size == 50 else 1):
        assert total_energy(physics) < before + 0.01 * moving
        assert physics.bodies().position[:, 1].min() > -10 * size * 1.05


@pytest.mark.parametrize("size", [6, 24])
def test_a_net_at_rest_hangs_its_weight_on_its_top_row(size):
    physics = start(gravity=DOWN)
    _, top = net(size, False)
    play(2)
    assert [joint.force for joint in top] == approx([size * G] * size, rel=0.02)
    assert np.abs(physics.bodies().velocity).max() < 1


@pytest.mark.parametrize(("size", "droop"), [(4, 0.01), (24, 24)], ids=["exact", "iterated"])
@pytest.mark.parametrize("kind", [WeldJoint, RevoluteJoint])
def test_a_wall_of_joined_bricks_stands_out_from_the_world(kind, size, droop):
    physics, brick = start(gravity=DOWN), ghost(Shape.box, 10, 10)
    bricks = {(x, y): tumbler(brick, 10 * x, 10 * y) for x in range(size) for y in range(size)}
    for (x, y), each in bricks.items():
        join(kind(bricks.get((x - 1, y)), each, (10 * x - 5, 10 * y)))
        if y:
            join(kind(bricks[x, y - 1], each, (10 * x, 10 * y - 5)))
    before = total_energy(physics)
    for _ in frames(0.75):
        assert total_energy(physics) < before + size**2
    assert place(bricks[size - 1, 0]).y > -droop


def test_a_very_long_chain_holds_its_length():
    start(gravity=DOWN)
    links, hinges = chain(500, size=5)
    play(0.5)
    assert place(links[-1]).y == approx(-2497.5, abs=0.5)
    assert hinges[0].force == approx(500 * G, rel=1e-3)
