"""Teaches Numba the kernels' types: vectors and lanes as values; structs and tables as pointers."""

from . import bounds, columns, lanes, octets, ranges, structs, tables, vectors
from .builtins import BUILTINS
from .types import declare, numba_type

__all__ = [
    "BUILTINS",
    "bounds",
    "columns",
    "declare",
    "lanes",
    "numba_type",
    "octets",
    "ranges",
    "structs",
    "tables",
    "vectors",
]
