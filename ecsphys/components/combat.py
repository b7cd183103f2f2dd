"""`Health`, `Damage` and `Projectile`."""

import ctypes
import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from .. import checks
from ..checks import ALL
from ..kernels.state.traits import DamageRecord, HealthRecord, ProjectileRecord
from .base import Recorded, recorded

_LAST_ID = (1 << 63) - 1
_SETTINGS_SIZE: int = vars(DamageRecord)["victims"].offset
_NO_ARRAY = bytes(ctypes.sizeof(DamageRecord) - _SETTINGS_SIZE)


class Health(Recorded):
    """Lets an entity take damage from entities that have `Damage`.

    Entities that share one `Health`, such as the parts of a boss, share its points.
    """

    __slots__ = ()
    __match_args__ = _names = ("points",)
    _record_type = HealthRecord

    points: float = recorded(
        "Health.points",
        lambda name, value: max(checks.number(name, value), 0.0),
        "The health points that are left, never below 0. The hit that takes the last point sends "
        'the "death" event, but does not delete the entity.',
    )

    def __init__(self, points: float) -> None:
        self._set_record(HealthRecord(checks.at_least_zero("Health.points", points)))


class Damage(Recorded):
    """Makes an entity hurt the `Health` of whatever it touches.

    A hit deals `base + per_depth × depth + per_speed × speed` points. Unless `repeat` is true, it
    does so once per contact, in the first step that reaches both `min_depth` and `min_speed`.
    """

    __slots__ = ("_victims",)
    _names = (
        "base",
        "per_depth",
        "per_speed",
        "min_depth",
        "min_speed",
        "repeat",
        "mask",
        "per_second",
        "once",
        "victims",
    )
    _record_type = DamageRecord

    base: float = recorded(
        "Damage.base",
        checks.at_least_zero,
        "The points that a hit deals whatever its depth and speed. The default is 0.",
    )
    per_depth: float = recorded(
        "Damage.per_depth",
        checks.at_least_zero,
        "The points that a hit deals for each pixel of depth. It suits crushing and grazing. For "
        "impacts use `per_speed`, since equal impacts may differ in depth.",
    )
    per_speed: float = recorded(
        "Damage.per_speed",
        checks.at_least_zero,
        "The points that a hit deals for each pixel a second of closing speed.",
    )
    min_depth: float = recorded(
        "Damage.min_depth",
        checks.at_least_zero,
        "The least depth, in pixels, at which a hit deals damage. The default is 0.",
    )
    min_speed: float = recorded(
        "Damage.min_speed",
        checks.at_least_zero,
        "The least closing speed, in pixels a second, at which a hit deals damage. The default is "
        "0.",
    )
    repeat: bool = recorded(
        "Damage.repeat",
        checks.flag,
        "Whether the damage is dealt in every step of a contact. By default it is dealt once.",
    )

    per_second: float = recorded(
        "Damage.per_second",
        checks.at_least_zero,
        "Extra points for each second in which a contact reaches `min_depth` and `min_speed`.",
    )

    once: bool = recorded(
        "Damage.once",
        checks.flag,
        "Whether it hurts each entity or family only once, however often they touch. The entities "
        "that share a `Damage` share its `victims`, as the hit boxes of one swing should.",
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
        once: bool = False,
        victims: Iterable[int] = (),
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
        record.once, ids = checks.flag("Damage.once", once), _victims(victims)
        self._set_record(record)
        self._set_victims(ids)

    @property
    def victims(self) -> tuple[int, ...]:
        """The roots that `once` keeps it from hurting again, by id. Assign `()` to start afresh."""
        return tuple(np.frombuffer(self._victims, np.int64).tolist())

    @victims.setter
    def victims(self, value: Iterable[int]) -> None:
        self._set_victims(_victims(value))

    def _set_victims(self, ids: bytes) -> None:
        """The record never points at bytes that have gone, whatever interrupts this."""
        array = self._record.victims
        array.count, self._victims = 0, ids
        if ids:
            array.point_at(np.frombuffer(ids, np.int64))

    def _add_victims(self, entities: Iterable[int]) -> None:
        self._set_victims(_victims([*self._own("victims"), *entities]))

    def _copies(self, count: int) -> list[Any]:
        if type(self) is not Damage:
            return super()._copies(count)
        made = self._clones(count)
        for each in made:
            each._victims = self._victims
        return made

    def _capture(self) -> Any:
        if not hasattr(self, "_victims"):
            return None
        return bytes(self._record)[:_SETTINGS_SIZE] + _NO_ARRAY, self._victims

    def _put_back(self, captured: Any) -> None:
        if captured is not None:
            super()._put_back(captured[0])
            self._set_victims(captured[1])

    @property
    def mask(self) -> int:
        """The layers that this damage can hurt, as bits. The default is `ALL`."""
        return int(self._record.mask) & ALL

    @mask.setter
    def mask(self, value: int) -> None:
        self._record.mask = checks.signed(checks.bits("Damage.mask", value))


def _victims(value: Iterable[int]) -> bytes:
    if not isinstance(value, Iterable):
        raise TypeError(f"Damage.victims must be some entities, not {checks.shown(value)}")
    ids = sorted({checks.count("each of Damage.victims", each, _LAST_ID) for each in value})
    return np.array(ids, np.int64).tobytes() if ids else b""


def _pierce(name: str, value: Any) -> int:
    count = checks.whole(name, value)
    checks.at_least_zero(name, count)
    return count


class Projectile(Recorded):
    """Makes a body a shot, which hits the first thing on its path however fast it flies.

    The entity also needs a `Body`. A projectile passes through its owner and other projectiles. It
    is never inserted in the grid, so queries don't find it.
    """

    __slots__ = ()
    __match_args__ = ("owner",)
    _names = ("owner", "delete_on_hit", "pierce", "lifetime", "sensor_mask")
    _record_type = ProjectileRecord

    delete_on_hit: bool = recorded(
        "Projectile.delete_on_hit",
        checks.flag,
        "Whether the projectile stops at the first solid that it hits, and is deleted in the next "
        "step. The default is True. If false, it bounces and slides.",
    )

    pierce: int = recorded(
        "Projectile.pierce",
        _pierce,
        "How many dynamic bodies the projectile passes through before a hit stops it. The default "
        "is 0. The value doesn't count down.",
    )

    def __init__(
        self,
        owner: int | None = None,
        *,
        delete_on_hit: bool = True,
        pierce: int = 0,
        lifetime: float | None = None,
        sensor_mask: int = 0,
    ) -> None:
        record = ProjectileRecord(_owner(owner))
        record.pierce, record.lifetime = _pierce("Projectile.pierce", pierce), _lifetime(lifetime)
        record.delete_on_hit = checks.flag("Projectile.delete_on_hit", delete_on_hit)
        record.sensor_mask = checks.signed(checks.bits("Projectile.sensor_mask", sensor_mask))
        self._set_record(record)

    @property
    def owner(self) -> int | None:
        """The id of an entity that the projectile passes through, usually the shooter, or None."""
        return None if self._record.owner < 0 else int(self._record.owner)

    @owner.setter
    def owner(self, value: int | None) -> None:
        self._record.owner = _owner(value)

    @property
    def lifetime(self) -> float | None:
        """The seconds of flight after which the projectile is deleted, or None for no limit.

        The value doesn't count down.
        """
        return None if self._record.lifetime == math.inf else float(self._record.lifetime)

    @lifetime.setter
    def lifetime(self, value: float | None) -> None:
        self._record.lifetime = _lifetime(value)

    @property
    def sensor_mask(self) -> int:
        """The layers of the sensors that stop it as a solid body does, such as hurtboxes."""
        return int(self._record.sensor_mask) & ALL

    @sensor_mask.setter
    def sensor_mask(self, value: int) -> None:
        self._record.sensor_mask = checks.signed(checks.bits("Projectile.sensor_mask", value))


def _lifetime(value: float | None) -> float:
    return math.inf if value is None else checks.at_least_zero("Projectile.lifetime", value)


def _owner(value: int | None) -> int:
    return -1 if value is None else checks.count("Projectile.owner", value, _LAST_ID)
