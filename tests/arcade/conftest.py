from .gl import window  # noqa: F401
