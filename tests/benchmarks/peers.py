"""Reaches the peers: pymunk in an environment of its own, and arcade in this one."""

import os
import pickle
import subprocess
import tempfile
import venv
from pathlib import Path

import numpy as np

from .timing import best_of

ROOT = Path(__file__).parents[2]


class Pymunk:
    """Calls the functions of `pymunk_peer` in another interpreter."""

    def __init__(self, python=None):
        self.python = python or self._environment()

    @staticmethod
    def _environment():
        folder = ROOT / ".venv-pymunk"
        python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        if not (folder / "ready").exists():
            print(f"Installing pymunk 7 into {folder}")
            venv.create(folder, with_pip=True, clear=True)
            wanted = ["pymunk>=7,<8", f"numpy=={np.__version__}"]
            subprocess.run([python, "-m", "pip", "install", "--quiet", *wanted], check=True)
            (folder / "ready").touch()
        return python

    def __call__(self, name, *arguments):
        with tempfile.TemporaryDirectory() as folder:
            answer = Path(folder, "answer")
            command = [self.python, "-m", "tests.benchmarks.pymunk_peer", answer]
            subprocess.run(command, input=pickle.dumps((name, arguments)), cwd=ROOT, check=True)
            return pickle.loads(answer.read_bytes())


def time_arcade(scene):
    """Seconds for arcade to move the sprites and say which overlap, using its spatial hash.

    It has no normals, depths or response, so this is less work than a step.
    """
    import arcade

    sprites = arcade.SpriteList(use_spatial_hash=True, spatial_hash_cell_size=16, lazy=True)
    for position, velocity in zip(
        scene.position.tolist(), (scene.velocity / 60).tolist(), strict=True
    ):
        sprite = arcade.SpriteCircle(4, arcade.color.WHITE)
        sprite.position, sprite.velocity = tuple(position), tuple(velocity)
        sprites.append(sprite)

    def step():
        sprites.update()
        return [arcade.check_for_collision_with_list(sprite, sprites) for sprite in sprites]

    return best_of(step, 3)
