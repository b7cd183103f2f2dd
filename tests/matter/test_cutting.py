"""Splitting shapes and entities, and making shapes from pixels."""

import dataclasses
import math
import random

import esper
import numpy as np
import pytest
import shapely
from pytest import approx

from ecsphys import Body, ChildOf, Health, Shape, Transform, Vec2
from tests import reference
from tests.helpers import get, place, regular_polygon, spawn, start, step, tumbler
from tests.matter.helpers import flat, ground

COMB = [
    (0, 0),
    (50, 0),
    (50, 30),
    (40, 30),
    (40, 10),
    (30, 10),
    (30, 30),
    (20, 30),
    (20, 10),
    (10, 10),
    (10, 30),
    (0, 30),
]
FRAME = [
    (0, 0),
    (30, 0),
    (30, 30),
    (0, 30),
    (0, 0),
    (10, 10),
    (10, 20),
    (20, 20),
    (20, 10),
    (10, 10),
]
MORE = [
    Shape.box(40, 20, 5, angle=0.4),
    Shape.polygon(COMB, 2, offset=(-25, -15)),
    Shape.polygon(FRAME, offset=(-15, -15)),
    Shape.chain([(-20, -9), (-5, 12), (5, -12), (20, 9)], radius=2),
    Shape.chain(regular_polygon(7, 20), closed=True),
]


