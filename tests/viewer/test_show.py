"""`show()`, the pen and the player, in each library's own window."""

import subprocess
import sys
from pathlib import Path

import esper
import numpy as np
import pytest
from pytest import approx

import ecsphys
from ecsphys import Body, ChildOf, TargetJoint, Vec2
from ecsphys.viewer import Camera, Game, Pen, Picture, Player, Sketch, inspector, open_window
from tests.arcade.gl import window  # noqa: F401
from tests.helpers import box, circle, place, spawn, start

BALL, FLOOR, RED = (240, 180, 80), (112, 126, 152), (255, 0, 0)


@pytest.fixture(params=["arcade", "pygame"])
def screen(request):
    """A window, whose `look()` gives its pixels as [row from the top, column]."""
    if request.param == "pygame":
        pygame = pytest.importorskip("pygame")
        made = open_window("", library="pygame", visible=False)
        made.look = lambda: pygame.surfarray.array3d(made.surface).swapaxes(0, 1)
        return made
    shared = request.getfixturevalue("window")
    import arcade

    from ecsphys.arcade.window import ArcadeWindow

    made = ArcadeWindow(shared)
    made.look = lambda: np.asarray(arcade.get_image())[..., :3]
    return made


def where(pixels, color):
    rows, columns = np.nonzero((pixels == color).all(axis=2))
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def drop(y_down=False):
    way = -1 if y_down else 1
    physics = start(gravity=(0, -900 * way), y_down=y_down)
    spawn(box(400, 20), 0, -10 * way)
    return physics, spawn(circle(8), 0, 100 * way, Body())


def shown(screen, monkeypatch, script, *arguments):
    monkeypatch.setattr(inspector, "open_window", lambda *_, **__: screen)
    screen.run, screen.close = script, lambda: None
    ecsphys.show(*arguments)


def wait(player, frames):
    for _ in range(frames):
        player.update(1 / 60)


@pytest.mark.parametrize("y_down", [False, True])
def test_it_shows_the_whole_world_upright_and_runs_it(screen, monkeypatch, y_down):
    _, ball = drop(y_down)

    def script(player):
        player.draw()
        left, top, right, bottom = where(screen.look(), FLOOR)
        assert 40 < left < 150 and 1130 < right < 1240 and bottom < 672
        assert 48 < where(screen.look(), BALL)[1] < top - 200
        wait(player, 60)
        player.draw()
        assert where(screen.look(), BALL)[3] == approx(top, abs=2)

    shown(screen, monkeypatch, script)
    assert abs(place(ball)[1]) == approx(8)


def test_pause_step_rewind_and_restart(screen, monkeypatch):
    physics, _ = drop()

    def script(player):
        sums = [physics.checksum()]
        for _ in range(20):
            wait(player, 1)
            sums.append(physics.checksum())
        player.on_key("left", True)
        wait(player, 5)
        player.on_key("left", False)
        wait(player, 5)
        assert physics.checksum() == sums[15]
        player.on_key("n", True)
        assert physics.checksum() == sums[16]
        player.on_key("r", True)
        assert physics.checksum() == sums[0]
        player.on_key("p", True)
        wait(player, 20)
        assert physics.checksum() == sums[20] and len(set(sums)) == 21

    shown(screen, monkeypatch, script)


def test_drag_pan_and_zoom_leave_no_joint_behind(screen, monkeypatch):
    physics, ball = drop()
    esper.create_entity(ChildOf(ball, (12, 0)), circle(5))
    home = esper.current_world
    esper.switch_world("elsewhere")

    def script(player):
        camera = player.game.camera
        player.on_move(*camera.to_screen((14, 100)))
        player.on_button("left", True)
        player.on_move(*camera.to_screen((114, 60)))
        wait(player, 60)
        assert place(ball) == approx((100, 60), abs=2)
        player.on_button("left", False)
        wait(player, 1)
        player.on_move(100, 100)
        under, zoom = player.game.mouse, camera.zoom
        player.on_button("left", True)
        player.on_move(300, 200)
        player.on_scroll(2)
        assert player.game.mouse == approx(under) and camera.zoom == approx(zoom * 1.44)
        player.on_move(*camera.to_screen(place(ball)))
        assert player.game.dragger.grab(place(ball))

    try:
        shown(screen, monkeypatch, script, physics)
        assert esper.current_world == "elsewhere"
    finally:
        esper.switch_world(home)
        esper.delete_world("elsewhere")
    assert esper.get_component(TargetJoint) == []


