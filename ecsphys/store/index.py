"""The row of each entity."""

from array import array

_SHIFT = 7
_PLACES = 1 << _SHIFT
_EMPTY_PAGE = array("i", [-1] * _PLACES + [0])  # the last item counts the others


class RowIndex:
    """A map from entity to row, in pages of consecutive ids: a tenth of the memory of a dict."""

    def __init__(self) -> None:
        self._pages: dict[int, array[int]] = {}

    def get(self, entity: int) -> int:
        """The entity's row, or -1."""
        return self._pages.get(entity >> _SHIFT, _EMPTY_PAGE)[entity & _PLACES - 1]

    def add(self, entity: int, row: int) -> None:
        page = self._pages.get(entity >> _SHIFT)
        if page is None:
            page = self._pages[entity >> _SHIFT] = _EMPTY_PAGE[:]
        page[entity & _PLACES - 1] = row
        page[_PLACES] += 1

    def recount(self) -> None:
        """Put the pages' counts right, after an `add` or a `remove` was cut short."""
        for page in self._pages.values():
            page[_PLACES] = _PLACES - page[:_PLACES].count(-1)

    def remove(self, entity: int) -> None:
        page = self._pages[entity >> _SHIFT]
        page[entity & _PLACES - 1] = -1
        page[_PLACES] -= 1
        if not page[_PLACES]:
            del self._pages[entity >> _SHIFT]
