"""pyproject.toml puts this folder on the path, so it holds nothing but the build backend."""
