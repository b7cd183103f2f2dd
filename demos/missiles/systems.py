"""The ship's controls and shield, and the turrets' aim."""

import math

import esper

from ecsphys import Body, CastHit, Disabled, Health, Physics, Transform, Vec2

from .parts import SHIELD_HEALTH, Pilot, Role, Turret, spawn_missile

THRUST, MISSILE_SPEED, MISSILE_RELOAD = 640, 900, 0.07
RANGE, TURN_SPEED, BOLT_SPEED, BOLT_RELOAD = 560, 1.6, 380, 0.8
BARREL = 24
RECHARGE = 6
"""The points that the shield regains in a second."""


class PilotSystem(esper.Processor):
    def __init__(self, ship: int) -> None:
        self._ship = ship

    def process(self, dt: float) -> None:
        if not esper.entity_exists(self._ship):
            return
        pilot, at, body = (
            esper.component_for_entity(self._ship, Pilot),
            esper.component_for_entity(self._ship, Transform),
            esper.component_for_entity(self._ship, Body),
        )
        at.angle = pilot.heading
        body.velocity += pilot.thrust.normalized() * (THRUST * dt)
        pilot.reload -= dt
        if pilot.firing and pilot.reload <= 0:
            pilot.reload = MISSILE_RELOAD
            ahead = Vec2(1, 0).rotated(at.angle)
            for wing in (-5, 5):
                place = at.position + ahead.perpendicular() * wing
                spawn_missile(Role.MISSILE, self._ship, place, ahead * MISSILE_SPEED)


class ShieldSystem(esper.Processor):
    """Recharges the shield. One that has been shot down comes back once it is full."""

    def __init__(self, shield: int) -> None:
        self._shield = shield

    def process(self, dt: float) -> None:
        if not esper.entity_exists(self._shield):
            return
        charge = esper.component_for_entity(self._shield, Health)
        charge.points = min(charge.points + RECHARGE * dt, SHIELD_HEALTH)
        if charge.points == SHIELD_HEALTH and esper.has_component(self._shield, Disabled):
            esper.remove_component(self._shield, Disabled)


class TurretSystem(esper.Processor):
    """A turret turns to the ship while a ray reaches it, and fires once its barrel's ray does."""

    def __init__(self, physics: Physics, ship: int) -> None:
        self._physics, self._ship = physics, ship

    def process(self, dt: float) -> None:
        ship = esper.try_component(self._ship, Transform)
        for entity, (turret, at) in esper.get_components(Turret, Transform):
            place = at.position
            if ship and self._sees_ship(entity, place, ship.position):
                error = math.remainder((ship.position - place).angle - turret.aim, math.tau)
                turret.aim += max(-TURN_SPEED * dt, min(error, TURN_SPEED * dt))
            ahead = Vec2(1, 0).rotated(turret.aim)
            hit = self._physics.raycast(place, place + ahead * RANGE, exclude=[entity])
            turret.beam_end = hit.point if hit else place + ahead * RANGE
            turret.locked = self._is_ship(hit)
            turret.reload -= dt
            if turret.locked and turret.reload <= 0:
                turret.reload = BOLT_RELOAD
                spawn_missile(Role.BOLT, entity, place, ahead * BOLT_SPEED)

    def _sees_ship(self, turret: int, place: Vec2, ship: Vec2) -> bool:
        end = place + (ship - place).normalized() * RANGE
        return self._is_ship(self._physics.raycast(place, end, exclude=[turret]))

    def _is_ship(self, hit: CastHit | None) -> bool:
        return hit is not None and self._physics.root(hit.entity) == self._ship
