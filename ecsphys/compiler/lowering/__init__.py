"""Teaches Numba the types in `memory`: `Vec` as a value; structs and tables as pointers."""

from . import structs, tables, vectors
from .builtins import BUILTINS
from .types import declare, numba_type

__all__ = ["BUILTINS", "declare", "numba_type", "structs", "tables", "vectors"]
