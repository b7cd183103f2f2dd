"""Joints. Each kind has a file, which says what it is made of: a point and some axes.

`point.py` and `axis.py` solve those, and `solver.py` runs them all through the substeps.
"""
