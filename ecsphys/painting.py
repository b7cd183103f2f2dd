"""Has the kernels paint marks into an image."""

import ctypes

import numpy as np
from numpy.typing import NDArray

from . import native
from .kernels.state.canvas import Canvas


def paint_pixels(pixels: NDArray[np.uint32], marks: NDArray[np.void], has_alpha: bool) -> None:
    """`pixels` is indexed by row, and each row is contiguous."""
    canvas = Canvas(pitch=pixels.strides[0] // 4, has_alpha=has_alpha)
    canvas.height, canvas.width = pixels.shape
    canvas.pixels.address, canvas.pixels.count = pixels.ctypes.data, canvas.pitch * canvas.height
    canvas.marks.point_at(marks)
    native.paint_marks(ctypes.addressof(canvas))
