"""Teaches Numba the kernels' types: vectors and lanes as values; structs and tables as pointers."""

from . import columns, lanes, ranges, structs, tables, vectors
from .builtins import BUILTINS
from .types import declare, numba_type

__all__ = [
    "BUILTINS",
    "columns",
    "declare",
    "lanes",
    "numba_type",
    "ranges",
    "structs",
    "tables",
    "vectors",
]
