"""Finds runs of neighbouring cells, so that one box or line can stand for a whole run."""

import numpy as np
from numpy.typing import NDArray


def runs(cells: NDArray[np.bool_]) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.intp]]:
    """The row, start and stop of each run of true cells along a row."""
    rows, columns = np.nonzero(np.diff(cells, axis=1, prepend=False, append=False))
    return rows[::2], columns[::2], columns[1::2]
