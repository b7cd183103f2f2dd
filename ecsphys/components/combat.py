"""`Health`, `Damage` and `Projectile`."""

import math
from typing import Any

from .. import checks
from ..checks import ALL
from ..kernels.state.traits import DamageRecord, HealthRecord, ProjectileRecord
from .base import Recorded, recorded


class Health(Recorded):
    """Takes damage. Entities that share one, such as the parts of a boss, share its points."""

    __slots__ = ()
    __match_args__ = _names = ("points",)
    _record_type = HealthRecord

    points: float = recorded(
        "Health.points",
        lambda name, value: max(checks.number(name, value), 0.0),
        'Stops at 0. The damage that takes it there fires "death", which deletes nothing.',
    )

    def __init__(self, points: float) -> None:
        self._set_record(HealthRecord(checks.at_least_zero("Health.points", points)))


class Damage(Recorded):
    """Deals `base + per_depth × depth + per_speed × speed` to the `Health` of what it touches.

    It does so once per touch, in the earliest step that reaches both minimums.
    """

    __slots__ = ()
    _names = (
        "base",
        "per_depth",
        "per_speed",
        "min_depth",
        "min_speed",
        "repeat",
        "mask",
        "per_second",
    )
    _record_type = DamageRecord

    base: float = recorded("Damage.base", checks.at_least_zero, "Points for any hit.")
    per_depth: float = recorded(
        "Damage.per_depth",
        checks.at_least_zero,
        "Points a pixel. It suits crushing and grazing; equal impacts may differ in depth.",
    )
    per_speed: float = recorded(
        "Damage.per_speed", checks.at_least_zero, "Points for each pixel a second of closing speed."
    )
    min_depth: float = recorded("Damage.min_depth", checks.at_least_zero, "Pixels.")
    min_speed: float = recorded("Damage.min_speed", checks.at_least_zero, "Pixels a second.")
    repeat: bool = recorded("Damage.repeat", checks.flag, "Deal it in every step of a touch.")

    per_second: float = recorded(
        "Damage.per_second", checks.at_least_zero, "Points a second, for as long as a touch lasts."
    )

    def __init__(
        self,
        *,
        base: float = 0.0,
        per_depth: float = 0.0,
        per_speed: float = 0.0,
        min_depth: float = 0.0,
        min_speed: float = 0.0,
        repeat: bool = False,
        mask: int = ALL,
        per_second: float = 0.0,
    ) -> None:
        record = DamageRecord(
            checks.at_least_zero("Damage.base", base),
            checks.at_least_zero("Damage.per_depth", per_depth),
            checks.at_least_zero("Damage.per_speed", per_speed),
            checks.at_least_zero("Damage.min_depth", min_depth),
            checks.at_least_zero("Damage.min_speed", min_speed),
        )
        record.per_second = checks.at_least_zero("Damage.per_second", per_second)
        record.repeat = checks.flag("Damage.repeat", repeat)
        record.mask = checks.signed(checks.bits("Damage.mask", mask))
        self._set_record(record)

    @property
    def mask(self) -> int:
        """The layers that it hurts."""
        return int(self._record.mask) & ALL

    @mask.setter
    def mask(self, value: int) -> None:
        self._record.mask = checks.signed(checks.bits("Damage.mask", value))


def _pierce(name: str, value: Any) -> int:
    count = checks.whole(name, value)
    checks.at_least_zero(name, count)
    return count


class Projectile(Recorded):
    """With a `Body`: swept against everything but other projectiles and its owner.

    It reads the grid and is never in it, so queries don't see it.
    """

    __slots__ = ()
    __match_args__ = ("owner",)
    _names = ("owner", "delete_on_hit", "pierce", "lifetime")
    _record_type = ProjectileRecord

    delete_on_hit: bool = recorded(
        "Projectile.delete_on_hit",
        checks.flag,
        "Stop at the first solid and be deleted in the next step. Otherwise it bounces and slides.",
    )

    pierce: int = recorded(
        "Projectile.pierce", _pierce, "How many dynamic bodies it passes through, all told."
    )

    def __init__(
        self,
        owner: int | None = None,
        *,
        delete_on_hit: bool = True,
        pierce: int = 0,
        lifetime: float | None = None,
    ) -> None:
        record = ProjectileRecord(_owner(owner))
        record.pierce, record.lifetime = _pierce("Projectile.pierce", pierce), _lifetime(lifetime)
        record.delete_on_hit = checks.flag("Projectile.delete_on_hit", delete_on_hit)
        self._set_record(record)

    @property
    def owner(self) -> int | None:
        """The entity that it passes through."""
        return None if self._record.owner < 0 else int(self._record.owner)

    @owner.setter
    def owner(self, value: int | None) -> None:
        self._record.owner = _owner(value)

    @property
    def lifetime(self) -> float | None:
        """The seconds of flight after which it is used up, all told."""
        return None if self._record.lifetime == math.inf else float(self._record.lifetime)

    @lifetime.setter
    def lifetime(self, value: float | None) -> None:
        self._record.lifetime = _lifetime(value)


def _lifetime(value: float | None) -> float:
    return math.inf if value is None else checks.at_least_zero("Projectile.lifetime", value)


def _owner(value: int | None) -> int:
    return -1 if value is None else checks.count("Projectile.owner", value, (1 << 63) - 1)
