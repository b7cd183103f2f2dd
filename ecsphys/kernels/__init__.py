"""The compiled pipeline. It knows nothing of esper: one `World` struct goes in and comes out.

Importing this package declares every kernel. `load_kernels` then makes them ready to run.
"""

from . import broad, cells, hits, motion, narrow, queries, response, rows, shelves
from .runtime import load_kernels

__all__ = [
    "broad",
    "cells",
    "hits",
    "load_kernels",
    "motion",
    "narrow",
    "queries",
    "response",
    "rows",
    "shelves",
]
