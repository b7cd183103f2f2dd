"""Turns the kernels into machine code. Nothing else imports Numba."""

from .jit import load_kernels

__all__ = ["load_kernels"]
