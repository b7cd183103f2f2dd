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
    copy_bounds,
    lower,
    prefetch,
    struct,
    upper,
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
    "copy_bounds",
    "entry",
    "inline",
    "kernel",
    "load_kernels",
    "lower",
    "prefetch",
    "struct",
    "upper",
]
