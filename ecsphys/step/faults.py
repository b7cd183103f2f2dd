"""Builds the `LimitError` for a step that has exceeded a limit."""

from ..errors import LimitError
from ..kernels.base import limits
from ..kernels.state.fault import TOO_MANY_PAIRS


def limit_error(fault: int, entity: int, max_pairs: int) -> LimitError:
    if fault == TOO_MANY_PAIRS:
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
