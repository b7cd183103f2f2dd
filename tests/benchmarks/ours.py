"""The scenes in ecsphys, through its public API."""

import base64
import contextlib
import functools
import gc
import json
import tempfile
import tracemalloc
import zlib
from pathlib import Path

import esper
import numpy as np

import ecsphys
from ecsphys import Body, ChildOf, Config, Projectile, Shape, Tile, TileMap, Transform

from . import scenes
from .scenes import DT
from .timing import best_of, measure


@contextlib.contextmanager
def fresh_world():
    home = esper.current_world
    esper.switch_world("benchmark")
    try:
        yield
    finally:
        esper.switch_world(home)
        esper.delete_world("benchmark")


@functools.cache
def _part(size, bounce):
    shape = Shape.box(*size) if isinstance(size, tuple) else Shape.circle(size)
    return shape.replace(friction=0, bounce=bounce)


class World:
    def __init__(self, scene, grid):
        self.scene = scene
        self.physics = ecsphys.install(Config(grid=grid, gravity=(0, -scene.gravity)))
        for centre, size in scene.walls():
            esper.create_entity(Transform(*centre), Shape.box(*size, friction=0))
        for centre in scene.idle.tolist():
            esper.create_entity(Transform(*centre), Shape.box(8, 8))
        self.shapes = {radius: self._shape(radius) for radius in set(scene.radius.tolist())}
        self.entities = [self._spawn(index) for index in range(len(scene.position))]

    def _shape(self, radius):
        if self.scene.sides:
            return Shape.polygon(self.scene.outline(radius), friction=0, bounce=self.scene.bounce)
        return Shape.circle(radius, friction=0, bounce=self.scene.bounce)

    def _spawn(self, index):
        scene = self.scene
        transform = Transform(*scene.position[index].tolist(), float(scene.angle[index]))
        body = Body(
            *scene.velocity[index].tolist(), mass=scene.mass_of(index), rotates=scene.rotates
        )
        if not scene.parts:
            return esper.create_entity(transform, self.shapes[float(scene.radius[index])], body)
        root = esper.create_entity(transform, body)
        for centre, size in scene.parts:
            esper.create_entity(ChildOf(root, centre), _part(size, scene.bounce))
        return root

    def replace(self, slot, source):
        esper.delete_entity(self.entities[slot])
        self.entities[slot] = self._spawn(source)

    def step(self):
        esper.process(DT)

    def read_positions(self):
        return [(at.x, at.y) for _, (at, _) in esper.get_components(Transform, Body)]

    def state(self):
        bodies = self.physics.bodies()
        return bodies.position, bodies.velocity


def count_crossings(scene, steps, grid):
    with fresh_world():
        world = World(scene, grid)
        before, count = world.state()[0], 0
        for _ in range(steps):
            world.step()
            count += scenes.crossings(before, before := world.state()[0])
        return count


def time_steps(scene, steps, grid):
    with fresh_world():
        return measure(World(scene, grid), scene, steps)


def bytes_per_body(scene, grid):
    """All that Python and NumPy hold for the world, esper's share included."""
    with fresh_world():
        gc.collect()
        tracemalloc.start()
        world = World(scene, grid)
        del world.entities
        for _ in range(60):
            world.step()
        gc.collect()
        held = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
    return held / len(scene.position)


def time_rays(scene, starts, ends, grid):
    """Seconds a ray, one by one and all at once, and the distances found."""
    with fresh_world():
        physics = World(scene, grid).physics
        pairs = list(zip(map(tuple, starts.tolist()), map(tuple, ends.tolist()), strict=True))
        single = best_of(lambda: [physics.raycast(start, end) for start, end in pairs])
        many = best_of(lambda: physics.raycast_many(starts, ends))
        return single / len(pairs), many / len(pairs), physics.raycast_many(starts, ends).distance


def time_projectiles(scene, steps, grid):
    """The scene with every body a projectile that ricochets."""
    with fresh_world():
        world = World(scene, grid)
        for entity in world.entities:
            esper.add_component(entity, Projectile(delete_on_hit=False))
        return measure(world, scene, steps)


def time_map(cells, steps, grid, count=5000):
    """A step with the same bodies in the same 200×200 cave, on a map `cells` wide and high.

    It gives the timing and the bytes that the map holds for each cell.
    """
    rng = np.random.default_rng(7)
    cave = np.where(
        rng.random((200, 200)) < 0.2, rng.integers(Tile.HALF_BOTTOM, len(Tile), (200, 200)), 0
    )
    cave[[0, -1]] = cave[:, [0, -1]] = Tile.FULL
    tiles = np.tile(cave, (cells // 200, cells // 200))
    corner = (cells // 400) * 200 * 16
    scene = scenes.circles(count)
    free = np.argwhere(cave == Tile.EMPTY)[:, ::-1]
    scene.position[:] = corner + 16 * rng.permutation(free)[:count] + 8
    scene.rooms[:] = [(corner, corner, 3200)]
    with fresh_world():
        world = World(scene, grid)
        tracemalloc.start()
        esper.create_entity(Transform(), TileMap(tiles, 16, friction=0))
        held = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        return measure(world, scene, steps), held / cells**2


def load_level(cells):
    """Seconds and peak bytes, for each cell, to load a square Tiled map that is half solid."""
    gids = np.random.default_rng(8).integers(0, 2, cells * cells).astype("<u4")
    size = {"width": cells, "height": cells}
    tile = {"tilewidth": 16, "tileheight": 16}
    data = base64.b64encode(zlib.compress(gids.tobytes())).decode()
    layer = {
        "type": "tilelayer",
        "name": "a",
        "encoding": "base64",
        "compression": "zlib",
        "data": data,
    }
    tileset = {"firstgid": 1, "name": "a", "tilecount": 1, "columns": 1, "image": "a.png"}
    document = {"orientation": "orthogonal", "layers": [layer | size], "tilesets": [tileset | tile]}
    with fresh_world(), tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "map.tmj")
        path.write_text(json.dumps(document | size | tile))
        seconds = best_of(lambda: ecsphys.load_tiled(path))
        tracemalloc.start()
        ecsphys.load_tiled(path)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    return seconds / cells**2, peak / cells**2
