"""The stored save. `python -m tests.saving.sample` writes one for a format that has none yet."""

from pathlib import Path

import esper

from ecsphys import load_tiled
from ecsphys.saving.container import VERSION
from tests.saving.game import SAMPLES, Game, build

FRAME = 70


def path_of(version):
    return Path(__file__).with_name(f"format_{version}.save")


def build_sample():
    game = Game(build())
    level = load_tiled(SAMPLES / "cave.tmx", offset=(2000, 0))
    level.path = Path(level.path.name)
    esper.create_entity(level)
    game.play(0, FRAME)
    return game


if __name__ == "__main__":
    with open(path_of(VERSION), "xb") as file:
        build_sample().physics.save(file)
