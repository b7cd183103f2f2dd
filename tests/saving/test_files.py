"""`physics.save` and `physics.load`."""

import io
import subprocess
import sys
from operator import attrgetter
from pathlib import Path

import esper
import numpy as np
import pytest

import ecsphys
from ecsphys import Body, Character, Contact, Health, Level, Shape, Vec2, load_tiled
from ecsphys.kernels.state.character import CharacterState
from ecsphys.saving import container
from ecsphys.saving.encoding import Tables
from tests.helpers import GRAVITY, circle, floor, get, picture, spawn, start, step
from tests.saving import sample
from tests.saving.files import saved
from tests.saving.game import SAMPLES, Coin, Game, Score, build

ROOT = Path(__file__).parents[2]


def test_from_any_frame_a_load_has_the_same_events_ids_and_bits():
    game = Game(physics := build())
    saves, logs = [], []
    for frame in range(150):
        saves.append(saved(physics))
        logs.append(game.play(frame, frame + 1))
    esper.switch_world("another")
    game = Game(physics := start("loose"))
    for frame in range(140, -1, -1):
        physics.load(io.BytesIO(saves[frame]))
        assert [game.play(n, n + 1) for n in range(frame, frame + 10)] == logs[frame : frame + 10]
    assert (physics.config.grid, physics.config.gravity) == ("loose", GRAVITY)


def test_another_process_goes_on_the_same(tmp_path):
    game = Game(physics := build())
    game.play(0, 80)
    physics.save(path := tmp_path / "slot 1.save")
    program = (
        "import sys, ecsphys; from tests.saving.game import Game; physics = ecsphys.install();"
        "physics.load(sys.argv[1]); print(Game(physics).play(80, 200))"
    )
    printed = subprocess.check_output([sys.executable, "-c", program, path], cwd=ROOT, text=True)
    assert printed.strip() == repr(game.play(80, 200))


def values_in(fields, path=()):
    """Each number, flag or text in a save's fields, by its path."""
    if not isinstance(fields, dict | list):
        return {path: fields}
    items = fields.items() if isinstance(fields, dict) else enumerate(fields)
    return {at: value for key, each in items for at, value in values_in(each, (*path, key)).items()}


@pytest.mark.parametrize("version", range(1, container.VERSION + 1))
def test_a_stored_save_opens_whole_and_goes_on(version):
    """The solvers have improved since it was stored, so a fresh game is only near to it."""
    expected = sample.build_sample().physics.bodies()
    esper.switch_world("another")
    (physics := start()).load(sample.path_of(version))
    fields = container.read(sample.path_of(version)).fields
    stored = values_in(
        {name: fields[name] for name in fields.keys() - {*Tables._fields, "records"}}
    )
    again = values_in(container.read(io.BytesIO(saved(physics))).fields)
    assert len(stored) > 300 and stored.items() <= again.items()
    for name, record in fields.get("records", {}).items():
        entity, kind = name.split()
        held = get(int(entity), getattr(ecsphys, kind))._record
        for field in record.keys() - {"push_speed"}:
            assert attrgetter(field)(getattr(held, "state", held)) == record[field]
    found = physics.bodies()
    assert found.entity.tolist() == expected.entity.tolist()
    assert np.median(abs(found.position - expected.position)) < 0.1
    first = Game(physics).play(sample.FRAME, 150)
    physics.load(sample.path_of(version))
    assert Game(physics).play(sample.FRAME, 150) == first
    ((_, level),) = esper.get_component(Level)
    fresh = load_tiled(SAMPLES / "cave.tmx", offset=(2000, 0))
    assert level.object_of(level.find("lift")[0].entity).name == "lift"
    assert level.tile_at((2001, 1)) == fresh.tile_at((2001, 1)) is not None


def test_what_was_shared_is_shared_and_pending_things_are_pending():
    physics, shape, health = start(), circle(5), Health(3)
    a, b = (spawn(shape, x, 0, Body(), health) for x in (0, 8))
    step()
    holder = esper.create_entity({"body": get(a, Body), "contact": get(a, Contact)})
    esper.add_component(holder, Score(4), Coin)
    esper.delete_entity(doomed := esper.create_entity(Score()))
    esper.delete_entity(last := esper.create_entity(), immediate=True)
    get(a, Body).apply_force((0, 60))
    physics.load(io.BytesIO(saved(physics)))
    assert get(a, Shape) is get(b, Shape) is not shape
    assert get(a, Health) is get(b, Health) is not health
    assert get(holder, dict)["body"] is get(a, Body)
    assert [hit.other for hit in get(holder, dict)["contact"]] == [b]
    assert (get(holder, Coin), esper.create_entity()) == (Score(4), last + 1)
    assert (doomed in esper.get_entities(), esper.entity_exists(doomed)) == (True, False)
    step()
    assert get(a, Body).vy == pytest.approx(1)


