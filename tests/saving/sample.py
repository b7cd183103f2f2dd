"""The stored saves. `python -m tests.saving.sample` writes them for a format that has none yet."""

from pathlib import Path

import esper

from ecsphys import install, load_tiled
from ecsphys.saving.container import VERSION
from tests.saving import zoo
from tests.saving.game import SAMPLES, Game, build

FRAME = 70


def path_of(version, part=""):
    return Path(__file__).with_name(f"format_{version}{part}.save")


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
    esper.switch_world("values")
    physics = install()
    zoo.populate()
    with open(path_of(VERSION, "_values"), "xb") as file:
        physics.save(file, types=zoo.LISTED)
