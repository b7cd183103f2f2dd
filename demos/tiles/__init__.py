"""A course of slopes and curves that nothing snags on."""