def _any_cut(seed):
    rng = random.Random(seed)
    shape = MORE[seed // 3 % len(MORE)] if seed % 3 == 0 else reference.random_shape(rng, 25)
    a = shape.centroid + Vec2(rng.uniform(-3, 3), rng.uniform(-3, 3))
    return rng, shape, a, a + Vec2(1, 0).rotated(rng.uniform(0, 7))


@pytest.mark.parametrize("first", range(0, 240, 40))
def test_the_pieces_of_any_shape_have_its_area_and_lie_on_one_side(first):
    cuts = 0
    for seed in range(first, first + 40):
        _, shape, a, b = _any_cut(seed)
        if pieces := shape.split(a, b):
            cuts += 1
            assert sum(piece.area for piece in pieces) == approx(shape.area, rel=1e-7)
            whole = shapely.union_all([reference.solid(each, Transform()) for each in pieces])
            exact = reference.solid(shape, Transform())
            assert exact.buffer(0.3).covers(whole) and whole.buffer(0.3).covers(exact)
            for piece in pieces:
                points = [point for each in piece.pieces for point in each.points]
                heights = [(b - a).perpendicular().dot(point - a) for point in points]
                assert min(heights) > -1e-5 or max(heights) < 1e-5
    assert cuts > 25


@pytest.mark.parametrize(
    ("outline", "a", "b", "areas"),
    [
        (COMB, (0, 20), (1, 20), [100, 100, 100, 800]),
        (COMB, (0, 10), (1, 10), [200, 200, 200, 500]),
        (COMB, (10, 0), (10, 1), [300, 800]),
        (FRAME, (0, 0), (1, 1), [400, 400]),
        (FRAME, (0, 15), (1, 15), [400, 400]),
        (FRAME, (0, 25), (1, 25), [150, 650]),
        ([(0, 0), (20, 0), (20, 20), (10, 10), (0, 20)], (0, 10), (1, 10), [50, 50, 200]),
    ],
)
def test_a_concave_shape_falls_into_the_parts_that_hold_together(outline, a, b, areas):
    pieces = Shape.polygon(outline, bounce=0.3, layer=4).split(a, b)
    assert [piece.area for piece in pieces] == approx(areas)
    assert {(piece.kind, piece.bounce, piece.layer) for piece in pieces} == {("polygon", 0.3, 4)}


def test_a_part_that_the_cut_misses_stays_round_and_stays_on():
    ends = [Shape.circle(8, offset=(x, 0)) for x in (-30, 30)]
    left, right = Shape.compound(Shape.box(60, 4), *ends).split((0, 0), (0, 1))
    assert ends[0].pieces[0] in left.pieces and ends[1].pieces[0] in right.pieces
    assert [len(each.pieces) for each in Shape.compound(*ends).split((0, 0), (0, 1))] == [1, 1]


@pytest.mark.parametrize(
    "shape", [Shape.box(20, 20), Shape.circle(10), Shape.segment((0, 10), (9, 10))], ids=repr
)
@pytest.mark.parametrize("height", [30, 10, 9.9999])
def test_a_cut_that_misses_or_grazes_changes_nothing(shape, height):
    physics = start()
    entity, before = tumbler(shape, 0, 0), physics.checksum()
    assert physics.split(entity, (0, height), (1, height)) == [] and physics.checksum() == before


def _totals(entities):
    mass, momentum, angular = 0, Vec2(0, 0), 0
    for entity in entities:
        body, shape = get(entity, Body), get(entity, Shape)
        at = get(entity, Transform).to_world(shape.centroid)
        mass, momentum = mass + body.mass, momentum + body.velocity * body.mass
        angular += body.mass * (at.perpendicular().dot(body.velocity) + shape.moment * body.spin)
    return mass, *momentum, angular


@pytest.mark.parametrize("seed", range(45))
def test_an_entitys_pieces_have_its_mass_and_momentum(seed):
    physics, (rng, shape, a, b) = start(), _any_cut(seed)
    entity = tumbler(shape, 5, -3, 40, 70, rng.uniform(0, 6), mass=7, spin=9)
    before, at = _totals([entity]), get(entity, Transform)
    pieces = physics.split(entity, at.to_world(a), at.to_world(b))
    assert esper.entity_exists(entity) == (pieces == [])
    after = _totals(pieces or [entity])
    assert after[:3] == approx(before[:3], rel=1e-9) and after[3] == approx(before[3], rel=5e-3)


@dataclasses.dataclass
class Ore:
    grade: int


def test_pieces_have_its_other_components_and_its_children():
    physics, sprite = start(), object()
    rock = spawn(
        Shape.box(40, 20), 100, 0, Body(density=2, spin=1, rotates=True), Health(9), Ore(3), sprite
    )
    gem = esper.create_entity(ChildOf(rock, (15, 10), mass=50), Shape.circle(3))
    left, right = physics.split(rock, (90, 0), (90, 1))
    assert physics.root(gem) == right and place(gem) == (115, 10)
    assert [get(each, Body).total_mass for each in (left, right)] == approx([400, 1250])
    momentum = sum(
        (get(e, Body).velocity * get(e, Body).total_mass for e in (left, right)), Vec2(0, 0)
    )
    assert momentum == approx((0, 0), abs=1e-9)
    assert (place(left), place(right)) == ((85, 0), (105, 0))
    for kind in (Health, Ore):
        assert get(left, kind) == get(right, kind) and get(left, kind) is not get(right, kind)
    assert get(left, object) is sprite


def test_a_part_is_cut_into_parts():
    physics = start()
    ship = tumbler(Shape.circle(5), 0, 0, angle=math.pi / 2)
    wing = esper.create_entity(ChildOf(ship, (30, 0), mass=4), Shape.box(40, 4))
    pieces = physics.split(wing, (0, 40), (1, 40))
    assert [(*place(each), get(each, ChildOf).mass) for each in pieces] == [
        approx((0, 45, 1)),
        approx((0, 25, 3)),
    ]
    assert {physics.root(each) for each in pieces} == {ship}


def test_a_cut_rock_lies_still_where_it_was():
    physics = start(gravity=(0, -900))
    ground(flat())
    rock = tumbler(Shape.box(60, 30), 100, 115)
    step(20)
    pieces = physics.split(rock, (100, 0), (102, 200))
    before = [place(each) for each in pieces]
    step(60)
    assert [place(each) for each in pieces] == [approx(each, abs=0.1) for each in before]


def test_what_cant_be_cut_is_refused():
    physics = start()
    (hill, _), rock = ground(flat()), tumbler(Shape.circle(9), 0, 0)
    for entity, end, words in (
        (hill, (1, 1), "carve"),
        (99, (1, 1), "99"),
        (rock, (0, 0), "no line"),
    ):
        with pytest.raises(ValueError, match=words):
            physics.split(entity, (0, 0), end)
    assert len(list(esper.get_entities())) == 2


@pytest.mark.parametrize("y_down", [False, True])
def test_a_shape_from_pixels_is_upright_and_keeps_the_images_border(y_down):
    physics, (rows, columns) = start(y_down=y_down), np.mgrid[:128, :128]
    pixels = np.hypot(columns - 133, rows + 15) > 45
    entity = spawn(Shape.from_pixels(pixels), 64, 64)
    for k in range(128):
        for x, y in ((k + 0.5, 0.2), (k + 0.5, 127.8), (0.2, k + 0.5), (127.8, k + 0.5)):
            if pixels[int(y), int(x)]:
                assert physics.at_point((x, y if y_down else 128 - y)) == [entity]
    assert get(entity, Shape).area == approx(pixels.sum(), rel=0.005)