def test_a_character_keeps_all_of_its_stance():
    physics = start(gravity=GRAVITY)
    floor()
    walker = spawn(circle(5), 0, 5, Body(), Character())
    step(3)
    before = get(walker, Character)._record.state
    assert (before.floor_point.y, before.on_face) == (pytest.approx(-5, abs=0.1), True)
    physics.load(io.BytesIO(saved(physics)))
    after = get(walker, Character)._record.state
    before.floor_row = physics._store.row_of.get(before.floor_entity, -1)
    kind = np.dtype(CharacterState)
    assert np.frombuffer(after, kind).tolist() == np.frombuffer(before, kind).tolist()


def test_a_y_down_world_goes_on_the_same():
    game = Game(physics := start(gravity=(0, 1000), y_down=True))
    picture("--..\n./\\.\n####")
    for x in range(10, 120, 15):
        spawn(circle(4), x, -10, Body())
    step(10)
    data = saved(physics)
    step(40)
    expected = game.state()
    esper.switch_world("another")
    game = Game(physics := start(y_down=True))
    physics.load(io.BytesIO(data))
    step(40)
    assert game.state() == expected


def test_a_save_from_a_handler_keeps_the_events_after_it():
    game, saves = Game(physics := start()), []
    floor()
    balls = [spawn(circle(5), x, 4, Body()) for x in (0, 50)]

    def checkpoint(hit):
        saves.append(saved(physics))

    esper.set_handler("contact_begin", checkpoint)
    step()
    (_, second), game.log = game.log, []
    physics.load(io.BytesIO(saves[0]))
    step()
    assert game.log == [second]
    assert (game.log[0][1].other, type(game.log[0][1].normal)) == (balls[1], Vec2)


def test_a_load_from_a_handler_drops_the_old_worlds_events():
    physics, told = start(), []
    floor()
    data = saved(physics)
    for x in (0, 50):
        spawn(circle(5), x, 4, Body())

    def die(hit):
        told.append(hit)
        physics.load(io.BytesIO(data))

    esper.set_handler("contact_begin", die)
    step(2)
    assert (len(told), list(esper.get_entities())) == (1, [1])


def test_a_level_in_a_variable_follows_the_load_of_its_own_entities():
    physics, level = start(), load_tiled(SAMPLES / "cave.tmx")
    (lift,), data = level.find("lift"), saved(physics)
    esper.switch_world("next run")
    physics, again = start(), load_tiled(SAMPLES / "cave.tmx")
    unsaved = load_tiled(SAMPLES / "cave.tmx")
    physics.load(io.BytesIO(data))
    assert again.object_of(lift.entity) == lift
    assert unsaved.object_of(unsaved.find("lift")[0].entity) is None
    again.unload()
    step()
    assert list(esper.get_entities()) == []


def test_a_load_changes_the_epoch_and_outdates_only_snapshots_of_some_entities():
    game = Game(physics := build())
    data = saved(physics)
    game.play(0, 20)
    epoch, some, whole = physics.epoch, physics.snapshot(entities=[1]), physics.snapshot()
    expected = game.play(20, 40)
    physics.load(io.BytesIO(data))
    assert physics.epoch != epoch
    with pytest.raises(ValueError, match=r"before .*physics\.load"):
        physics.restore(some)
    physics.restore(whole)
    assert game.play(20, 40) == expected


def test_an_open_file_may_hold_more_than_a_save():
    physics, file = start(), io.BytesIO()
    for _ in range(2):
        esper.create_entity()
        physics.save(file)
    file.write(b"mine")
    file.seek(0)
    for count in (1, 2):
        physics.load(file)
        assert len(list(esper.get_entities())) == count
    assert file.read() == b"mine"


def test_a_save_goes_on_after_the_game_has_deleted_a_spent_shot():
    physics, wall = start(), spawn(Shape.box(9, 99), 50, 0)
    shot = spawn(circle(1), 0, 0, Body(900), ecsphys.Projectile())
    step(30)
    esper.delete_entity(shot)
    physics.load(io.BytesIO(saved(physics)))
    step(5)
    assert list(esper.get_entities()) == [wall]


def test_a_save_loads_after_a_restore_has_undone_a_ragdolls_standing_up():
    physics = start()
    hero = spawn(Shape.box(20, 20), 0, 0, body := Body(rotates=True))
    checkpoint, body.rotates = physics.snapshot(), False
    esper.add_component(hero, Character())
    step()
    physics.restore(checkpoint)
    step()
    physics.load(io.BytesIO(saved(physics)))
    assert (get(hero, Body).rotates, esper.has_component(hero, Character)) == (True, False)
