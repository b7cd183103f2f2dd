"""Machine code for `Octets`."""

import operator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import signature

from ...kernels.base.octets import OCTETS, octets_from, split_octets, top_bits, write_octets
from .structs import tagged
from .tables import run_at
from .types import BYTE, BYTES, I32, I64, TableType, declare_for, define, lowers
from .vectors import shuffle, transpose

_WHOLE, _SIXTEEN = types.int64, ir.VectorType(BYTE, 16)


@lowers(octets_from, TableType, _WHOLE)
def _lower_read(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    run = run_at(context, builder, sig.args[0], values[0], values[1], OCTETS, BYTES.lowered)
    return tagged(builder.load(run, align=1), sig.args[0].item_name)


@lowers(write_octets, TableType, _WHOLE, BYTES)
def _lower_write(context: Any, builder: Any, sig: Any, values: Any) -> None:
    run = run_at(context, builder, sig.args[0], values[0], values[1], OCTETS, BYTES.lowered)
    tagged(builder.store(values[2], run, align=1), sig.args[0].item_name)


@lowers(split_octets, TableType, _WHOLE)
def _lower_split(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    """Sort the bytes of every four words by their place, which leaves a transpose of words."""
    run = run_at(context, builder, sig.args[0], values[0], values[1], OCTETS, _SIXTEEN)
    order, fours = [word * 4 + place for place in range(4) for word in range(4)], []
    for number in range(OCTETS // 4):
        words = tagged(
            builder.load(builder.gep(run, [I64(number)]), align=4), sig.args[0].item_name
        )
        fours.append(builder.bitcast(shuffle(builder, words, words, order), ir.VectorType(I32, 4)))
    columns = [builder.bitcast(each, BYTES.lowered) for each in transpose(builder, fours)]
    return cgutils.pack_array(builder, columns)


def _top_bits(builder: Any, octets: Any) -> Any:
    negative = builder.icmp_signed("<", octets, BYTES.lowered(None))
    return builder.zext(builder.bitcast(negative, ir.IntType(OCTETS)), I64)


declare_for(octets_from, TableType, lambda kind, _: signature(BYTES, kind, _WHOLE))
declare_for(write_octets, TableType, lambda kind, *_: signature(types.none, kind, _WHOLE, BYTES))
declare_for(
    split_octets, TableType, lambda kind, _: signature(types.UniTuple(BYTES, 4), kind, _WHOLE)
)
define(operator.add, signature(BYTES, BYTES, BYTES), ir.IRBuilder.add)
define(operator.and_, signature(BYTES, BYTES, BYTES), ir.IRBuilder.and_)
define(top_bits, signature(_WHOLE, BYTES), _top_bits)
