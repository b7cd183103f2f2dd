"""Makes a stage of any Tiled map, by guessing from its names what each part is for."""

import re
import statistics
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import esper

from ecsphys import Body, Level, LevelError, LevelObject, Shape, TileMap, Vec2, load_tiled

from .things import HAZARD, HERO, LADDER, PICKUP, TILE, Coin, Crate, Patrol, Role, Stage

_WORDS = {
    Role.LADDER: r"ladder|rope|climb",
    Role.CRATE: r"crate|pushable|dynamic",
    Role.COIN: r"coin|gem|item|pick ?up|collect|treasure",
    Role.HAZARD: r"hazard|spike|lava|water|death|deadly|danger|kill|trap|don ?t touch",
    Role.MOVER: r"moving|mover|lift|elevator",
    Role.ONE_WAY: r"one ?way|(jump|drop) ?(through|thru)|semi ?solid",
    Role.SCENERY: r"back|foreground|front|[bf]g\b|decor|scenery|sky|cloud|parallax|enem|trigger",
}
_START = r"\b(start|spawn|player|hero)\b"
_SENSOR = {"sensor": True, "mask": HERO}
_OPTIONS: dict[Role, dict[str, Any]] = {
    Role.SOLID: {},
    Role.ONE_WAY: {"one_way": True},
    Role.MOVER: {"separate": True},
    Role.CRATE: {"separate": True},
    Role.LADDER: _SENSOR | {"layer": LADDER},
    Role.COIN: _SENSOR | {"layer": PICKUP, "separate": True},
    Role.HAZARD: _SENSOR | {"layer": HAZARD},
    Role.SCENERY: {"collide": False},
}
_FRAMES_A_SECOND = 60
"""arcade's `change_x` and `change_y` are pixels a frame."""


def _words(name: str) -> str:
    """Makes "moving platforms" of "MovingPlatforms_2"."""
    return " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)).lower()


def role_named(*names: str) -> Role | None:
    """The role that the first telling name suggests."""
    for words in map(_words, names):
        for role, pattern in _WORDS.items():
            if re.search(rf"\b({pattern})", words):
                return role
    return None


def load_stage(path: Path | str) -> Stage:
    """Load a map at the scale that makes its cells `TILE` wide. An unknown layer is solid."""
    survey = load_tiled(path)
    scale = TILE / _cell_size(survey)
    roles = _layer_roles(survey)
    survey.unload()
    options = {f"/{layer}": _OPTIONS[role] for layer, role in roles.items()}
    level = load_tiled(path, options, scale=scale)
    stage = Stage(level.name, level.bounds, level=level, path=level.path, scale=scale)
    for layer, role in roles.items():
        stage.roles |= dict.fromkeys(level.entities_in(f"/{layer}"), role)
    for item in level.objects:
        if re.search(_START, _words(f"{item.name} {item.class_name}")):
            stage.start = item.center - Vec2(0, item.size.y / 2)
            _drop(stage, item.entities)
        elif item.entities:
            _cast(stage, item)
    return stage


def _cell_size(level: Level) -> float:
    for entity in level.entities:
        if (tilemap := esper.try_component(entity, TileMap)) is not None:
            return tilemap.tile_size
    # A map with no plain square tiles has only its objects to go by.
    sides = [min(item.size) for item in level.objects if min(item.size) >= 4]
    return statistics.median(sides or [TILE])


def _layer_roles(level: Level) -> dict[str, Role]:
    groups = {layer.rpartition("/")[0] for layer in level.layers}
    roles = {
        layer: role_named(*reversed(layer.split("/"))) or Role.SOLID
        for layer in level.layers
        if layer not in groups
    }
    filled = [layer for layer in roles if level.entities_in(f"/{layer}")]
    if not filled:
        raise LevelError(f"{level.path}: the map is empty; paint some ground in a tile layer")
    if not any(roles[layer] in (Role.SOLID, Role.ONE_WAY) for layer in filled):
        # There has to be ground, whatever it is called.
        roles[max(filled, key=lambda layer: roles[layer] is Role.SCENERY)] = Role.SOLID
    return roles


def _drop(stage: Stage, entities: tuple[int, ...]) -> None:
    for entity in entities:
        esper.delete_entity(entity)
        del stage.roles[entity]


def _cast(stage: Stage, item: LevelObject) -> None:
    """Give an object its role: by its own class or name, or else by its layer."""
    properties = {key.lower(): value for key, value in item.properties.items()}
    role = role_named(item.class_name, item.name) or stage.roles[item.entities[0]]
    if role is Role.SOLID and properties.keys() & {"change_x", "change_y"}:
        role = Role.MOVER
    kept = {Role.SCENERY: 0, Role.COIN: 1, Role.CRATE: 1}.get(role, len(item.entities))
    _drop(stage, item.entities[kept:])
    for entity in item.entities[:kept]:
        if role is not stage.roles[entity]:
            options = {key: value for key, value in _OPTIONS[role].items() if key != "separate"}
            shape = esper.component_for_entity(entity, Shape)
            esper.add_component(entity, shape.replace(**options))
            stage.roles[entity] = role
        if role is Role.COIN:
            esper.add_component(entity, Coin(round(_number(stage, item, properties, "points", 1))))
        elif role is Role.CRATE:
            esper.add_component(entity, Body(mass=0.6))
            esper.add_component(entity, Crate(item.center))
        elif role is Role.MOVER:
            stage.set_moving(entity, _patrol(stage, item, properties))


def _number(
    stage: Stage, item: LevelObject, properties: Mapping[str, Any], key: str, default: float
) -> float:
    value = properties.get(key, default)
    try:
        if abs(number := float(value)) < 1e9:
            return number
    except (TypeError, ValueError):
        pass
    raise LevelError(
        f"{stage.path}: an object in the layer {item.layer!r} has the property {key!r} set to "
        f"{value!r}; make it a number"
    )


def _patrol(stage: Stage, item: LevelObject, properties: Mapping[str, Any]) -> Patrol:
    """Follow arcade's properties for moving platforms. With none, go two cells each way."""

    def read(key: str, default: float) -> float:
        return _number(stage, item, properties, key, default)

    change = Vec2(read("change_x", 0), read("change_y", 0))
    axis = int(abs(change.y) > abs(change.x))
    along, names = ((Vec2(1, 0), ("left", "right")), (Vec2(0, 1), ("bottom", "top")))[axis]
    low, high = (item.center[axis] + side * item.size[axis] / 2 for side in (-1, 1))
    back = read(f"boundary_{names[0]}", low - 2 * TILE) - low
    forth = read(f"boundary_{names[1]}", high + 2 * TILE) - high
    if not back <= 0 <= forth:
        # Boundaries are in the pixels of the game that the map was made for, at its own scale.
        back, forth = -2 * TILE, 2 * TILE
    if change[axis] < 0:
        back, forth = forth, back
    speed = (abs(change[axis]) or 1.5) * _FRAMES_A_SECOND
    return Patrol(item.center + along * back, item.center + along * forth, speed)
