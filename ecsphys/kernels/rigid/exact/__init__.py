"""The exact solver, which solves some bodies' constraints all at once.

`system.py` states a problem, and `newton.py` solves it. Each of its steps is a sparse block L D Lᵀ,
in `blocks.py`, in an order that `ordering.py` has found.
"""
