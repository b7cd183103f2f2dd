"""The one struct that every kernel is handed. It only composes the others."""

from ..base.memory import Struct, struct
from .bodies import Bodies
from .contacts import Contacts
from .events import Events
from .families import Families
from .fault import Fault
from .grid import Grid
from .inputs import Inputs
from .joints import Joints
from .media import Media
from .output import Output
from .pairs import Pairs
from .piercing import Piercing
from .plans import Plans
from .probe import Probe
from .rigid import Rigid
from .search import DepenetrationSearch, Neighbourhood, Sweep
from .settings import Settings
from .shapes import TileSet
from .sleep import Sleep
from .solver import Solver
from .step import Step
from .undo import Undo


@struct
class World(Struct):
    settings: Settings
    inputs: Inputs
    tile_set: TileSet
    step: Step
    fault: Fault
    bodies: Bodies
    families: Families
    media: Media
    grid: Grid
    pairs: Pairs
    probe: Probe
    neighbourhood: Neighbourhood
    sweep: Sweep
    piercing: Piercing
    depenetration: DepenetrationSearch
    contacts: Contacts
    plans: Plans
    solver: Solver
    rigid: Rigid
    joints: Joints
    sleep: Sleep
    undo: Undo
    events: Events
    output: Output
