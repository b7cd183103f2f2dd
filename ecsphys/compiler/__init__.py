"""Builds the kernels into one extension module. Wheels leave this folder out.

`frontend` turns each kernel into LLVM IR with Numba, `codegen` makes one object file of it all for
a target, and `link` joins that to `module.c`. It runs in a process of its own, since it changes
Numba and llvmlite for good.
"""
