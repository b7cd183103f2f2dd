"""`BuildError`."""


class BuildError(Exception):
    """The module can't be built. The message says why, and what to do."""
