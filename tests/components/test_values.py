"""Components check their values, and print, compare, copy and pickle by value."""

import copy
import math
import pickle
from pathlib import Path

import esper
import numpy as np
import pytest

from ecsphys import (
    Body,
    Character,
    Config,
    Contact,
    Damage,
    GridCell,
    Health,
    LimitError,
    Projectile,
    Shape,
    Tile,
    TileMap,
    Transform,
    Vec2,
)
from tests.helpers import (
    GRAVITY,
    circle,
    get,
    regular_polygon,
    spawn,
    start,
    step,
)

STORED = Path(__file__).with_name("format_1.pickle")


def samples():
    """One of each component, taken from a world in play. `format_1.pickle` holds these."""
    start("loose", gravity=GRAVITY, cell_size=64)
    tiles = TileMap([[1, 1, 7], [0, 33, 0]], 16, outside="wrap", layer=4, friction=0.25)
    spawn(TileMap([[1, 1]], 32), 0, 0)
    hero = spawn(Shape.box(16, 16), 16, 40, Body(mass=2), Character(step_height=3), Health(7))
    step(2, 1 / 64)
    notched = Shape.polygon([(0, 0), (9, 0), (4, 3), (0, 9)], offset=(1, 2))
    return [
        *(get(hero, kind) for kind in (Transform, Body, Character, Health, Contact, GridCell)),
        Transform(1, 2, 3),
        Body(1, 2, mass=3, spin=4, gravity_scale=5, drag=6, kinematic=True, align=True),
        Damage(
            base=1, per_depth=2, per_speed=3, min_depth=4, min_speed=5, repeat=True, mask=1 << 63
        ),
        Projectile(9, delete_on_hit=False),
        tiles,
        Shape.circle(2, layer=2, mask=6, sensor=True, one_way=True, friction=0.125, bounce=0.75),
        Shape.compound(
            notched, Shape.capsule(1, 5), Shape.segment((0, 0), (1, 1), 2), Shape.box(1, 2)
        ),
        Config("loose", 8, (1, 2), 0.5, 2, 3, 4),
    ]


@pytest.mark.parametrize(
    "duplicate",
    [
        copy.copy,
        copy.deepcopy,
        *(lambda c, p=p: pickle.loads(pickle.dumps(c, p)) for p in (0, 2, 5)),
    ],
)
def test_copies_are_equal_and_independent(duplicate):
    originals = samples()
    copies = [duplicate(component) for component in originals]
    assert copies == originals
    shown = list(map(repr, copies))
    assert shown == list(map(repr, originals))
    originals[1].vy, originals[3].points, originals[10][0, 0] = 500, 1, Tile.EMPTY
    step(3)
    assert list(map(repr, copies)) == shown
    assert (copies[2].on_floor, len(copies[4]), copies[10][0, 0]) == (True, 1, Tile.FULL)


def test_components_stored_in_format_1_still_open():
    stored = pickle.loads(STORED.read_bytes())
    assert [type(each) for each in stored] == [type(each) for each in samples()]
    assert stored[6:] == samples()[6:]
    transform, body, character, health, contact, cell = stored[:6]
    assert (*transform.position, body.mass, health.points) == pytest.approx((16, 40, 2, 7))
    assert (character.step_height, character.floor_entity, character.floor_normal) == (3, 1, (0, 1))
    assert [(hit.other, hit.normal, hit.tile) for hit in contact] == [(1, (0, 1), (0, 0))]
    assert (cell.cells, cell.size) == (((0, 0),), 64)
    esper.clear_database()
    spawn(stored[10], 0, 0)
    entity = esper.create_entity(*stored[:6], stored[12])
    step()
    assert get(entity, Contact) is contact
    assert [hit.entity for hit in contact][:1] == [entity]


def test_pickles_name_only_public_paths():
    assert b"ecsphys." not in pickle.dumps(samples())


def test_a_newer_format_is_refused():
    with pytest.raises(ValueError, match=r"format 3.*upgrade ecsphys"):
        Transform().__setstate__((3, {}))


