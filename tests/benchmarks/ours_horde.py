"""Whole frames of the `survivors` demo without drawing, and its rules as plain data for a peer."""

import dataclasses
from types import SimpleNamespace

import esper

from demos.scene import Options
from demos.survivors import parts, scene, systems
from ecsphys import Transform, Vec2

from .timing import measure_horde


def time_frames(grid, frames, count=None):
    game = scene.SurvivorsScene(Options(count=count))
    try:
        game.physics.configure(grid=grid)
        return measure_horde(game, frames)
    finally:
        game.close()


def rules(count=None):
    """The demo's numbers, its walls as convex outlines, and where its enemies start."""
    numbers = {
        name: value
        for module in (parts, scene, systems)
        for name, value in vars(module).items()
        if name.isupper() and isinstance(value, int | float)
    }
    game, arena = scene.SurvivorsScene(Options(count=count)), parts.arena()
    enemies = [
        (parts.BREEDS.index(breed), tuple(at.position))
        for _, (breed, at) in sorted(esper.get_components(parts.Breed, Transform))
    ]
    game.close()
    walls = [
        [tuple((point + Vec2(column, row)) * parts.CELL) for point in outline]
        for column in range(arena.columns)
        for row in range(arena.rows)
        if (outline := _upside_down(arena[column, arena.rows - 1 - row]))
    ]
    breeds = [SimpleNamespace(**dataclasses.asdict(breed)) for breed in parts.BREEDS]
    return SimpleNamespace(
        **numbers, size=tuple(parts.SIZE), breeds=breeds, enemies=enemies, walls=walls
    )


def _upside_down(tile):
    return [Vec2(point.x, 1 - point.y) for point in tile.outline(6)]
