"""Runs the code in docs/platformer.md and docs/arcade.md."""

import esper
import pytest

from tests.manual.editions import DOCS, sources

from .gl import pixels

pytest.importorskip("arcade", exc_type=ImportError)

import arcade
from arcade import key

import ecsphys.arcade
from ecsphys import Character, Transform


@pytest.fixture
def blocks(edition):
    return lambda page: sources(edition / page)


@pytest.fixture
def run(window, monkeypatch):
    """Runs code as a script, but in the shared window and with no event loop."""
    monkeypatch.setattr(arcade, "Window", lambda *args, **kwargs: window)
    monkeypatch.setattr(window, "run", window.show_view)

    def run(sources):
        names = {"__name__": "__main__"}
        for source in sources:
            exec(source, names)
        return names

    return run


def play(game, steps, *keys):
    """Hold some keys for some steps. It gives the hero's highest point."""
    heights = []
    for symbol in keys:
        game.on_key_press(symbol, 0)
    for _ in range(steps):
        game.on_fixed_update(1 / 60)
        heights.append(game.place.y)
    for symbol in keys:
        game.on_key_release(symbol, 0)
    return max(heights)


@pytest.fixture
def game(window, run, blocks):
    run(blocks("platformer.md")[:1])
    play(window.current_view, 30)
    return window.current_view


@pytest.fixture
def bigger_game(window, run, blocks):
    first, *rest = blocks("platformer.md")
    run([first.partition("if __name__")[0], *rest])
    play(window.current_view, 30)
    return window.current_view


def test_the_game_is_short(blocks):
    assert sum(bool(line.strip()) for line in blocks("platformer.md")[0].splitlines()) <= 66


def test_the_hero_takes_coins_and_climbs_the_hill(game):
    coins = len(game.scene["Coins"])
    play(game, 130, key.RIGHT)
    assert game.character.on_floor and game.place.y == pytest.approx(5 * 64 + 30, abs=0.1)
    assert len(game.scene["Coins"]) == coins - game.score and game.score >= 3


def test_the_camera_shows_the_hero(game):
    play(game, 100, key.RIGHT)
    game.on_draw()
    x, y = map(round, game.camera.project(game.place.position))
    with_hero = pixels()[x - 10 : x + 10, y - 10 : y + 10]
    game.sprite.visible = False
    game.on_draw()
    assert (pixels()[x - 10 : x + 10, y - 10 : y + 10] != with_hero).any(axis=2).mean() > 0.9


def test_holding_the_key_jumps_higher(game):
    ground = game.place.y
    held = play(game, 70, key.SPACE) - ground
    play(game, 2, key.SPACE)
    tapped = play(game, 70) - ground
    assert held == pytest.approx(176, abs=10) and 30 < tapped < held / 2


def test_there_is_no_jump_in_mid_air_but_an_early_press_counts(game):
    play(game, 25, key.SPACE)
    play(game, 1, key.SPACE)
    assert game.body.vy < 0
    while game.place.y > 64 + 30 + 25:
        play(game, 1)
    play(game, 6, key.SPACE)
    assert game.body.vy > 600


def test_a_late_press_counts(game):
    game.place.position = 300, 7 * 64 + 30
    play(game, 5)
    while game.character.on_floor:
        play(game, 1, key.RIGHT)
    play(game, 1, key.SPACE)
    assert game.body.vy > 600


def test_the_bigger_game_has_a_ladder(bigger_game):
    game = bigger_game
    game.place.position = 13.5 * 64, 10 * 64 + 30
    play(game, 60, key.UP)
    height = game.place.y
    play(game, 30)
    assert game.place.y == height > 13 * 64


def test_the_bigger_game_has_a_lift(bigger_game):
    game = bigger_game
    lift = esper.component_for_entity(game.lift.entity, Transform)
    game.place.position = lift.x, lift.y + 70
    top = play(game, 330)
    assert game.character.floor_entity == game.lift.entity
    assert top == pytest.approx(580 + 30, abs=3) and game.place.y < top - 100


def test_the_bigger_game_has_a_one_way_floor(bigger_game):
    game = bigger_game
    ground = game.place.y
    play(game, 60, key.SPACE)
    assert game.character.on_floor and game.place.y > ground + 100
    play(game, 60, key.DOWN)
    assert game.place.y == pytest.approx(ground, abs=0.1)


def test_the_tutorial_lists_all_of_character():
    text = (DOCS / "platformer.md").read_text("utf-8")
    assert [name for name in dir(Character) if name[0] != "_" and f"`{name}" not in text] == []


def test_the_manuals_examples_draw_a_world(window, run, blocks):
    names = run(blocks("arcade.md"))
    for _ in range(120):
        window.current_view.on_update(1 / 60)
    window.current_view.on_draw()
    x, y = esper.component_for_entity(names["ball"], Transform).position
    assert y < 100 and pixels()[round(x), round(y) + 5].tolist() == [255, 80, 80]
    assert names["sprite"].bottom == pytest.approx(60, abs=0.5)


def test_the_manual_has_every_public_name():
    text = (DOCS / "arcade.md").read_text("utf-8")
    assert [name for name in ecsphys.arcade.__all__ if f"`{name}(" not in text] == []
