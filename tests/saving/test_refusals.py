"""What `physics.save` and `physics.load` refuse, and what they leave when they fail."""

import errno
import io
import os
import sys
import threading

import esper
import pytest

import ecsphys
from ecsphys import Body, Shape, Transform
from ecsphys.saving import container
from tests.helpers import GRAVITY, Between, circle, floor, get, spawn, start, step
from tests.interrupts import at_every_line
from tests.saving.files import edited, saved
from tests.saving.game import Game, Score, build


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
