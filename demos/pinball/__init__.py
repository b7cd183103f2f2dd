"""A pinball table: flippers, bumpers, and lanes of curved tiles."""