def framed(screen, draw, **settings):
    pen = Pen(screen, start(**settings))
    screen.clear((0, 0, 0, 255))
    draw(pen)
    pen.flush()
    screen.finish()
    return screen.look()


def kept(pen):
    (sketch := Sketch()).box((0, 0), (40, 20), RED)
    pen.add(sketch, (100, 100))


@pytest.mark.parametrize(
    "draw",
    [
        kept,
        lambda pen: pen.box((100, 100), (40, 20), RED),
        lambda pen: pen.line((110, 110), (130, 110), RED, 20),
        lambda pen: pen.lines([(110, 110), (130, 110)], RED, 20),
        lambda pen: pen.path([(110, 110), (120, 110), (130, 110)], RED, 20),
        lambda pen: pen.discs([(110, 110), (130, 110)], 10, RED),
        lambda pen: pen.polygon([(100, 100), (120, 100), (140, 100), (140, 120), (100, 120)], RED),
        lambda pen: pen.band([(100, 100), (140, 100)], [(100, 120), (140, 120)], RED),
        lambda pen: pen.image(Picture(np.uint8([[[*RED, 255]] * 40] * 20)), (100, 100), (40, 20)),
    ],
)
@pytest.mark.parametrize("y_down", [False, True])
def test_each_figure_covers_its_box(screen, draw, y_down):
    expected = (100, 100, 140, 120) if y_down else (100, 600, 140, 620)
    assert where(framed(screen, draw, y_down=y_down), RED) == approx(expected, abs=1)


def test_text_is_aligned_on_its_baseline_and_lies_on_top(screen):
    widths = []

    def draw(pen):
        widths.append(pen.text("HHH", (600, 300), RED, 40, align="right", bold=True))
        pen.box((0, 0), (1280, 720), FLOOR)

    left, _, right, bottom = where(framed(screen, draw), RED)
    assert (left, right, bottom) == approx((600 - widths[0], 600, 420), abs=6)
    assert not (framed(screen, lambda pen: None) == RED).all(axis=2).any()


def test_a_camera_draws_only_in_its_own_area(screen):
    def draw(pen):
        with pen.through(Camera(start(), (200, 100), (50, 30))):
            pen.disc((0, 0), 9999, RED)

    assert where(framed(screen, draw), RED) == (50, 30, 250, 130)


def test_bad_arguments_are_named(screen):
    pen = Pen(screen, start())
    for call, words in (
        (lambda: pen.disc((0, 0), 1, "red"), "color"),
        (lambda: pen.text("", (0, 0), align="top"), "align"),
        (lambda: pen.path([1, 2, 3], RED), "points"),
        (lambda: Picture(np.zeros((4, 4))), "rows, columns, 4"),
        (lambda: Player(start(), screen, ""), "game"),
        (lambda: open_window("", library="tk"), "library"),
    ):
        with pytest.raises((TypeError, ValueError), match=words):
            call()


def test_a_window_that_changes_size_keeps_its_middle(screen, monkeypatch):
    player = Player(Game(start()), screen, "")
    monkeypatch.setattr(type(screen), "size", (800, 600))
    player.draw()
    assert (player.game.camera.center, player.game.camera.size) == (Vec2(640, 360), (800, 600))


def test_with_nothing_installed_in_the_world_it_says_so():
    with pytest.raises(RuntimeError, match=r"call ecsphys\.install"):
        ecsphys.show()


@pytest.mark.parametrize(
    ("prelude", "words"),
    [
        ("sys.modules['arcade'] = sys.modules['pygame'] = None", "pip install"),
        ("os.environ.clear()", "no display"),
    ],
)
@pytest.mark.skipif(sys.platform != "linux", reason="only on Linux can the display be taken away")
def test_with_no_window_to_be_had_it_says_what_to_do(prelude, words):
    code = f"import os, sys, ecsphys; ecsphys.install(); {prelude}; ecsphys.show()"
    root = Path(__file__).parents[2]
    done = subprocess.run([sys.executable, "-c", code], cwd=root, capture_output=True, text=True)
    assert done.returncode == 0 and words in done.stderr and "to_svg" in done.stderr
