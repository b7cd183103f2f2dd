"""Joints. Each is made of a point and some axes, as its file in `kinds/` says.

`groups.py` gathers them into mechanisms, which `solving.py` and `placing.py` give to the exact
solver. Those that are too large for that are iterated in `mesh/`.
"""
