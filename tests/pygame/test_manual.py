"""Plays the game in docs/pygame.md."""

import collections
import types

import esper
import pytest

from ecsphys import Transform
from tests.manual.editions import DOCS, read, sources

pygame = pytest.importorskip("pygame")

PAGE = read(DOCS / "pygame.md")


@pytest.fixture
def play(monkeypatch, edition):
    """Runs the game as it is written. A generator holds its keys, and yields for each frame."""

    def play(script, rate=60):
        names, held = {"__name__": "__main__"}, collections.defaultdict(bool)
        frames = script(names)

        def flip():
            held.clear()
            if (keys := next(frames, None)) is None:
                pygame.event.post(pygame.Event(pygame.QUIT))
            else:
                held.update(dict.fromkeys(keys, True))

        timer = types.SimpleNamespace(tick=lambda most: 1000 / rate)
        monkeypatch.setattr(pygame, "Clock", lambda: timer)
        monkeypatch.setattr(pygame.key, "get_pressed", lambda: held)
        monkeypatch.setattr(pygame.display, "flip", flip)
        (source,) = sources(edition / "pygame.md")
        exec(source, names)
        return names

    return play


@pytest.mark.parametrize("rate", [30, 60, 240])
def test_the_game_can_be_won(play, rate):
    def script(game):
        place = esper.component_for_entity(game["hero"], Transform)
        for x, keys in (
            (430, []),
            (445, [pygame.K_SPACE]),
            (625, []),
            (640, [pygame.K_SPACE]),
            (900, []),
        ):
            for _ in range(3 * rate):
                if place.x < x:
                    yield [pygame.K_RIGHT, *keys]
        for _ in range(rate):
            yield []
        middle = game["camera"].to_screen(place.position)
        assert game["screen"].get_at(middle) == pygame.Color("tomato")

    game = play(script, rate)
    assert game["words"] == "You win!", game["coins"]


def test_a_paused_game_stands_still_and_shows_the_overlay(play):
    pictures = []

    def script(game):
        for key in (pygame.K_F1, pygame.K_p, pygame.K_F1, pygame.K_o):
            pygame.event.post(pygame.Event(pygame.KEYDOWN, key=key))
            for _ in range(7):
                yield [pygame.K_RIGHT]
            pictures.append(pygame.image.tobytes(game["screen"], "RGB"))

    play(script, 144)
    _, paused, later, overlaid = pictures
    assert paused == later != overlaid


def test_the_manual_has_every_public_name():
    import ecsphys.pygame

    assert [name for name in ecsphys.pygame.__all__ if f"`{name}(" not in PAGE] == []
