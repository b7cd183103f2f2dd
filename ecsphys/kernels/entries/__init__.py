"""All that Python calls: the stages of a step, syncing, queries and reading back."""

from .bulk import find_rows, order_rows, pick_bodies, pose_between, read_bodies
from .cells import count_entries, list_cells_of
from .functions import atan2, cos_sin, exp
from .hits import pick_damaging, pick_ended, pick_flagged, pick_for_entity
from .impulses import impulse_between
from .joints import locate_joints
from .nearest import find_nearest
from .queries import cast_first, cast_rays, collide_shapes, find_overlapping
from .sleep import replace_rests, wake_all, wake_at_tile
from .step import (
    abort_step,
    begin_step,
    broad_phase,
    find_contacts,
    move_bodies,
    respond,
    update_grid,
)
from .sync import forget_fault, replace_contacts, take_changes

__all__ = [
    "abort_step",
    "atan2",
    "begin_step",
    "broad_phase",
    "cast_first",
    "cast_rays",
    "collide_shapes",
    "cos_sin",
    "count_entries",
    "exp",
    "find_contacts",
    "find_nearest",
    "find_overlapping",
    "find_rows",
    "forget_fault",
    "impulse_between",
    "list_cells_of",
    "locate_joints",
    "move_bodies",
    "order_rows",
    "pick_bodies",
    "pick_damaging",
    "pick_ended",
    "pick_flagged",
    "pick_for_entity",
    "pose_between",
    "read_bodies",
    "replace_contacts",
    "replace_rests",
    "respond",
    "take_changes",
    "update_grid",
    "wake_all",
    "wake_at_tile",
]
