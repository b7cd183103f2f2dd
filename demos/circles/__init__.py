"""Thousands of circles of mixed sizes, bouncing among polygons."""
