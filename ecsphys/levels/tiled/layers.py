"""A map's tree of layers as a flat list, and a caller's choice from it."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ...checks import unknown
from ..errors import LevelError, within
from ..fields import Fields
from ..figures import Point
from ..limits import MAX_DEPTH
from ..names import LayerPath, layers_named, spelled
from ..options import Options
from .properties import properties_of

_KINDS = ("tilelayer", "objectgroup", "imagelayer", "group")


class Layer(NamedTuple):
    fields: Fields
    kind: str
    path: LayerPath
    offset: Point
    """The layer's offset in the file's pixels, including the offsets of its groups."""
    properties: tuple[Mapping[str, Any], ...]
    """The properties of the layer's groups, outermost first, and then the layer's own."""

    @property
    def label(self) -> str:
        return f"layer {spelled(self.path)!r}"


def chosen_layers(
    tiled_map: Fields, choice: Mapping[str, Mapping[str, Any]] | None, options: Options
) -> list[tuple[Layer, Options]]:
    """The chosen layers and groups, bottom first, each with the options that it starts from."""
    layers = list(_inside(Layer(tiled_map, "group", (), (0.0, 0.0), ())))
    paths = [layer.path for layer in layers]
    if choice is None:
        chosen = dict.fromkeys(paths, options)
    else:
        chosen = {}
        for name, keywords in choice.items():
            for path in layers_named(name, paths):
                chosen[path] = chosen.get(path, options).with_keywords(keywords)
    result = []
    for layer in layers:
        if layer.path in chosen:
            own = chosen[layer.path]
            with within(layer.label):
                for properties in layer.properties:
                    own = own.with_properties(properties)
            result.append((layer, own))
    return result


def _inside(group: Layer) -> Iterator[Layer]:
    if len(group.path) > MAX_DEPTH:
        raise LevelError(f"groups are nested more than {MAX_DEPTH} deep; use fewer groups")
    for fields in group.fields.children("layers"):
        path = (*group.path, fields.text("name", ""))
        with within(f"layer {spelled(path)!r}"):
            kind = fields.text("type")
            if kind not in _KINDS:
                raise LevelError(f"{unknown('layer type', kind, _KINDS)}, or save the map again")
            x, y = group.offset
            offset = x + fields.number("offsetx", 0), y + fields.number("offsety", 0)
            layer = Layer(fields, kind, path, offset, (*group.properties, properties_of(fields)))
        yield layer
        if kind == "group":
            yield from _inside(layer)
