"""Put the rows of several tables in one order, oldest first.

A row's number is its index when the tables are laid end to end. Its position is its index in the timeline.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain, count, pairwise, repeat
from operator import eq, floordiv, gt, lt

from bot.records.dates import DAY
from bot.records.dating import Dating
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
        self._stamps = list(chain.from_iterable(dating.stamps for dating in datings.values()))
        """Each row's stamp, by its number."""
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
            if not isinstance(table, Notes) and _is_newest_first(self.datings[table].stamps):
                order += reversed(numbers)
            else:
                order += numbers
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

    @cached_property
    def positions(self) -> list[int]:
        return list(range(len(self.order)))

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

    @cached_property
    def duplicates(self) -> dict[int, bool]:
        """The positions of dated rows that an earlier table has too, and whether each has a time of day."""
        repeated = self._repeated_numbers()
        if not repeated:
            return {}
        return {
            position: self._stamps[number] % DAY != 0
            for position, number in enumerate(self.order)
            if number in repeated
        }

    def _repeated_numbers(self) -> set[int]:
        """Return the numbers of the dated rows that are also in an earlier table, cell for cell."""
        headers = [table.names for table in self.tables if not isinstance(table, Notes)]
        first_table_with: dict[tuple[object, ...], Table] = {}
        repeated = set()
        for table, numbers in self._numbers_by_table():
            if isinstance(table, Notes) or headers.count(table.names) < 2:
                continue
            columns = map(table.cells, range(len(table.names)))
            rows = zip(self.datings[table].stamps, *columns, strict=True)
            for number, row in enumerate(rows, numbers.start):
                if first_table_with.setdefault(row, table) is not table and self._stamps[number] > 0:
                    repeated.add(number)
        return repeated


def _is_newest_first(stamps: Sequence[int]) -> bool:
    dated = [stamp for stamp in stamps if stamp > 0]
    falls = sum(map(gt, dated, dated[1:]))
    rises = sum(map(lt, dated, dated[1:]))
    return falls > rises
