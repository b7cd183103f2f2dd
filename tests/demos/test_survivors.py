"""The survivors demo, and the pygame player that shows it."""

import gc
import sys

import esper
import numpy as np
import pytest

from demos.cli import main
from demos.player import DemoPlayer
from demos.scene import BAR, Options
from demos.survivors import parts
from demos.survivors.scene import BLAST_REACH, SurvivorsScene
from ecsphys import Health, Vec2
from ecsphys.viewer import open_window
from tests.demos.test_cli import python

WALKER, _, BRUTE = parts.BREEDS
CENTRE = parts.SIZE / 2

pytestmark = pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")


def run(scene, steps):
    for _ in range(steps):
        scene.step()


def test_the_horde_closes_in_and_never_thins(start):
    scene = start(SurvivorsScene)

    def distances():
        places = scene.physics.bodies(parts.ENEMY).position
        assert len(places) == 3000 and (places > 0).all() and (places < parts.SIZE).all()
        return np.hypot(*(places - scene.hero.transform.position).T)

    before = distances().mean()
    scene.play(480)
    assert distances().mean() < before - 150
    assert scene.slain > 200 and scene.hero.level > 1 and scene.hero.alive


def test_a_shot_hurts_one_more_than_it_pierces_and_a_miss_expires(start):
    scene = start(SurvivorsScene, count=0)
    scene.hero.reload = 99
    row = [parts.spawn_enemy(BRUTE, CENTRE + Vec2(80 + 40 * n, 0), 0) for n in range(5)]
    for way in (Vec2(1, 0), Vec2(0, 1)):
        parts.spawn_shot(scene.entity, CENTRE, way, 2)
    run(scene, 30)
    assert [esper.component_for_entity(it, Health).points for it in row] == [80, 80, 80, 90, 90]
    assert len(scene.physics.bodies(parts.SHOT).entity) == 1
    run(scene, 10)
    assert len(scene.physics.bodies(parts.SHOT).entity) == 0


def test_a_blast_kills_the_near_throws_the_rest_and_recharges(start):
    scene = start(SurvivorsScene, count=0)
    near, edge, far = (
        parts.spawn_enemy(WALKER, CENTRE + Vec2(0, y), 0) for y in (40, -200, BLAST_REACH + 9)
    )
    scene.blast()
    scene.blast()
    horde = scene.physics.bodies(parts.ENEMY)
    speeds = dict(zip(horde.entity.tolist(), horde.velocity[:, 1].tolist(), strict=True))
    assert not esper.entity_exists(near) and scene.slain == 1
    assert (speeds[edge], speeds[far]) == pytest.approx((-1000 / 3**0.5, 0))


def test_pickups_in_reach_are_drawn_in(start):
    scene = start(SurvivorsScene, count=0)
    scene.hero.health.points = 50
    for pickup, x in ((parts.GEM, 150), (parts.MEDKIT, -100), (parts.GEM, 250)):
        parts.spawn_pickup(pickup, CENTRE + Vec2(x, 0))
    run(scene, 60)
    assert (scene.hero.gems, scene.hero.health.points) == (1, 70)
    assert len(scene.physics.bodies(parts.PICKUP).entity) == 1


@pytest.mark.parametrize("rate", [30, 60, 240])
def test_a_bite_hurts_by_the_second_until_the_hero_falls(rate):
    scene = SurvivorsScene(Options({"dt": 1 / rate}, count=0))
    scene.hero.reload = 99
    parts.spawn_enemy(BRUTE, CENTRE + Vec2(parts.HERO_RADIUS + BRUTE.radius, 0), 0)
    run(scene, 2 * rate)
    assert scene.hero.health.points == pytest.approx(100 - 2 * BRUTE.bite, abs=1)
    run(scene, 5 * rate)
    assert scene.status().startswith("fell after 6 s")
    scene.close()


