"""Put the rows of several tables in one order, oldest first.

A row's number is its index when the tables are laid end to end. Its position is its index in the timeline.
"""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, chain, count, pairwise, repeat
from operator import eq, floordiv, gt, lt

from bot.records.calendar import Dating
from bot.records.dates import DAY
from bot.records.table import Memo, Notes, T, Table


class Timeline:
    """The rows of some tables, by date.

    Rows whose dates can't be read come first, then rows with none. Rows of one moment keep their files' order.
    """

    def __init__(self, datings: dict[Table, Dating]) -> None:
        self.datings = datings
        self.tables = list(datings)
        self._starts = [0, *accumulate(map(len, self.tables))]
        """The number of each table's first row, and then the count of all rows."""
        self._stamps = array("q", chain.from_iterable(dating.stamps for dating in datings.values()))
        """Each row's stamp, by its number."""
        self.positions = list(range(len(self._stamps)))
        self.order = self._sort_rows()
        """The number of the row at each position."""
        self.days = self._days_in_order()
        """The day of the row at each position."""
        self._already_sorted = len(self.tables) == 1 and all(map(eq, self.order, count()))
        self.memo = Memo()

    def _numbers_by_table(self) -> Iterator[tuple[Table, range]]:
        for table, (start, stop) in zip(self.tables, pairwise(self._starts), strict=True):
            yield table, range(start, stop)

    def _sort_rows(self) -> list[int]:
        order: list[int] = []
        for table, numbers in self._numbers_by_table():
            own = self.positions[numbers.start : numbers.stop]  # The two lists share their ints, to save memory.
            if not isinstance(table, Notes) and _is_newest_first(self.datings[table].stamps):
                own.reverse()
            order += own
        order.sort(key=self._stamps.__getitem__)
        return order

    def _days_in_order(self) -> list[int]:
        stamps = map(self._stamps.__getitem__, self.order)
        days = list(map(floordiv, stamps, repeat(DAY)))
        shared = {day: day for day in set(days)}  # Keep one int in memory for each day, not for each row.
        return list(map(shared.__getitem__, days))

    def gather(self, column: Callable[[Table], Sequence[T]]) -> list[T]:
        """Call `column` on each table for an item for each of its rows, and return all the items by position."""
        if self._already_sorted:
            return list(column(self.tables[0]))
        by_number = list(chain.from_iterable(map(column, self.tables)))
        return list(map(by_number.__getitem__, self.order))

    def row(self, position: int) -> tuple[Table, int]:
        """Return the table that has the row at a position, and the row's index in it."""
        number = self.order[position]
        index = bisect_right(self._starts, number) - 1
        return self.tables[index], number - self._starts[index]

    def by_table(self, positions: Sequence[int]) -> Iterator[tuple[Table, int, list[int]]]:
        """Yield each table with rows at these positions, the number of its first row, and their sorted numbers."""
        wanted = sorted(map(self.order.__getitem__, positions))
        for table, numbers in self._numbers_by_table():
            in_table = wanted[bisect_left(wanted, numbers.start) : bisect_left(wanted, numbers.stop)]
            if in_table:
                yield table, numbers.start, in_table


def _is_newest_first(stamps: Sequence[int]) -> bool:
    dated = [stamp for stamp in stamps if stamp > 0]
    falls = sum(map(gt, dated, dated[1:]))
    rises = sum(map(lt, dated, dated[1:]))
    return falls > rises
