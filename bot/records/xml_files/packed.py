"""A column whose cells hardly repeat, held in a tenth of the memory that a list of them takes."""

import zlib
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import overload

_SEPARATOR = "\0"  # XML can't hold it.
_BATCH = 512


class PackedColumn(Sequence[str]):
    """Cells that are compressed a batch at a time. They are quickest to read in order."""

    def __init__(self) -> None:
        self._batches: list[bytes] = []
        self._newest: list[str] = []

    def append(self, cell: str) -> None:
        self._newest.append(cell)
        if len(self._newest) == _BATCH:
            self._batches.append(zlib.compress(_SEPARATOR.join(self._newest).encode(), level=1))
            self._newest = []

    def __len__(self) -> int:
        return len(self._batches) * _BATCH + len(self._newest)

    def __iter__(self) -> Iterator[str]:
        return chain(chain.from_iterable(map(_unpacked, self._batches)), self._newest)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        rows = range(len(self))
        if isinstance(index, slice):
            return [self[row] for row in rows[index]]
        batch, offset = divmod(rows[index], _BATCH)
        if batch == len(self._batches):
            return self._newest[offset]
        return _unpacked(self._batches[batch])[offset]


@lru_cache(32)
def _unpacked(batch: bytes) -> list[str]:
    return zlib.decompress(batch).decode().split(_SEPARATOR)
