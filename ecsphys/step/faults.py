"""Builds the `LimitError` for a step that has exceeded a limit."""

from ..errors import LimitError
from ..kernels.base import limits
from ..kernels.state.fault import TOO_FAR, TOO_FAST, TOO_MANY_PAIRS, TOO_MUCH_SPIN


def limit_error(fault: int, entity: int, max_pairs: int) -> LimitError:
    if fault == TOO_FAR:
        cause = f"is leaving the world, which ends at ±{limits.MAX_COORDINATE:g}"
        way_out = "delete or stop bodies that fall out of the level"
    elif fault == TOO_FAST:
        cause = f"is passing the limit of {limits.MAX_SPEED:g} pixels a second"
        way_out = "slow it, give it drag, or lower its bounce"
    elif fault == TOO_MUCH_SPIN:
        cause = f"is passing the limit of {limits.MAX_SPIN:g} radians a second"
        way_out = "lessen its torque, or give it spin_drag or more inertia"
    elif fault == TOO_MANY_PAIRS:
        cause = f"is in a crowd that makes over {max_pairs:,} candidate pairs"
        way_out = "spread the bodies out, part them by layers, or raise Config.max_pairs"
    else:
        cause = (
            f"meets over {limits.MAX_PIECES_MET:,} solid tiles, or spans over "
            f"{limits.MAX_CELLS_UNDER:,} cells, at once"
        )
        way_out = "use a smaller shape or larger tiles, or part the two by layers"
    error = LimitError(f"entity {entity} {cause}, so this step was taken back; {way_out}")
    error.entity = entity
    return error
