"""`PixelMap`, ground of any outline that can be dug and built on."""

import hashlib
import math
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import checks, native
from ..kernels.state.pixels import CHUNK
from ..vector import Vec2
from .lock import LOCK
from .maps import Map, read_only
from .motion import Transform
from .options import SurfaceOptions
from .orientation import is_y_down
from .raster import Raster, checked_pixels
from .shape import Shape, checked_placing


class PixelMap(Map):
    """Ground that is made from an image and collides as one entity, with no seams.

    `pixels[row][column]` is copied, and its row 0 is the top. It holds bools, or each pixel's
    coverage from 0 to 255. The surface is the smooth contour at half coverage.

    The `Transform` is the map's bottom left corner, or its top left with `Config(y_down=True)`. A
    map can't be turned, and any `Body` that it has must be kinematic.
    """

    __slots__ = ()
    _names = ("pixel_size",)

    def __init__(
        self, pixels: ArrayLike, pixel_size: float = 1.0, **options: Unpack[SurfaceOptions]
    ) -> None:
        size, values = checks.size("pixel_size", pixel_size), checked_pixels(pixels)
        record, kept = self._make_record(Vec2(*values.shape[::-1]) * size, options)
        raster = vars(record)["raster"] = Raster(values[::-1].copy())
        record.rows, record.columns = raster.chunks.shape
        record.pixel_size, record.tile_size = size, CHUNK * size
        record.pixels = raster.address  # type: ignore[assignment]
        with LOCK:
            self._adopt(record, kept, None)

    @property
    def _raster(self) -> Raster:
        raster: Raster = self._record.raster
        return raster

    @property
    def pixels(self) -> NDArray[np.uint8]:
        """A read-only array of each pixel's coverage, indexed `[row, column]`. Row 0 is the top."""
        return read_only(self._raster.pixels)[::-1]

    @property
    def pixel_size(self) -> float:
        """The side of one of the map's pixels, in the world's."""
        return float(self._record.pixel_size)

    @property
    def columns(self) -> int:
        """The map's width, in its own pixels."""
        return int(self._raster.record.width)

    @property
    def rows(self) -> int:
        """The map's height, in its own pixels."""
        return int(self._raster.record.height)

    def carve(self, shape: Shape, transform: Transform) -> float:
        """Dig a shape out of the ground, and return the area that was removed.

        `transform` is relative to the map's own. Queries see the change at once.
        """
        return max(0.0 - self._edit(shape, transform, False), 0.0)

    def fill(self, shape: Shape, transform: Transform) -> float:
        """Add a shape to the ground, as far as the map reaches, and return the area that was added.

        `transform` is relative to the map's own. A body that it buries comes out in the next step.
        """
        return max(self._edit(shape, transform, True), 0.0)

    def _edit(self, shape: Shape, transform: Transform, filling: bool) -> float:
        placed = checked_placing(shape, transform)
        with LOCK:
            raster, size = self._raster, self._record.pixel_size
            chunks = native.draft_pixels(self._address, *placed, is_y_down(), filling)
            if raster.record.changed.right < 0:
                return 0.0
            self._note_edit(chunks)
            raster.note_changed()
            self._revise()
            return float(native.commit_pixels(raster.address) * size * size)

    def quads(
        self, bounds: tuple[float, float, float, float] | None = None, *, y_down: bool | None = None
    ) -> NDArray[np.float64]:
        """Return the ground's convex pieces, for drawing, as an array of shape (n, 4, 2).

        Their corners are relative to the map's `Transform`, and two may coincide. With `bounds` of
        (min_x, min_y, max_x, max_y), it leaves out most that are outside those. `y_down` is that of
        the current world by default.
        """
        flips = is_y_down() if y_down is None else checks.flag("y_down", y_down)
        with LOCK:
            raster, size = self._raster, self.pixel_size
            height, (rows, columns) = self.rows * size, raster.chunks.shape
            sides = (0.0, 0.0, self.columns * size, height) if bounds is None else bounds
            if not hasattr(sides, "__len__") or len(sides) != 4:
                raise TypeError(
                    f"bounds must be (min_x, min_y, max_x, max_y), not {checks.shown(bounds)}"
                )
            x0, y0, x1, y1 = (checks.number("each of the bounds", side) for side in sides)
            y0, y1 = (height - y1, height - y0) if flips else (y0, y1)
            left, bottom, right, top = (
                math.floor((side / size + 0.5) / CHUNK) for side in (x0, y0, x1, y1)
            )
            span = max(left, 0), max(bottom, 0), min(right, columns - 1), min(top, rows - 1)
            if span[0] > span[2] or span[1] > span[3]:
                return np.empty((0, 4, 2))
            pieces = raster.trapezoids(*span).view(np.float64).reshape(-1, 10)
        quads = pieces[:, [(0, 2), (1, 3), (1, 5), (0, 4)]] * size
        return quads[:, ::-1] * (1, -1) + (0, height) if flips else quads

    def __repr__(self) -> str:
        parts = f"<{self.columns} by {self.rows} pixels>", repr(self.pixel_size)
        return f"PixelMap({', '.join([*parts, *self._shown_options()])})"

    def _state(self) -> dict[str, Any]:
        own = {"columns": self._own("columns"), "pixels": self._own("pixels").tobytes()}
        return super()._state() | self._options | own

    def _restore(self, state: dict[str, Any]) -> None:
        pixels = np.frombuffer(state.pop("pixels"), np.uint8).reshape(-1, state.pop("columns"))
        # Carving can leave only zeros and ones, which the constructor would take for a mistake.
        super()._restore(state | {"pixels": np.full(pixels.shape, False)})
        self._raster.pixels[:] = pixels[::-1]

    def _capture(self) -> Any:
        if not hasattr(self, "_record"):
            return None
        return self._revision, self._raster.freeze(), self._record, self._options

    def _put_back(self, captured: Any) -> None:
        if captured is not None and captured[0] != self._revision:
            revision, blocks, record, options = captured
            self._revise()
            record.raster.thaw(blocks)
            self._adopt(record, options, revision)

    def _value_of(self, captured: Any) -> Any:
        _, blocks, record, options = captured
        digests = b"".join(block.digest for band in blocks for block in band)
        whole = hashlib.blake2b(digests, digest_size=8).digest()
        return whole, record.raster.pixels.shape, record.pixel_size, options
