"""Arithmetic on the fields of one record, as in `sum of reps * kg`.

`names.py` says which words name a field, `parse.py` builds the expression, `terms.py` does the arithmetic with units,
and `table.py` applies it to the records.
"""

from bot.verify.measure.formula.parse import is_plainly_arithmetic, likely_fields
from bot.verify.measure.formula.table import Formula, find_formula

__all__ = ["Formula", "find_formula", "is_plainly_arithmetic", "likely_fields"]
