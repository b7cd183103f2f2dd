"""Whole worlds: rolling entities back, and save files. It is imported when first used."""
