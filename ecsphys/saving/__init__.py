"""Whole worlds: rolling entities back, and save files."""
