"""Editing a pixel map and reading its pieces, which need no world."""

from ..base.decorators import entry
from ..base.elementary import heading
from ..base.memory import Vec
from ..geometry.carving import commit_edit, draft_edit
from ..geometry.chunks import chunk_at, chunks_near, forget_changed
from ..state.pixels import PixelRecord
from ..state.shapes import ShapeRecord


@entry
def draft_pixels(
    ground: ShapeRecord,
    shape: ShapeRecord,
    x: float,
    y: float,
    angle: float,
    flip: bool,
    filling: bool,
) -> tuple[int, int, int, int]:
    """It gives the first and last column and row of the chunks that may change."""
    draft_edit(ground, shape, Vec(x, y), heading(angle), flip, filling)
    return chunks_near(ground.pixels, ground.pixels.changed)


@entry
def commit_pixels(image: PixelRecord) -> float:
    return commit_edit(image)


@entry
def forget_pixels(image: PixelRecord) -> None:
    """Python is about to write the pixels in `changed`."""
    forget_changed(image)


@entry
def trace_chunks(image: PixelRecord, left: int, bottom: int, right: int, top: int) -> None:
    for row in range(bottom, top + 1):
        for column in range(left, right + 1):
            chunk_at(image, column, row)
