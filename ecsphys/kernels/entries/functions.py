"""The kernels' elementary functions, so that Python's share of a scene has the same bits too."""

from ..base import elementary
from ..base.decorators import entry
from ..base.elementary import heading

_atan2, _exp = elementary.atan2, elementary.exp


@entry
def cos_sin(angle: float) -> tuple[float, float]:
    turn = heading(angle)
    return turn.x, turn.y


@entry
def atan2(y: float, x: float) -> float:
    return _atan2(y, x)


@entry
def exp(x: float) -> float:
    return _exp(x)
