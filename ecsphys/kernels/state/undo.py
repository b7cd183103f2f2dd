"""What a step has overwritten, so that it can be taken back to the bit. Written by `dynamics`."""

from ..base.memory import Struct, Table, Vec, struct
from .character import CharacterState


@struct
class VelocityUndo(Struct):
    row: int
    before: Vec
    after: Vec


@struct
class AngleUndo(Struct):
    row: int
    before: float
    after: float


@struct
class BodyUndo(Struct):
    row: int
    position: Vec
    velocity: Vec


@struct
class CharacterUndo(Struct):
    row: int
    state: CharacterState


@struct
class Undo(Struct):
    # From the motion, after which the game may write too. Where a body began is its `Start`.
    velocities: Table[VelocityUndo]
    angles: Table[AngleUndo]
    spins: Table[AngleUndo]
    starts: Table[VelocityUndo]
    # Those two, of the latest step that was finished, for drawing between steps
    last_angles: Table[AngleUndo]
    last_starts: Table[VelocityUndo]
    # From the response
    bodies: Table[BodyUndo]
    held: Table[BodyUndo]  # of bodies that were moved again after the solvers had placed them
    characters: Table[CharacterUndo]
    placed: int  # how many solver bodies are written back. Their starts hold what was overwritten.
