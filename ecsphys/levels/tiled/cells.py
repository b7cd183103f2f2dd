"""Decodes a tile layer's data, never to more bytes than the layer says it has."""

import base64
import importlib
import io
import re
import zlib

import numpy as np

from ...checks import unknown
from ..builder import Allowance
from ..errors import LevelError, within
from ..fields import Fields
from ..limits import MAX_NUMBER
from ..patches import Codes, Patch, codes_from_list, joined, shaped
from .tilesets import ID_BITS

_NOT_CSV = re.compile(r"[^0-9, \t\r\n]")


def read_patches(layer: Fields, tiled_map: Fields, allowance: Allowance) -> list[Patch]:
    """The global tile ids of a layer, with their flip bits."""
    if "chunks" in layer:
        chunks = []
        for chunk in layer.children("chunks"):
            column, row = (chunk.integer(key, least=-int(MAX_NUMBER)) for key in "xy")
            with within(f"chunk ({column}, {row})"):
                size = chunk.integer("width"), chunk.integer("height")
                codes = _decode(chunk.value("data"), layer, *size, allowance)
            if codes.any():
                chunks.append(Patch(column, row, codes))
        return list(joined(chunks))
    data = layer.raw.get("data")
    if tiled_map.flag("infinite") and not (data.strip() if isinstance(data, str) else data):
        return []
    columns, rows = (layer.integer(key, tiled_map.integer(key, 0)) for key in ("width", "height"))
    return [Patch(0, 0, _decode(layer.value("data"), layer, columns, rows, allowance))]


def _decode(data: object, layer: Fields, columns: int, rows: int, allowance: Allowance) -> Codes:
    allowance.spend(columns * rows)
    encoding = layer.text("encoding", "").strip().lower()
    if not isinstance(data, str):
        codes = codes_from_list(data)
    elif encoding == "base64":
        codes = _from_base64(data, layer.text("compression", "").strip().lower(), columns * rows)
    elif encoding in ("csv", ""):
        codes = _from_csv(data)
    else:
        problem = unknown("encoding", encoding, ("csv", "base64"))
        raise LevelError(f"{problem}, as the map's Tile Layer Format in Tiled")
    # A cell with flip bits but no id is empty.
    return shaped(codes * (codes & ID_BITS != 0), columns, rows)


def _from_csv(text: str) -> Codes:
    if stray := _NOT_CSV.search(text):
        near = text[max(0, stray.start() - 8) : stray.end() + 8]
        raise LevelError(f"the CSV data is corrupt near {near!r}; save the map again")
    text = text.replace(",", " ").strip()
    # Floats hold any id exactly and can't wrap round, however many digits a corrupt one has.
    numbers = np.fromstring(text, dtype=np.float64, sep=" ") if text else np.zeros(0)
    if numbers.max(initial=0) >= 2**32:
        raise LevelError(f"a cell holds {numbers.max():.0f}, which is not a tile")
    return numbers.astype(np.uint32)


def _from_base64(text: str, compression: str, cells: int) -> Codes:
    try:
        data = base64.b64decode("".join(text.split()), validate=True)
    except ValueError as error:
        raise _corrupt("base64", error) from None
    # Inflate one byte more than the layer holds. That reveals excess data without inflating it all.
    most = 4 * cells + 1
    if compression in ("zlib", "gzip"):
        data = _inflate(data, most, compression)
    elif compression == "zstd":
        data = _inflate_zstd(data, most)
    elif compression:
        problem = unknown("compression", compression, ("zlib", "gzip", "zstd"))
        raise LevelError(f"{problem}, as the map's Tile Layer Format in Tiled")
    if len(data) >= most:
        raise LevelError(f"the data is larger than the layer's {cells} cells; save the map again")
    return np.frombuffer(data, "<u4", len(data) // 4).astype(np.uint32, copy=False)


def _inflate(data: bytes, most: int, compression: str) -> bytes:
    # Adding 32 accepts either header, as Tiled does.
    stream = zlib.decompressobj(zlib.MAX_WBITS + 32)
    try:
        inflated = stream.decompress(data, most)
    except zlib.error as error:
        raise _corrupt(compression, error) from None
    if len(inflated) < most and not stream.eof:
        raise _corrupt(compression, "it has no end")
    return inflated


def _inflate_zstd(data: bytes, most: int) -> bytes:
    # The standard library's module, from Python 3.14, and the package open a stream alike.
    for name in ("compression.zstd", "zstandard"):
        try:
            zstd = importlib.import_module(name)
        except ImportError:
            continue
        try:
            with zstd.open(io.BytesIO(data), "rb") as stream:
                return bytes(stream.read(most))
        except (zstd.ZstdError, EOFError) as error:
            raise _corrupt("zstd", error) from None
    raise LevelError(
        "zstd data needs Python 3.14 or the zstandard package; "
        "run `pip install zstandard`, or save the map with zlib compression"
    )


def _corrupt(what: str, cause: object) -> LevelError:
    return LevelError(f"the {what} data is cut short or corrupt ({cause}); save the map again")
