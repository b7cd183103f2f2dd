"""What is worked out four at a time has the bits that one at a time gives."""

import math
import random

import esper
import numpy as np
import pytest

from ecsphys import Body, RevoluteJoint, Shape, TargetJoint, Transform, collide, native
from tests.helpers import (
    GRAVITY,
    floor,
    get,
    hits,
    join,
    regular_polygon,
    spawn,
    start,
    step,
    tumbler,
)
from tests.reference import CONVEX_KINDS, random_shape


@pytest.fixture(autouse=True, params=[True, False], ids=["wide", "narrow"])
def width(request):
    native.allow_wide(request.param)
    yield
    native.allow_wide(True)


@pytest.mark.parametrize("reach", [1e-200, 0.78, 0.8, 7, 1e5, 3e6])
def test_the_turns_of_spinning_bodies_are_those_of_their_angles(reach):
    physics, rng = start(), random.Random(reach)
    angles = [rng.uniform(-reach, reach) for _ in range(201)]
    angles += [quarter * math.pi / 4 for quarter in range(-9, 9)]
    for number, angle in enumerate(angles):
        spawn(Shape.box(2, 1), 9 * number, 0, Body(spin=1e-300), angle=angle)
    step()
    details = physics._store.tables.details
    details = details[details["has_body"]]
    expected = np.array([native.cos_sin(angle) for angle in details["angle"].tolist()])
    assert len(expected) == len(angles)
    assert details["turn"].tobytes() == expected.tobytes()


def scatter_pairs(rng, count):
    """Pairs of unlike convex shapes, far from each other, of which about half overlap."""
    pairs = []
    for number in range(count):
        x, y = 200 * (number % 20), 200 * (number // 20)
        places = (x, y), (x + rng.uniform(-12, 12), y + rng.uniform(-12, 12))
        shapes = [random_shape(rng, 10, CONVEX_KINDS) for _ in places]
        if number % 7 == 0:
            shapes[0] = Shape.polygon(regular_polygon(rng.randint(7, 10), 9))
        pairs.append(
            [(shape, (*at, rng.uniform(0, 7))) for shape, at in zip(shapes, places, strict=True)]
        )
    return pairs


def test_convex_pairs_get_the_contacts_that_collide_gives(grid):
    start(grid)
    pairs = scatter_pairs(random.Random(3), 301)
    firsts = [
        min(esper.create_entity(shape, Transform(*pose), Body()) for shape, pose in pair)
        for pair in pairs
    ]
    step(dt=0)
    found = 0
    for entity, ((a, at), (b, other_at)) in zip(firsts, pairs, strict=True):
        expected = collide(a, Transform(*at), b, Transform(*other_at))
        assert len(hits(entity)) == (expected is not None)
        if expected is not None:
            (hit,), found = hits(entity), found + 1
            assert hit.depth == pytest.approx(expected.depth, abs=1e-9)
            assert hit.normal == pytest.approx(expected.normal, abs=1e-9)
    assert 100 < found < 250


def build_machine(x, seed):
    """A leaning stack and a dragged chain, which have manifolds and points of every kind."""
    rng = random.Random(seed)
    bodies = [
        tumbler(
            random_shape(
                rng, 9, CONVEX_KINDS, rolling_friction=0.1 * (level % 2), bounce=0.5 * (level == 3)
            ),
            x + rng.uniform(-3, 3),
            10 + 17 * level,
        )
        for level in range(6)
    ]
    links = [tumbler(Shape.box(18, 4), x + 70 + 20 * number, 60) for number in range(3)]
    for number, (a, b) in enumerate(zip([None, *links], links, strict=False)):
        join(RevoluteJoint(a, b, (x + 60 + 20 * number, 60)))
    join(TargetJoint(links[-1], (x + 115, 60), max_force=300))
    return bodies + links


@pytest.mark.parametrize("neighbours", [1, 2, 6])
def test_an_island_moves_the_same_whatever_shares_its_batches(grid, neighbours):
    def play(others):
        esper.clear_database()
        start(grid, gravity=GRAVITY)
        floor(friction=0.6)
        for number in range(others):
            build_machine(-700 * (number + 1), number)
        watched = build_machine(0, 99)
        step(90)
        return [(*get(each, Transform).position, get(each, Transform).angle) for each in watched]

    assert play(neighbours) == play(0)


@pytest.mark.parametrize("tip", [0.05, 0.3, 1.0])
def test_sharp_tips_that_are_nearly_touching_are_not_ruled_out(grid, tip):
    """No face parts them by the margin, so the solver must hear of them."""
    physics = start(grid)
    spike = Shape.polygon([(10, 0), (0, 10 * math.tan(tip / 2)), (0, -10 * math.tan(tip / 2))])
    margin = spike._record.margin
    gap = 0.8 * margin / math.sin(tip / 2)
    spawn(spike, 0, 0, Body())
    spawn(spike, 20 + min(gap, 0.96 * margin), 0, Body(), angle=math.pi)
    step(dt=0)
    assert physics._pipeline.world.contacts.current.count == 1
    assert 2 * spike._record.reach > 20 + gap


@pytest.mark.parametrize("speed", [0, 50, 300, 2000])
def test_circles_fitted_in_lanes_move_as_those_fitted_one_by_one(grid, speed):
    """A lone box after each circle keeps any four circles from sharing lanes."""

    def play(interleaved):
        esper.clear_database()
        physics, rng, balls = start(grid), random.Random(speed), []
        for x, y, size in [(-1, 75, (2, 160)), (151, 75, (2, 160))]:
            spawn(Shape.box(*size), x, y)
            spawn(Shape.box(*size[::-1]), y, x)
        for number in range(203):
            shape = Shape.circle(rng.choice([1, 2, 3]), bounce=1)
            body = Body(rng.uniform(-speed, speed), rng.uniform(-speed, speed))
            balls.append(spawn(shape, rng.uniform(4, 146), rng.uniform(4, 146), body))
            if interleaved:
                spawn(Shape.box(2, 2), 9 * number, 900, Body(0, 1))
        touches = 0
        for _ in range(30):
            step()
            touches += len(physics.contacts().entity)
        return touches, [get(each, Transform).position for each in balls]

    touches, places = play(False)
    assert touches > 0
    assert (touches, places) == play(True)
