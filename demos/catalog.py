"""The list of demos.

Each is imported only when asked for, since a view needs arcade or pygame. The imports are spelled
out so that bundlers such as PyInstaller can follow them.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from .scene import Scene

if TYPE_CHECKING:
    from .pygame_window.view import PygameView
    from .view import View


class Demo(NamedTuple):
    about: str
    load_scene: Callable[[], type[Scene]]
    load_view: Callable[[], "type[View[Any] | PygameView[Any]]"]
    library: str = "arcade"
    """What its view draws with, which is also the name of the extra that installs it."""


def _circles_scene() -> type[Scene]:
    from .circles.scene import CirclesScene

    return CirclesScene


def _circles_view() -> "type[View[Any]]":
    from .circles.view import CirclesView

    return CirclesView


def _sat_scene() -> type[Scene]:
    from .sat.scene import SatScene

    return SatScene


def _sat_view() -> "type[View[Any]]":
    from .sat.view import SatView

    return SatView


def _tiles_scene() -> type[Scene]:
    from .tiles.scene import TilesScene

    return TilesScene


def _tiles_view() -> "type[View[Any]]":
    from .tiles.view import TilesView

    return TilesView


def _missiles_scene() -> type[Scene]:
    from .missiles.scene import MissilesScene

    return MissilesScene


def _missiles_view() -> "type[View[Any]]":
    from .missiles.view import MissilesView

    return MissilesView


def _platformer_scene() -> type[Scene]:
    from .platformer.scene import PlatformerScene

    return PlatformerScene


def _platformer_view() -> "type[View[Any]]":
    from .platformer.view import PlatformerView

    return PlatformerView


def _slingshot_scene() -> type[Scene]:
    from .slingshot.scene import SlingshotScene

    return SlingshotScene


def _slingshot_view() -> "type[View[Any]]":
    from .slingshot.view import SlingshotView

    return SlingshotView


def _pinball_scene() -> type[Scene]:
    from .pinball.scene import PinballScene

    return PinballScene


def _pinball_view() -> "type[View[Any]]":
    from .pinball.view import PinballView

    return PinballView


def _car_scene() -> type[Scene]:
    from .car.scene import CarScene

    return CarScene


def _car_view() -> "type[View[Any]]":
    from .car.view import CarView

    return CarView


def _duel_scene() -> type[Scene]:
    from .duel.scene import DuelScene

    return DuelScene


def _duel_view() -> "type[View[Any]]":
    from .duel.view import DuelView

    return DuelView


def _artillery_scene() -> type[Scene]:
    from .artillery.scene import ArtilleryScene

    return ArtilleryScene


def _artillery_view() -> "type[View[Any]]":
    from .artillery.view import ArtilleryView

    return ArtilleryView


def _survivors_scene() -> type[Scene]:
    from .survivors.scene import SurvivorsScene

    return SurvivorsScene


def _survivors_view() -> "type[PygameView[Any]]":
    from .survivors.view import SurvivorsView

    return SurvivorsView


DEMOS = {
    "circles": Demo("2,000 circles bounce among polygons", _circles_scene, _circles_view),
    "sat": Demo("drag two shapes and see the separating axes", _sat_scene, _sat_view),
    "tiles": Demo("drive over slopes, a half-pipe and a loop", _tiles_scene, _tiles_view),
    "missiles": Demo("fly a ship through a cave and shoot it up", _missiles_scene, _missiles_view),
    "platformer": Demo("run and jump through a Tiled map", _platformer_scene, _platformer_view),
    "slingshot": Demo("knock down towers that topple and break", _slingshot_scene, _slingshot_view),
    "pinball": Demo("flippers, bumpers and a multiball", _pinball_scene, _pinball_view),
    "car": Demo("drive a ragdoll past a bridge, a lift and a crane", _car_scene, _car_view),
    "duel": Demo("fight over a bad link, with rollback netcode", _duel_scene, _duel_view),
    "artillery": Demo("blow an island to bits, by turns", _artillery_scene, _artillery_view),
    "survivors": Demo(
        "hold off 3,000 enemies, in pygame", _survivors_scene, _survivors_view, "pygame"
    ),
}
