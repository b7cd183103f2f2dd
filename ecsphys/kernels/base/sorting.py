"""Sorting by entity id, which is what makes results independent of the grid."""

from .decorators import inline, kernel
from .memory import Int32, Struct, Table, struct
from .tuning import INSERTION_SORT_ITEMS


@struct
class Keyed(Struct):
    key: int
    index: int


@struct
class KeyList(Struct):
    """Indices with keys, and the scratch space to sort them in. Each user has its own."""

    items: Table[Keyed]
    spare: Table[Keyed]
    tally: Table[Int32]


@inline
def add_key(keys: KeyList, key: int, index: int) -> None:
    item = keys.items.push()
    item.key = key
    item.index = index


@inline
def first_at_least(items: Table[Keyed], key: int) -> int:
    """The place of the first of some sorted items whose key is no less."""
    low, high = 0, len(items)
    while low < high:
        if items[(low + high) >> 1].key < key:
            low = ((low + high) >> 1) + 1
        else:
            high = (low + high) >> 1
    return low


@inline
def _insertion_sort(items: Table[Keyed]) -> None:
    for done in range(1, len(items)):
        key, index = items[done].key, items[done].index
        place = done
        while place > 0 and items[place - 1].key > key:
            items[place] = items[place - 1]
            place -= 1
        items[place].key = key
        items[place].index = index


@kernel
def sort_keys(keys: KeyList) -> None:
    """A stable radix sort, with digits as wide as the number of items can pay for."""
    items = keys.items
    count = len(items)
    if count <= INSERTION_SORT_ITEMS:
        _insertion_sort(items)
        return
    least = most = items[0].key
    for item in items:
        least, most = min(least, item.key), max(most, item.key)
    bits, affordable = 0, 6
    while (most - least) >> bits:
        bits += 1
    while affordable < 16 and 1 << affordable < 2 * count:
        affordable += 1
    passes = (bits + affordable - 1) // affordable
    source, sink, tally = items, keys.spare, keys.tally
    sink.resize(count)
    for number in range(passes):
        width = (bits + passes - 1) // passes
        shift, mask = number * width, (1 << width) - 1
        tally.resize(mask + 1)
        for digit in range(mask + 1):
            tally[digit] = 0
        for item in source:
            tally[(item.key - least) >> shift & mask] += 1
        total = 0
        for digit in range(mask + 1):
            tally[digit], total = total, total + tally[digit]
        for item in source:
            digit = (item.key - least) >> shift & mask
            sink[tally[digit]] = item
            tally[digit] += 1
        source, sink = sink, source
    if passes & 1:
        for index in range(count):
            items[index] = source[index]
