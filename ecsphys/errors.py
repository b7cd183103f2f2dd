"""The error for a world that has outgrown a stated limit."""


class LimitError(ValueError):
    """A value or a world is past one of the limits in docs/reference.md.

    A step that raises it has been taken back. Mend the cause and the world steps on.
    """

    entity: int | None = None
    """If a step raised it, an entity at fault."""
