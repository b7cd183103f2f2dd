"""The scenes in pymunk 7. It runs in an environment of its own, since arcade pins pymunk 6.

As a program, it reads a pickled request, and pickles the answer into the file that it is given.
"""

import math
import pickle
import sys
from dataclasses import replace

import numpy as np
import pymunk

from .scenes import DT
from .timing import best_of, measure

INDEXES = (None, 2, 4)
"""Its tree, and its spatial hash with cells of this many mean radii."""


class World:
    """Infinite moments, no sleeping, and pymunk's default of 10 iterations."""

    def __init__(self, scene, index):
        self.scene, self.space = scene, pymunk.Space()
        self.space.gravity = (0, -scene.gravity)
        if index:
            self.space.use_spatial_hash(
                index * float(scene.radius.mean()), 10 * len(scene.position)
            )
        boxes = [*scene.walls(), *((centre, (8, 8)) for centre in scene.idle.tolist())]
        for (x, y), (width, height) in boxes:
            corners = [(x + i * width / 2, y + j * height / 2) for i in (-1, 1) for j in (-1, 1)]
            wall = pymunk.Poly(self.space.static_body, corners)
            wall.elasticity = 1
            self.space.add(wall)
        self.members = [self._spawn(index) for index in range(len(scene.position))]

    def _spawn(self, index):
        scene, body = self.scene, pymunk.Body(1, math.inf)
        body.position, body.velocity = (
            scene.position[index].tolist(),
            scene.velocity[index].tolist(),
        )
        radius = float(scene.radius[index])
        if scene.sides:
            body.angle = float(scene.angle[index])
        shape = (
            pymunk.Poly(body, scene.outline(radius)) if scene.sides else pymunk.Circle(body, radius)
        )
        shape.elasticity = scene.bounce
        self.space.add(body, shape)
        return body, shape

    def replace(self, slot, source):
        self.space.remove(*self.members[slot])
        self.members[slot] = self._spawn(source)

    def step(self):
        self.space.step(DT)

    def read_positions(self):
        return [body.position for body, _ in self.members]

    def state(self):
        return np.array(self.read_positions()), np.array(
            [body.velocity for body, _ in self.members]
        )


def time_steps(scene, steps):
    """The timing with the index that wins a short trial."""
    trial = replace(scene, settle=min(scene.settle, 150))
    best = min(INDEXES, key=lambda index: measure(World(trial, index), trial, 30).median)
    return measure(World(scene, best), scene, steps)


def time_rays(scene, starts, ends):
    """Seconds a ray with the better index, and the distances that the tree finds."""
    pairs = list(zip(map(tuple, starts.tolist()), map(tuple, ends.tolist()), strict=True))
    anything, seconds, distances = pymunk.ShapeFilter(), [], []
    for index in INDEXES:
        space = World(scene, index).space

        def cast_all(query=space.segment_query_first):
            return [query(start, end, 0, anything) for start, end in pairs]

        seconds.append(best_of(cast_all) / len(pairs))
        distances.append(
            [hit.alpha if hit else 1 for hit in cast_all()] * np.hypot(*(ends - starts).T)
        )
    return min(seconds), distances[0]


def version():
    return pymunk.version


if __name__ == "__main__":
    name, arguments = pickle.load(sys.stdin.buffer)
    with open(sys.argv[1], "wb") as answer:
        pickle.dump(globals()[name](*arguments), answer)
