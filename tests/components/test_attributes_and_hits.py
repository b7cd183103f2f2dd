"""The native module's attributes and hits, against the plain Python that defines them."""

import gc
import math
import sys

import esper
import numpy as np
import pytest

from ecsphys import Body, Contact, Hit, Shape, TileMap, Transform, Vec2
from ecsphys.components.view import DECLARED
from ecsphys.store import layouts
from tests.helpers import asleep, block, get, picture, spawn, start, step

SHORT = ["x", "y", "angle", "vx", "vy", "spin", "gravity_scale", "drag", "spin_drag"]
EDGES = [sign * 10.0**power for power in range(-13, 14) for sign in (1, -1)]
VALUES = [
    *(math.nextafter(edge, to) for edge in EDGES for to in (0, edge, edge * 2)),
    *(0.0, -0.0, 0, 3, -3, 2**63, -(2**63), 10**400, math.nan, math.inf, -math.inf),
    *(True, None, "1", np.float32(0.5), np.int64(2), np.array(1.5)),
]  # fmt: skip


def outcome(physics, name, entity, write, value):
    view, tables = get(entity, DECLARED[name][0]), physics._store.tables
    physics._store.sync()
    try:
        write(view, value)
    except (TypeError, ValueError) as error:
        return type(error), str(error).replace(f"entity {entity}", "entity"), not tables.changes
    noted = [int(kind) for kind in tables.changes.values()]
    plain = getattr(type(view), name).fget(view)
    assert repr(getattr(view, name)) == repr(plain)
    return repr(plain), noted


def falling():
    return spawn(Shape.circle(1, mask=0), 0, 500, Body())


def sleeping():
    entity = spawn(Shape.circle(1, mask=0), 0, 500, Body(gravity_scale=0))
    step(8, 0.1)
    assert asleep(entity)
    return entity


def moving_map():
    return spawn(TileMap([[1]], 8, mask=0), 0, 0, Body(kinematic=True))


@pytest.mark.parametrize("make", [falling, sleeping, moving_map])
@pytest.mark.parametrize("name", SHORT)
def test_a_write_does_what_the_plain_property_does(name, make):
    physics = start(sleep=True)
    attribute = vars(DECLARED[name][0])[name]
    assert type(attribute) is not property
    for value in VALUES:
        found = []
        for write in (attribute.__set__, attribute.fset):
            entity = make()
            found.append(outcome(physics, name, entity, write, value))
            esper.delete_entity(entity, immediate=True)
        assert found[0] == found[1], value


def test_the_everyday_case_runs_no_python():
    start()
    entity = falling()
    step()
    at, body, calls = get(entity, Transform), get(entity, Body), []
    sys.setprofile(lambda frame, event, _: calls.append(frame) if event == "call" else None)
    body.vx = at.x = at.y + 1
    sys.setprofile(None)
    assert not calls and body.vx == at.x == 501


def test_it_follows_the_arrays_as_they_grow():
    physics = start()
    at = get(falling(), Transform)
    for _ in range(500):
        falling()
        at.x += 1
        assert physics.bodies().position[0, 0] == at.x
    assert at.x == 500


def test_an_attribute_is_still_a_property_to_build_on():
    start()

    class Whole(Transform):
        @Transform.x.setter
        def x(self, value):
            Transform.x.fset(self, round(value))

    at = Whole()
    esper.add_component(esper.create_entity(Body()), at, Transform)
    step()
    at.x, at.y = 2.7, 2.7
    assert at.position == (3, 2.7)
    assert isinstance(Transform.x, property) and Transform.x.__doc__ == DECLARED["x"][1].doc
    with pytest.raises(AttributeError):
        del at.y
    with pytest.raises(AttributeError):
        Transform.x.__get__(object())


@pytest.fixture(params=["as usual", "as from Python 3.14"])
def tuples(request):
    start()
    layouts.set_hit_layout(layouts.TUPLES_ARE_BARE and request.param == "as usual")
    yield
    layouts.set_hit_layout()


def test_hits_hold_what_the_records_do(tuples):
    physics = start(gravity=(0, -900))
    picture("##", x=-32, y=-32)
    block(4, 50, 0, 50)
    ball = spawn(Shape.circle(5), 0, 5, Body())
    step()
    records = physics.snapshot()._state.rows.contacts
    assert len(records) == len(physics.hits) == 2
    for record, hit, own, tiled in zip(
        records, physics.hits, get(ball, Contact), (1, 0), strict=True
    ):
        tile = (record["column"], record["tile_row"]) if tiled else None
        normal, point = (Vec2(*record[name].item()) for name in ("normal", "point"))
        ends = record["entity"], record["other"]
        expected = Hit(*ends, normal, record["depth"], point, record["speed"], True, tile)
        assert hit == expected and hash(hit) == hash(expected) and own == expected.seen_from(ball)
        assert [type(each) for each in own[:7]] == [int, int, Vec2, float, Vec2, float, bool]
        assert "-0.0" not in repr(own.normal)


def test_making_hits_leaks_nothing(tuples):
    physics = start()
    picture("##", x=-32, y=-32)
    for x in range(20):
        spawn(Shape.circle(5), x, 3, Body())
    step()
    assert len(physics.hits) > 100
    gc.collect()
    before = sys.getallocatedblocks()
    for _ in range(50):
        _ = physics.hits, list(get(9, Contact))
    del _
    gc.collect()
    assert sys.getallocatedblocks() - before < 100
