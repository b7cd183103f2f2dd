"""Small Tiled maps, written as a test needs them."""

import base64
import gzip
import json
import zlib
from pathlib import Path

import numpy as np
import zstandard

SAMPLES = Path(__file__).parent / "samples"
PROBES = Path(__file__).parent / "probes"
HORIZONTAL, VERTICAL, DIAGONAL = 0x80000000, 0x40000000, 0x20000000
COMPRESSORS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}


def properties(**values):
    kinds = {bool: "bool", int: "int", float: "float", str: "string"}
    return [{"name": name, "type": kinds[type(it)], "value": it} for name, it in values.items()]


def outline(points, kind="polygon", **fields):
    return {kind: [{"x": x, "y": y} for x, y in points], **fields}


def tile(number, *shapes, **values):
    return {"id": number, "objectgroup": {"objects": shapes}, "properties": properties(**values)}


def tile_layer(rows, name="tiles", **fields):
    size = {"width": len(rows[0]), "height": len(rows)}
    return {"type": "tilelayer", "name": name, "data": np.ravel(rows).tolist(), **size, **fields}


def object_layer(*objects, name="objects", **fields):
    return {"type": "objectgroup", "name": name, "objects": objects, **fields}


def group(name, *layers, **fields):
    return {"type": "group", "name": name, "layers": layers, **fields}


def packed(gids, compression):
    data = COMPRESSORS[compression](np.asarray(gids, "<u4").tobytes())
    text = base64.b64encode(data).decode()
    return {"encoding": "base64", "compression": compression, "data": text}


def write_map(folder, *layers, tiles=(), cell=(32, 32), tileset=(), **fields):
    """A JSON map as large as its first tile layer, or else 10×10, with one embedded tileset."""
    size = {"tilewidth": cell[0], "tileheight": cell[1]}
    first = next((layer for layer in layers if "width" in layer), {"width": 10, "height": 10})
    sheet = {"firstgid": 1, "name": "sheet", "image": "sheet.png", "tilecount": 1000, **size}
    document = {
        "type": "map",
        "orientation": "orthogonal",
        "width": first["width"],
        "height": first["height"],
        "tilesets": [{**sheet, "tiles": tiles, **dict(tileset)}],
        "layers": layers,
        **size,
        **fields,
    }
    path = folder / "map.tmj"
    path.write_text(json.dumps(document))
    return path


def write_xml_map(folder, body, size=(2, 1), head=""):
    path = folder / "map.tmx"
    path.write_text(
        f'{head}<map orientation="orthogonal" width="{size[0]}" height="{size[1]}" tilewidth="32" '
        'tileheight="32"><tileset firstgid="1" name="sheet" tilewidth="32" tileheight="32"/>'
        f"{body}</map>",
        encoding="utf-8",
    )
    return path
