"""A character's settings and stance. Written by `dynamics`, and by Python between entries."""

from ..base.memory import Struct, Vec, struct


@struct
class CharacterState(Struct):
    """What a character last stood on and ran into."""

    floor_normal: Vec
    floor_point: Vec  # where they touch, from the character's position
    floor_entity: int
    floor_row: int
    air_time: float
    on_floor: bool
    on_wall: bool
    on_ceiling: bool
    crushed: bool
    dropping: bool
    on_face: bool  # that point is on a flat face of the floor


@struct
class CharacterRecord(Struct):
    max_slope: float
    step_height: float
    snap: float
    state: CharacterState
