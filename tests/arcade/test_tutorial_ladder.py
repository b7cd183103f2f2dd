"""The ladder in docs/platformer.md."""

import pytest

from .test_tutorial import bigger_game, blocks, play, run  # noqa: F401

# ruff: noqa: F811


def test_she_does_not_bob_at_the_top(bigger_game):
    from arcade import key

    bigger_game.place.position = 13.5 * 64, 10 * 64 + 30
    play(bigger_game, 200, key.UP)
    heights = {play(bigger_game, 1, key.UP) for _ in range(30)}
    assert len(heights) == 1 and heights.pop() == pytest.approx(16 * 64 + 30, abs=6)
