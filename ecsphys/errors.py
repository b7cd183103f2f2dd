"""The error for a world that has outgrown a stated limit."""


class LimitError(ValueError):
    """Raised when a value or a world exceeds one of the limits in docs/reference.md.

    A call that raises it has changed nothing. A step that raises it is undone, and the world can
    step again once you have removed the cause.
    """

    entity: int | None = None
    """The id of an entity at fault if a step raised the error, or else None."""
