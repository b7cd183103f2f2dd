"""Reaches the peers: arcade in this environment, and the others in one of their own.

arcade pins pymunk 6, which is why. As a program, this answers a pickled request in that one.
"""

import importlib
import os
import pickle
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

import numpy as np

from .timing import best_of

ROOT = Path(__file__).parents[2]


def peers_environment():
    """Its interpreter."""
    folder = ROOT / ".venv-peers"
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not (folder / "ready").exists():
        print(f"Installing pymunk 7 and Box2D 3 into {folder}")
        venv.create(folder, with_pip=True, clear=True)
        wanted = ["pymunk>=7,<8", "pyb2d3>=0.11,<0.12", f"numpy=={np.__version__}"]
        subprocess.run([python, "-m", "pip", "install", "--quiet", *wanted], check=True)
        (folder / "ready").touch()
    return python


class Peer:
    """Calls the functions of `pymunk_peer` or `box2d_peer` in another interpreter."""

    def __init__(self, engine, python=None):
        self.engine, self.python = engine, python

    def __call__(self, name, *arguments):
        with tempfile.TemporaryDirectory() as folder:
            answer, request = Path(folder, "answer"), pickle.dumps((self.engine, name, arguments))
            command = [self.python or peers_environment(), "-m", __name__, answer]
            subprocess.run(command, input=request, cwd=ROOT, check=True)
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


if __name__ == "__main__":
    engine, name, arguments = pickle.load(sys.stdin.buffer)
    function = getattr(importlib.import_module(f".{engine}_peer", __package__), name)
    Path(sys.argv[1]).write_bytes(pickle.dumps(function(*arguments)))
