"""What kernels are written in: vectors, structs, tables and the decorators that compile them."""

from .compiler import entry, inline, kernel, load_kernels
from .memory import (
    Array,
    Float32,
    Int32,
    Ref,
    Struct,
    Table,
    UInt8,
    Vec,
    bounds_meet,
    prefetch,
    struct,
)

__all__ = [
    "Array",
    "Float32",
    "Int32",
    "Ref",
    "Struct",
    "Table",
    "UInt8",
    "Vec",
    "bounds_meet",
    "entry",
    "inline",
    "kernel",
    "load_kernels",
    "prefetch",
    "struct",
]