@pytest.fixture
def pygame(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    return pytest.importorskip("pygame")


@pytest.fixture
def player(pygame):
    window = open_window("survivors", library="pygame")
    player = DemoPlayer("survivors", SurvivorsScene(Options(count=300)), window)
    yield player
    player.scene.close()
    window.close()


@pytest.fixture
def press(pygame, player):
    def press(name, frames=0, rate=60):
        key = pygame.key.key_code(name)
        player.window.handle(pygame.Event(pygame.KEYDOWN, key=key), player)
        for _ in range(frames):
            player.update(1 / rate)
        player.window.handle(pygame.Event(pygame.KEYUP, key=key), player)
        player.draw()
        return pygame.surfarray.array3d(player.window.surface)[:, BAR:-BAR]

    return press


def test_the_shared_keys(player, press):
    first = press("f1")
    press("f1", 3)
    paused = press("p", 5)
    assert player.scene.frame == 3 and (press("f1", 7, 144) == paused).all()
    press("n", 5)
    assert player.scene.frame == 4
    assert (press("o") != press("o")).any(axis=2).sum() > 500
    press("p", 5)
    assert player.scene.frame == 9
    press("g")
    press("h")
    again = press("r")
    gc.collect()
    assert (again == first).all() and player.scene.physics.config.grid == "loose"
    assert player.running and not player.shows_help
    press("escape")
    assert not player.running


@pytest.mark.parametrize("rate", [30, 60, 240])
def test_running_and_slow_motion_keep_their_pace(player, press, rate):
    press("w", rate, rate)
    assert player.scene.frame == 60
    assert player.scene.hero.transform.position == pytest.approx(CENTRE - (0, 190), abs=2)
    press("left shift", rate, rate)
    assert player.scene.frame == 75


def test_blast_zoom_and_the_end(player, press):
    press("space")
    assert player.scene.hero.blast_reload > 0
    for _ in range(9):
        alive = press("e")
    assert player.game.camera.zoom == 2.2
    player.scene.hero.health.points = 0
    assert (press("f1") != alive).any(axis=2).sum() > 50_000


def test_a_run_in_a_window_plays_as_a_headless_one(pygame, capsys):
    summaries = []
    for flags in ([], ["--headless"]):
        assert main(["survivors", "--frames", "40", *flags]) == 0
        summaries.append(capsys.readouterr().out.partition(" step ")[0])
    assert summaries[0] == summaries[1] and "after 40 steps" in summaries[0]


def test_a_screenshot_needs_no_display(tmp_path, monkeypatch):
    pygame = pytest.importorskip("pygame")
    monkeypatch.setenv("SDL_VIDEODRIVER", "missing")
    shot = tmp_path / "shot.png"
    done = python("-m", "demos", "survivors", "--frames", "9", "--headless", "--screenshot", shot)
    assert (done.returncode, done.stderr) == (0, "")
    assert (
        pygame.mask.from_threshold(pygame.image.load(shot), (153, 114, 219), (2, 2, 2)).count()
        > 2000
    )


@pytest.fixture
def without_arcade(monkeypatch):
    monkeypatch.setitem(sys.modules, "arcade", None)


def test_a_window_that_cannot_open_gets_one_line(pygame, without_arcade, monkeypatch, capsys):
    monkeypatch.setenv("SDL_VIDEODRIVER", "missing")
    assert main(["survivors", "--frames", "3"]) == 0
    out, err = capsys.readouterr()
    assert "pygame can't open a window" in err and err.count("\n") == 1 and "after 3 steps" in out


def test_a_window_that_nobody_could_see_is_not_waited_on(
    pygame, without_arcade, monkeypatch, capsys
):
    pygame.display.init()  # on the dummy driver, as SDL may choose by itself
    monkeypatch.delenv("SDL_VIDEODRIVER")
    monkeypatch.setenv("DISPLAY", "unused")
    assert main(["survivors", "--frames", "3"]) == 0
    assert "can't open a window (there is no display)" in capsys.readouterr().err
