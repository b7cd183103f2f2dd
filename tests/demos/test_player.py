"""The demos in a window, driven by the events that keys and the mouse send."""

import gc
import math

import esper
import pytest

from demos.catalog import DEMOS
from demos.player import DemoPlayer
from demos.sat.scene import CENTRE
from demos.scene import BAR, Options
from demos.tiles.course import CELL, ORIGIN
from ecsphys import Tile, Transform, Vec2
from tests.arcade.gl import pixels

LEFT_BUTTON, RIGHT_BUTTON = 1, 4

pytestmark = pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")


class User:
    def __init__(self, window, name, frames=None, **options):
        from ecsphys.arcade.window import ArcadeWindow, Events

        scene = DEMOS[name].scene(Options(**options))
        self.player = DemoPlayer(name, scene, ArcadeWindow(window), frames)
        self.events = Events(window, self.player)

    @property
    def scene(self):
        return self.player.scene

    def send(self, event, *arguments):
        return getattr(self.events, event)(*arguments)

    def wait(self, frames=1):
        for _ in range(frames):
            self.send("on_update", 1 / 60)

    def press(self, name, frames=0):
        import arcade

        self.send("on_key_press", getattr(arcade.key, name), 0)
        self.wait(frames)
        self.send("on_key_release", getattr(arcade.key, name), 0)

    def drag(self, start, end, button=LEFT_BUTTON):
        self.send("on_mouse_press", *start, button, 0)
        self.send("on_mouse_drag", *end, *Vec2(*end) - start, button, 0)
        self.send("on_mouse_release", *end, button, 0)

    def look(self):
        """The pixels between the readout and the key help."""
        self.send("on_draw")
        return pixels()[:, BAR:-BAR]


@pytest.fixture
def play(window):
    users = []

    def start(name, **options):
        users.append(User(window, name, **options))
        return users[-1]

    yield start
    users[-1].scene.close()


def changed(before, after):
    return (before != after).any(axis=2).sum()


@pytest.mark.parametrize("name", DEMOS)
def test_each_demo_moves_has_an_overlay_and_resets(play, name):
    user = play(name, frames=100)
    first = user.look()
    user.wait(30)
    later = user.look()
    assert changed(first, later) > 500
    user.press("O")
    assert changed(later, user.look()) > 500
    user.press("O")
    user.press("R")
    gc.collect()
    again = user.look()
    # Not with `first`: arcade's atlas may have grown since, which resamples a few sprite pixels.
    user.scene.close()
    assert changed(again, play(name, frames=100).look()) == 0


def test_pause_and_single_step(play):
    user = play("tiles")
    user.wait(3)
    user.press("P", frames=5)
    assert user.scene.frame == 3
    user.press("N", frames=5)
    assert user.scene.frame == 4
    user.press("P", frames=5)
    assert user.scene.frame == 9


@pytest.mark.parametrize(("rate", "steps"), [(144, 60), (60, 60), (30, 60), (5, 20)])
def test_the_game_keeps_its_pace_at_any_frame_rate_that_it_can(play, rate, steps):
    user = play("tiles", count=0)
    for _ in range(rate):
        user.send("on_update", 1 / rate)
    assert user.scene.frame == steps


def test_the_swapped_grid_outlasts_a_reset(play):
    user = play("circles", count=10)
    user.press("G")
    user.press("R")
    assert user.scene.physics.config.grid == "loose"


def test_m_goes_through_every_demo_and_leaves_no_world_behind(play):
    user, seen = play("circles", count=10), []
    worlds = len(esper.list_worlds())
    for _ in DEMOS:
        user.press("M", frames=2)
        user.look()
        seen.append((user.player.title, type(user.scene), user.scene.frame))
    assert seen == [(name, DEMOS[name].scene, 2) for name in [*list(DEMOS)[1:], "circles"]]
    assert len(esper.list_worlds()) == worlds


def test_circles_controls(play):
    user = play("circles", count=0)
    user.drag((500, 560), (500, 560))
    user.press("SPACE")
    assert len(user.scene.circles) > 10 and user.scene.falling