@pytest.mark.parametrize("attached", [False, True])
@pytest.mark.parametrize("bad", [math.nan, math.inf, -math.inf, 1e300, 10**400, "3", None, True])
def test_bad_values_are_refused_when_assigned(attached, bad):
    parts = Transform(), Body(), Health(1), Damage(), Character()
    if attached:
        start()
        esper.create_entity(circle(1), *parts)
        step()
    for component in parts:
        before = repr(component)
        for name in component._names:
            if type(getattr(component, name)) is float:
                with pytest.raises(
                    (TypeError, ValueError), match=f"{type(component).__name__}.{name}"
                ):
                    setattr(component, name, bad)
        assert repr(component) == before


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (lambda: Body(mass=0), ValueError, "mass must be more than 0"),
        (lambda: Body(drag=-1), ValueError, "drag must be 0 or more"),
        (lambda: Body(vx=1e8), LimitError, "Body.vx is 1e"),
        (lambda: Body(kinematic="yes"), TypeError, "kinematic must be True or False"),
        (lambda: Transform(2e9), LimitError, "keep it within"),
        (lambda: Health(-1), ValueError, "points must be 0 or more"),
        (lambda: Character(max_slope=50), ValueError, "math.radians"),
        (lambda: Projectile("me"), TypeError, "owner must be a whole number"),
        (lambda: Shape(), TypeError, "Shape.circle"),
        (lambda: Shape.circle(-1), ValueError, "radius must be more than 0"),
        (lambda: Shape.circle(1, bouncy=1), TypeError, "did you mean 'bounce'"),
        (lambda: Shape.circle(1, layer=1 << 64), ValueError, "64 layers"),
        (lambda: Shape.circle(1, offset=3), TypeError, "offset must be two numbers"),
        (lambda: Shape.capsule(5, 9), ValueError, "at least 10"),
        (lambda: Shape.segment((1, 1), (1, 1)), ValueError, "no length"),
        (lambda: Shape.polygon([(0, 0), (1, 1)]), ValueError, "at least 3 points"),
        (lambda: Shape.polygon([(0, 0), (1, 1), (3, 3)]), ValueError, "flat"),
        (lambda: Shape.polygon([(0, 0)] * 4), ValueError, "flat"),
        (
            lambda: Shape.polygon([(0, 0), (4, 0), (2, 2), (0, 4), (4, 4), (2, 2)]),
            ValueError,
            "crosses",
        ),
        (lambda: Shape.polygon([(0, 0), (1, 0), (0, math.nan)]), ValueError, r"points\[2\]'s y"),
        (lambda: Shape.polygon(regular_polygon(1025, 900)), LimitError, "1,024"),
        (lambda: Shape.compound(), ValueError, "at least one"),
        (lambda: Shape.compound(*[circle(1)] * 1025), LimitError, "1,024"),
        (lambda: Shape.compound([circle(1)]), TypeError, "must be a Shape"),
    ],
)
def test_bad_components_name_their_fault(make, error, words):
    with pytest.raises(error, match=words):
        make()


def test_any_kind_of_number_or_pair_will_do():
    assert Transform(np.float32(1.5), np.int64(2), np.array(3.0)) == Transform(1.5, 2.0, 3.0)
    assert type(Body(np.uint8(1)).vx) is float
    corners = np.array([[0, 0], [4, 0], [0, 4]])
    plain = Shape.polygon([(0, 0), (4, 0), (0, 4)], offset=(1, 2), layer=2, sensor=True)
    assert (
        Shape.polygon(corners, offset=np.array([1, 2]), layer=np.int32(2), sensor=np.True_) == plain
    )
    assert Shape.polygon(iter(corners.tolist()), offset=[1, 2], layer=2, sensor=1) == plain


def test_a_shape_is_immutable_and_replace_copies_it():
    shape = Shape.box(2, 4, layer=2)
    with pytest.raises(AttributeError):
        shape.bounce = 1
    changed = shape.replace(bounce=1, offset=(1, 0))
    assert (changed.layer, changed.bounce, changed.pieces[0].points[0]) == (2, 1, (0, -2))
    assert (shape.bounce, len({shape, changed, Shape.box(2, 4, layer=2)})) == (0, 2)


def test_vec2():
    v = Vec2(3, 4)
    assert (v + Vec2(1, 1), (1, 1) - v, 2 * v, v / 2, -v) == (
        (4, 5),
        (-2, -3),
        (6, 8),
        (1.5, 2),
        (-3, -4),
    )
    assert (v.length, v.normalized(), v.dot((2, 1)), v.perpendicular()) == (
        5,
        (0.6, 0.8),
        10,
        (-4, 3),
    )
    assert (v.project((9, 0)), v.project((0, 0)), Vec2(0, 0).normalized()) == (
        (3, 0),
        (0, 0),
        (0, 0),
    )


def test_a_mass_given_to_a_shape_is_sent_to_the_body():
    with pytest.raises(TypeError, match="'mass'; give it to the entity's Body"):
        Shape.circle(5, mass=5)
