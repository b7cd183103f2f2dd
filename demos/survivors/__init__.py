"""A horde shooter in pygame, steered and pushed with the bulk API."""
