"""The row of each entity."""

from array import array

PAGE_SHIFT = 7
_PLACES = 1 << PAGE_SHIFT
_EMPTY_PAGE = array("i", [-1] * _PLACES + [0])  # the last item counts the others


class RowIndex:
    """A map from entity to row, in pages of consecutive ids: a tenth of the memory of a dict."""

    def __init__(self) -> None:
        self.pages: dict[int, array[int]] = {}

    def get(self, entity: int) -> int:
        """The entity's row, or -1."""
        return self.pages.get(entity >> PAGE_SHIFT, _EMPTY_PAGE)[entity & _PLACES - 1]

    def add(self, entity: int, row: int) -> None:
        page = self.pages.get(entity >> PAGE_SHIFT)
        if page is None:
            page = self.pages[entity >> PAGE_SHIFT] = _EMPTY_PAGE[:]
        page[entity & _PLACES - 1] = row
        page[_PLACES] += 1

    def recount(self) -> None:
        """Put the pages' counts right, after an `add` or a `remove` was cut short."""
        for page in self.pages.values():
            page[_PLACES] = _PLACES - page[:_PLACES].count(-1)

    def remove(self, entity: int) -> None:
        page = self.pages[entity >> PAGE_SHIFT]
        page[entity & _PLACES - 1] = -1
        page[_PLACES] -= 1
        if not page[_PLACES]:
            del self.pages[entity >> PAGE_SHIFT]
