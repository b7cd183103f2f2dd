"""A character's settings and stance. Written by `dynamics`, and by Python between entries."""

from ..base.memory import Struct, Vec, struct


@struct
class CharacterState(Struct):
    """What a character last stood on and ran into."""

    floor_normal: Vec
    floor_point: Vec  # where they touch, from the character's position
    floor_entity: int
    floor_row: int  # of that entity, which may be a part of a body
    air_time: float
    floor_column: int
    floor_tile_row: int
    floor_velocity: Vec  # in the air, what a jump has kept of it
    wall_normal: Vec  # or zero
    jump_speed: float  # that the game has asked for, or 0
    push_entity: int
    push_ahead: float  # the speed at which that was getting away from it
    left_entity: int  # in the air, what it last stood on
    paid_velocity: Vec  # the part of its velocity in the world whose reaction its floor has taken
    carried: Vec  # the velocity at which its floor took it along in the last step
    recoil: float  # the speed that its own steps then gave that floor, if it was free
    knock: Vec  # the sideways velocity that other bodies gave it in the last step
    unknocked: Vec  # its velocity before that
    on_floor: bool
    on_wall: bool
    on_ceiling: bool
    crushed: bool
    dropping: bool
    on_face: bool  # that point is on a flat face of the floor
    on_tile: bool
    clinging: bool
    pushing: bool
    yields: bool  # the game has let it keep a knock, since it last had none
    teleported: bool  # since it stood on that floor, which therefore no longer carries it


@struct
class CharacterRecord(Struct):
    max_slope: float
    step_height: float
    snap: float
    corner_correction: float
    push_force: float
    cling_speed: float
    up: Vec  # of unit length, or zero for against gravity
    given_up: Vec
    has_push_force: bool
    has_cling_speed: bool
    state: CharacterState
