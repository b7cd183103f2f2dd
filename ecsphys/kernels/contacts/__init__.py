"""The narrow phase: pair tests, terrain, tile borders, and contacts that last from step to step."""
