"""The pixels of a `PixelMap`: their memory, and the blocks of them that snapshots share."""

import ctypes
import functools
import hashlib
import weakref
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import checks, native
from ..errors import LimitError
from ..kernels.base.limits import MAX_MAP_CELLS
from ..kernels.state.pixels import CHUNK, FULL_COVERAGE, Chunk, PixelRecord, Span, Trapezoid
from ..packing import release_tables

BLOCK = 64
"""The side of the squares in which snapshots hold pixels."""

_TRAPEZOID = np.dtype(Trapezoid)


def checked_pixels(pixels: Any) -> NDArray[np.uint8]:
    """Return a new array of each pixel's coverage, from 0 to 255."""
    try:
        array = np.asarray(pixels)
    except ValueError:
        raise ValueError("pixels is ragged; give every row the same length") from None
    if array.dtype.kind not in "biu":
        way_out = (
            "scale it, and use astype('uint8')" if array.dtype.kind == "f" else "pass an array"
        )
        raise TypeError(
            f"pixels must hold bools, or whole numbers from 0 to 255, not {array.dtype} values "
            f"({checks.shown(pixels)}); {way_out}"
        )
    if array.ndim != 2 or array.size == 0:
        way_out = "; take one channel, as with pixels[:, :, 3]" * (array.ndim == 3)
        raise ValueError(f"pixels must be one or more rows, not of shape {array.shape}{way_out}")
    if array.size > MAX_MAP_CELLS:
        raise LimitError(f"there are {array.size:,} pixels, over {MAX_MAP_CELLS:,}; split the map")
    if array.dtype.kind == "b":
        return np.asarray(np.multiply(array, FULL_COVERAGE, dtype=np.uint8, order="C"))
    least, most = int(array.min()), int(array.max())
    if least < 0 or most > FULL_COVERAGE:
        raise ValueError(f"pixels has the value {least if least < 0 else most}; use 0 to 255")
    if most == 1 and least == 0:
        raise ValueError(
            "pixels holds only 0 and 1, but a solid pixel is 128 to 255; pass pixels > 0 instead"
        )
    return np.array(array, np.uint8, order="C")


class Block(NamedTuple):
    data: bytes
    digest: bytes


Blocks = tuple[tuple[Block, ...], ...]


def _block(data: bytes) -> Block:
    return Block(data, hashlib.blake2b(data, digest_size=8).digest())


@functools.lru_cache(16)
def _even_block(value: bytes, size: int) -> Block:
    return _block(value * size)


class Raster:
    """Owns the pixels, bottom row first, and the kernels' record of them."""

    def __init__(self, pixels: NDArray[np.uint8]) -> None:
        self.pixels, (height, width) = pixels, pixels.shape
        self.chunks = np.zeros((height // CHUNK + 1, width // CHUNK + 1), Chunk)
        self.record = record = PixelRecord(width=width, height=height, generation=1)
        record.columns, self.address = self.chunks.shape[1], ctypes.addressof(record)
        record.pixels.point_at(pixels.reshape(-1))
        record.chunks.point_at(self.chunks.reshape(-1))
        weakref.finalize(self.chunks, release_tables, native.free, [record]).atexit = False
        self._blocks: Blocks = ()
        self._edited: set[tuple[int, int]] = set()  # the blocks that may differ from those

    def note_changed(self) -> None:
        """The pixels in the record's `changed` are about to be written."""
        span = self.record.changed
        for row in range(span.bottom // BLOCK, span.top // BLOCK + 1) if self._blocks else ():
            columns = range(span.left // BLOCK, span.right // BLOCK + 1)
            self._edited.update((row, column) for column in columns)

    def _view(self, row: int, column: int) -> NDArray[np.uint8]:
        return self.pixels[row * BLOCK : (row + 1) * BLOCK, column * BLOCK : (column + 1) * BLOCK]

    def _copy(self, row: int, column: int) -> Block:
        data = self._view(row, column).tobytes()
        even = _even_block(data[:1], len(data)) if data[0] in (0, FULL_COVERAGE) else None
        return even if even and even.data == data else _block(data)

    def freeze(self) -> Blocks:
        """Copy the blocks that have been edited since the last call, and share the rest."""
        if not self._blocks:
            rows, columns = (range(-(-size // BLOCK)) for size in self.pixels.shape)
            self._blocks = tuple(tuple(self._copy(r, c) for c in columns) for r in rows)
        elif self._edited:
            bands = {row: list(self._blocks[row]) for row, _ in self._edited}
            for row, column in self._edited:
                bands[row][column] = self._copy(row, column)
            self._blocks = tuple(tuple(bands.get(r, old)) for r, old in enumerate(self._blocks))
            self._edited = set()
        return self._blocks

    def thaw(self, blocks: Blocks) -> None:
        """Go back to what `freeze` once gave. It is safe to repeat."""
        for row, (wanted, held) in enumerate(zip(blocks, self._blocks, strict=True)):
            if wanted is not held:
                self._edited.update((row, c) for c, old in enumerate(held) if old is not wanted[c])
        for row, column in self._edited:
            view, left, bottom = self._view(row, column), column * BLOCK, row * BLOCK
            self.record.changed = Span(left, bottom, left + BLOCK - 1, bottom + BLOCK - 1)
            native.forget_pixels(self.address)
            view[:] = np.frombuffer(blocks[row][column].data, np.uint8).reshape(view.shape)
        self._blocks = blocks
        self._edited = set()

    def trapezoids(self, left: int, bottom: int, right: int, top: int) -> NDArray[np.void]:
        """Those of the chunks from a first column and row to a last."""
        native.trace_chunks(self.address, left, bottom, right, top)
        chunks = self.chunks[bottom : top + 1, left : right + 1].reshape(-1)
        counts = chunks["count"]
        shifts = np.repeat(chunks["first"] - (np.cumsum(counts) - counts), counts)
        return np.asarray(self.record.trapezoids.copy(_TRAPEZOID)[np.arange(len(shifts)) + shifts])
