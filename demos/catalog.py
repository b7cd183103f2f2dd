"""The list of demos."""

from typing import Any, NamedTuple

from .artillery.scene import ArtilleryScene
from .artillery.view import ArtilleryView
from .car.scene import CarScene
from .car.view import CarView
from .circles.scene import CirclesScene
from .circles.view import CirclesView
from .duel.scene import DuelScene
from .duel.view import DuelView
from .missiles.scene import MissilesScene
from .missiles.view import MissilesView
from .pinball.scene import PinballScene
from .pinball.view import PinballView
from .platformer.scene import PlatformerScene
from .platformer.view import PlatformerView
from .sat.scene import SatScene
from .sat.view import SatView
from .scene import Scene
from .slingshot.scene import SlingshotScene
from .slingshot.view import SlingshotView
from .survivors.scene import SurvivorsScene
from .survivors.view import SurvivorsView
from .tiles.scene import TilesScene
from .tiles.view import TilesView
from .view import View


class Demo(NamedTuple):
    about: str
    scene: type[Scene]
    view: type[View[Any]]
    library: str = "arcade"
    """What it draws with, if that is installed."""


DEMOS = {
    "circles": Demo("2,000 circles bounce among polygons", CirclesScene, CirclesView),
    "sat": Demo("drag two shapes and see the separating axes", SatScene, SatView),
    "tiles": Demo("drive over slopes, a half-pipe and a loop", TilesScene, TilesView),
    "missiles": Demo("fly a ship through a cave and shoot it up", MissilesScene, MissilesView),
    "platformer": Demo("run and jump through a Tiled map", PlatformerScene, PlatformerView),
    "slingshot": Demo("knock down towers that topple and break", SlingshotScene, SlingshotView),
    "pinball": Demo("flippers, bumpers and a multiball", PinballScene, PinballView),
    "car": Demo("drive a ragdoll past a bridge, a lift and a crane", CarScene, CarView),
    "duel": Demo("fight over a bad link, with rollback netcode", DuelScene, DuelView),
    "artillery": Demo("blow an island to bits, by turns", ArtilleryScene, ArtilleryView),
    "survivors": Demo("hold off 3,000 enemies, in pygame", SurvivorsScene, SurvivorsView, "pygame"),
}
