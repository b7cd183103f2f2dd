"""Machine code for a loop over a `range`, with one counter. Numba's own keeps a second."""

from typing import Any

import numba.cpython.rangeobj  # noqa: F401
from numba.core import imputils, types

from .types import I64, lowers


def _lower_next(context: Any, builder: Any, sig: Any, values: Any, result: Any) -> None:
    cursor = context.make_helper(builder, sig.args[0], values[0])
    index = builder.load(cursor.iter)
    before, after = (builder.icmp_signed(test, index, cursor.stop) for test in "<>")
    result.set_valid(builder.select(builder.icmp_signed(">", cursor.step, I64(0)), before, after))
    result.yield_(index)
    builder.store(builder.add(index, cursor.step, flags=["nsw"]), cursor.iter)


# Of two lowerings for one type, the later wins.
lowers("iternext", types.range_iter64_type)(
    imputils.iternext_impl(imputils.RefType.UNTRACKED)(_lower_next)
)
