"""`physics.save` and `physics.load`."""

import errno
import io
import os
import subprocess
import sys
import threading
from operator import attrgetter
from pathlib import Path

import esper
import numpy as np
import pytest

import ecsphys
from ecsphys import Body, Character, Contact, Health, Level, Shape, Transform, Vec2, load_tiled
from ecsphys.kernels.state.character import CharacterState
from ecsphys.saving import container
from ecsphys.saving.encoding import Tables
from tests.helpers import GRAVITY, Between, circle, floor, get, picture, spawn, start, step
from tests.interrupts import at_every_line
from tests.saving import sample
from tests.saving.files import edited, saved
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


# Refusals


def newer(data, monkeypatch):
    return container.packed(container.read(io.BytesIO(data))._replace(version=3))


def with_field(*path):
    def edit(fields):
        for key in path:
            fields = fields[key]
        fields["warp"] = 1

    return lambda data, _: edited(data, edit)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data, _: b"", "is empty"),
        (lambda data, _: data[:5], "cut short"),
        (lambda data, _: data[:-1], "cut short"),
        (lambda data, _: data.replace(b"\r\n", b"\n"), "copied as text"),
        (lambda data, _: data[:-9] + bytes([data[-9] ^ 1]) + data[-8:], "checksum"),
        (newer, "format 3.*upgrade ecsphys"),
        (with_field("config"), "warp"),
        (with_field("flights", 0), "'warp'; upgrade"),
        (with_field("contacts", "flags"), "'warp'; upgrade"),
        (lambda data, _: edited(data, lambda f: f["config"].update(y_down=True)), "y_down=True"),
        (lambda data, _: data, "Fragile is not in any module.*types="),
    ],
)
def test_a_bad_file_is_refused_by_name_with_the_world_untouched(
    spoil, message, tmp_path, monkeypatch
):
    game = Game(physics := build())
    game.play(0, 10)
    esper.create_entity(Fragile())
    physics.configure(gravity=(5, 5))
    (path := tmp_path / "bad.save").write_bytes(spoil(saved(physics), monkeypatch))
    if "Fragile" in message:
        monkeypatch.delattr(sys.modules[__name__], "Fragile")
    physics.configure(gravity=GRAVITY)
    game.play(10, 60)
    snapshot, expected = physics.snapshot(), game.play(60, 90)
    physics.restore(snapshot)
    body, epoch, plain = get(1, Body), physics.epoch, physics.snapshot()
    with pytest.raises(ValueError, match=rf"bad\.save.*{message}"):
        physics.load(path)
    assert (get(1, Body) is body, physics.epoch) == (True, epoch)
    assert game.play(60, 90) == expected
    physics.restore(plain)


class Fragile:
    pass


def test_a_change_to_any_byte_or_a_cut_anywhere_is_refused():
    physics = start()
    floor()
    data = saved(physics)
    for place in range(len(data)):
        for bad in (data[:place], data[:place] + bytes([data[place] ^ 128]) + data[place + 1 :]):
            with pytest.raises(ValueError, match=r"damaged|cut short|not an ecsphys save|empty"):
                physics.load(io.BytesIO(bad))


class Sound:
    def __init__(self):
        self.lock = threading.Lock()


def test_a_component_that_is_not_data_is_named_and_can_be_left_out(tmp_path):
    physics, path = start(), tmp_path / "save"
    floor()
    entity = esper.create_entity(Score(), Sound())
    path.write_bytes(b"old")
    with pytest.raises(TypeError, match=rf"entity {entity}'s Sound\.lock .*without=\[Sound\]"):
        physics.save(path)
    assert path.read_bytes() == b"old"
    physics.save(path, without=[Sound])
    assert esper.has_component(entity, Sound)
    physics.load(path)
    assert esper.components_for_entity(entity) == (Score(),)


def test_a_full_disk_leaves_the_old_save_and_nothing_else(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    (path := tmp_path / "slot").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space.*slot"):
        start().save(path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"old", [path])


def test_a_read_only_file_is_refused(tmp_path):
    (path := tmp_path / "slot").write_bytes(b"old")
    path.chmod(0o444)
    with pytest.raises(PermissionError, match=r"read-only.*slot"):
        start().save(path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"old", [path])


@pytest.mark.parametrize("mode", [0o600, 0o640])
def test_a_private_file_is_never_readable_by_others(mode, tmp_path, monkeypatch):
    (path := tmp_path / "slot").touch()
    path.chmod(mode)
    modes = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: modes.append(os.fstat(descriptor).st_mode))
    start().save(path)
    assert [each & 0o777 for each in (*modes, path.stat().st_mode)] == [0o600, mode]


def test_a_rename_that_is_refused_for_a_moment_is_tried_again(tmp_path, monkeypatch):
    refusals, replace = [PermissionError(errno.EACCES, "Access is denied")] * 3, os.replace

    def scanned(*paths):
        if refusals:
            raise refusals.pop()
        replace(*paths)

    monkeypatch.setattr(os, "replace", scanned)
    (physics := start()).save(path := tmp_path / "slot")
    assert (path.read_bytes(), refusals) == (saved(physics), [])


@pytest.mark.parametrize("trouble", ["no shape", "shared body", "joint to nothing"])
def test_a_good_save_loads_whatever_is_wrong_with_the_present_world(trouble):
    game = Game(physics := build())
    data, expected = saved(physics), game.play(0, 20)
    if trouble == "no shape":
        esper.remove_component(5, Shape)
    elif trouble == "shared body":
        spawn(circle(1), 0, 0, get(5, Body))
    else:
        esper.create_entity(ecsphys.WeldJoint(1, 999, (0, 0)))
    with pytest.raises(ValueError, match="entity"):
        step()
    physics.load(io.BytesIO(data))
    assert game.play(0, 20) == expected


def test_bad_arguments(tmp_path):
    physics = start()
    with open(tmp_path / "text", "w") as text, pytest.raises(TypeError, match="mode 'wb'"):
        physics.save(text)
    with pytest.raises(TypeError, match=r"io\.BytesIO"):
        physics.load(saved(physics))
    with pytest.raises(FileNotFoundError, match="slot"):
        physics.save(tmp_path / "missing" / "slot")
    for folder in (tmp_path, f"{tmp_path}/nodir/"):
        with pytest.raises(ValueError, match="is a folder"):
            physics.save(folder)
    assert not (tmp_path / "nodir").exists()
    with pytest.raises(TypeError, match="types must map old names"):
        saved(physics, types={1: Sound})
    with pytest.raises(TypeError, match="list of classes"):
        saved(physics, without=Sound)
    with pytest.raises(ValueError, match="without has Transform"):
        saved(physics, without=[Transform])


@pytest.mark.parametrize("call", ["save", "load"])
def test_mid_step_is_refused(call):
    physics = start()
    file = io.BytesIO(saved(physics))
    Between(lambda: getattr(physics, call)(file))
    with pytest.raises(RuntimeError, match=f"physics.{call} can't be called between"):
        step()


@pytest.mark.slow
def test_an_interrupted_load_is_all_or_nothing():
    def scene():
        game = Game(physics := start(gravity=GRAVITY))
        ball = spawn(circle(5), 0, 4, Body(9))
        step()
        data = saved(physics)
        esper.delete_entity(ball)
        spawn(circle(5), 50, 4, Body())
        step()

        def ending():
            step(2)
            return game.state(), esper.create_entity()

        return lambda: physics.load(io.BytesIO(data)), ending

    untouched = scene()[1]()
    loaded, *others = at_every_line(scene)
    assert set(others) == {loaded, untouched}