def test_sat_controls(play):
    user = play("sat")
    first = user.scene.transforms[0]
    user.drag(first.position, CENTRE - (100, 0))
    assert first.position == pytest.approx(CENTRE - (100, 0), abs=0.01)
    angle = first.angle
    user.drag(first.position - (30, 0), first.position - (30, 30), RIGHT_BUTTON)
    assert (first.angle - angle) % math.tau == pytest.approx(math.pi / 4, abs=0.01)
    for _ in range(4):
        user.press("KEY_1")
        user.press("KEY_2")
        user.look()
    assert user.scene.kinds == ["capsule", "pentagon"]


def test_tiles_controls(play):
    user = play("tiles", count=0)
    left, right = ORIGIN + Vec2(30.5, 9.5) * CELL, ORIGIN + Vec2(33.5, 9.5) * CELL
    user.press("E")
    user.drag(left, right)
    user.drag(right, right, RIGHT_BUTTON)
    assert list(user.scene.tilemap.tiles[9, 30:34]) == [Tile.ONE_WAY] * 3 + [Tile.EMPTY]
    x = user.scene.transform.x
    user.press("TAB")
    user.press("B", frames=10)
    user.press("RIGHT", frames=20)
    assert user.scene.balls and user.scene.rider.kind == "box" and user.scene.transform.x > x + 20


def test_missiles_controls(play):
    user = play("missiles", count=0)
    y = user.scene.transform.y
    user.send("on_mouse_motion", 100, 360, 0, 0)
    user.press("W", frames=15)
    user.press("SPACE", frames=2)
    assert user.scene.transform.y > y + 10
    assert user.scene.physics.bodies().velocity[-1, 0] < -800
    user.press("X", frames=20)
    assert user.scene.physics.stats.projectiles > 4900


def test_slingshot_drags_a_body_or_else_aims(play):
    user = play("slingshot")
    scene = user.scene
    (ball,) = scene.physics.at_point((790, 410))
    at = esper.component_for_entity(ball, Transform)
    user.send("on_mouse_press", 790, 410, LEFT_BUTTON, 0)
    user.send("on_mouse_drag", 600, 550, -190, 140, LEFT_BUTTON, 0)
    user.wait(60)
    assert at.position == pytest.approx((600, 550), abs=5)
    user.send("on_mouse_release", 600, 550, LEFT_BUTTON, 0)
    user.wait(30)
    assert at.y < 500 and scene.shots == []
    user.drag((150, 280), (60, 250))
    user.wait()
    assert len(scene.shots) == 1


def test_car_controls(play):
    user = play("car")
    scene, view = user.scene, user.player.game
    start, camera = scene.car.at.x, view.camera.center.x
    user.press("RIGHT", frames=50)
    assert scene.car.at.x > start + 100 and view.camera.center.x > camera + 100
    user.press("ENTER", frames=60)
    assert scene.car.at.x == pytest.approx(start, abs=5)
    user.press("SPACE", frames=1)
    assert scene.car.braking
    user.press("UP", frames=5)
    assert scene.car.at.angle > 0.02
    user.wait(60)
    x, down = view.camera.to_screen(scene.car.at.position)
    y = 720 - down
    height, camera = scene.car.at.y, view.camera.center
    user.send("on_mouse_press", x, y, LEFT_BUTTON, 0)
    user.send("on_mouse_drag", x, y + 200, 0, 200, LEFT_BUTTON, 0)
    user.wait(60)
    assert scene.car.at.y > height + 120 and view.camera.center == camera
    user.send("on_mouse_release", x, y + 200, LEFT_BUTTON, 0)
    user.send("on_mouse_motion", 900, 600, 0, 0)
    user.press("B", frames=90)
    assert scene.car.at.y < height + 60 and len(scene.weights) == 1
    assert scene.crane.ready
    user.press("C")
    assert not scene.crane.ready


def test_pinball_controls(play):
    user = play("pinball")
    scene = user.scene
    user.press("LEFT", frames=1)
    assert (scene.left.held, scene.right.held) == (True, False)
    user.press("D", frames=1)
    assert (scene.left.held, scene.right.held) == (False, True)
    user.press("SPACE", frames=45)
    user.wait(200)
    score = scene.rules.score
    user.press("ENTER")
    assert scene.rules.score == score > 0
    for _ in range(200):
        if not scene.rules.over:
            user.press("SPACE", frames=45)
            user.wait(10)
    assert "game over" in scene.status()
    user.press("ENTER")
    assert scene.status() == "score 0   ball 1 of 3"
