"""The settings of a rotating body are checked, copied and pickled."""

import copy
import math
import pickle
from pathlib import Path

import esper
import pytest
from pytest import approx

from ecsphys import (
    Body,
    Character,
    Config,
    Disabled,
    LimitError,
    Shape,
    Tile,
    TileMap,
    Transform,
)
from tests.helpers import (
    get,
    spawn,
    spin,
    start,
    step,
    tumbler,
)
from tests.rigid_bodies.crates import CRATE


@pytest.fixture
def physics(grid):
    return start(grid, gravity=(0, -900))


def stored():
    body = Body(1, 2, rotates=True, inertia=30, spin_drag=0.5)
    body.apply_force((3, 4))
    body.apply_torque(5)
    tiles = TileMap([[Tile.FULL]], 16, rolling_friction=0.2)
    return [body, Shape.circle(3, rolling_friction=0.1), tiles, Config(substeps=4)]


def test_pickles_and_copies_are_whole():
    sample = Path(__file__).parents[1] / "components" / "format_2_rigid.pickle"
    for made in (
        pickle.loads(sample.read_bytes()),
        pickle.loads(pickle.dumps(stored())),
        copy.deepcopy(stored()),
    ):
        assert made == stored()
        esper.clear_database()
        start()
        spawn(CRATE, 0, 0, made[0])
        step()
        assert (*made[0].velocity, made[0].spin) == approx(
            (1.05, 2 + 4 / 60, 5 / 30 / 60 * math.exp(-0.5 / 60))
        )


def test_a_row_keeps_nothing_of_its_last_body(physics):
    esper.delete_entity(tumbler(CRATE, 0, 0, spin_drag=3))
    kept = get(tumbler(CRATE, 50, 0, inertia=4), Body)
    step()
    bodies = [get(spawn(CRATE, 30 * n, 100, Body()), Body) for n in range(300)]
    step()
    assert not any(body.rotates or body.spin_drag for body in bodies)
    assert (kept.rotates, kept.inertia) == (True, 4)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Body(inertia=0), "Body.inertia must be more than 0"),
        (lambda: Body(rotates=True, align=True), "both rotates=True and align=True"),
        (lambda: Body(rotates=True, spin=2e5), "within ±100000"),
        (lambda: Body(spin_drag=-1), "Body.spin_drag must be 0 or more"),
        (lambda: Config(substeps=0), "substeps must be from 1 to 256"),
        (lambda: Shape.circle(1, rolling_friction=-1), "rolling_friction must be 0 or more"),
        (lambda: Body(rotates=True).apply_impulse((1, 0), (0, 0)), "on no entity"),
    ],
)
def test_bad_values_are_named(make, message):
    with pytest.raises((ValueError, LimitError), match=message):
        make()


@pytest.mark.parametrize(
    "change",
    [
        lambda body: body.apply_force((math.nan, 0)),
        lambda body: body.apply_force((1, 0), (math.inf, 0)),
        lambda body: body.apply_torque(math.inf),
        lambda body: body.apply_impulse((1e9, 0)),
        lambda body: body.apply_impulse((1e6, 0), (0, 12)),
        lambda body: setattr(body, "align", True),
        lambda body: setattr(body, "spin", 2e5),
        lambda body: body.__init__(5, rotates=True, align=True),
    ],
)
def test_a_refused_change_leaves_the_body_as_it_was(physics, change):
    body = get(tumbler(CRATE, 0, 0), Body)
    physics.bodies()
    with pytest.raises((ValueError, LimitError)):
        change(body)
    assert body == Body(rotates=True)


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        (lambda: [CRATE, Character()], "entity 1 has a Character"),
        (list, "entity 1 .* no Shape to give it an inertia"),
        (lambda: [TileMap([[1]], 16)], "entity 1 is a TileMap"),
    ],
)
def test_an_entity_that_cannot_rotate_is_named(physics, parts, message):
    body = Body(kinematic=True)
    entity = esper.create_entity(Transform(), body, *parts())
    step()
    with pytest.raises(ValueError, match=message):
        body.rotates = True
    assert not body.rotates
    esper.add_component(entity, Body(rotates=True, kinematic=True))
    with pytest.raises(ValueError, match=message):
        step()


def test_a_body_that_would_pass_the_spin_limit_is_disabled_as_it_was(physics):
    crate = tumbler(CRATE, 0, 0, spin=5)
    get(crate, Body).apply_torque(1e10)
    before = copy.copy(get(crate, Body))
    step()
    assert (get(crate, Body), get(crate, Transform)) == (before, Transform())
    get(crate, Body).apply_torque(-1e10)
    esper.remove_component(crate, Disabled)
    step()
    assert spin(crate) == 5
