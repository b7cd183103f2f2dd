"""The attributes that several kinds of joint declare alike."""

from typing import Any

from ..joint import vec2

SHARED = ("collide", "break_force", "break_torque")


def shared(*values: Any) -> dict[str, Any]:
    return dict(zip(SHARED, values, strict=True))


def given(field: str, doc: str) -> Any:
    return property(lambda joint: vec2(getattr(joint._record, field)), doc=doc)


def measured(doc: str) -> Any:
    return property(lambda joint: joint._pose().value, doc=doc)


ANCHOR = given(
    "anchor_b",
    "The point at which the joint is fixed to `b`, in world coordinates, as it was last given. "
    "For its current position, read `anchors`.",
)
