"""Checks `measure:` criteria by computing a statistic over records. Start reading at `compute.py`.

A day is held as an int, its `date.toordinal()`. A day of 0 or less stands for a missing or unreadable date.
A position is a row's index on the timeline, which puts the rows of all tables in one order, oldest first.
"""

from bot.verify.measure.compute import measure
from bot.verify.measure.figures import figures

__all__ = ["figures", "measure"]
