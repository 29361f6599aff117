"""The doubt about a week with no record: nothing was done in it, or nothing was written down."""

from collections.abc import Iterator

from bot.core.text import plural
from bot.records.table import Choice, Doubt
from bot.verify.measure.course import takes_blanks
from bot.verify.measure.doubts.case import Case
from bot.verify.measure.windows import week_of, weeks_off, window


def blank_weeks(case: Case) -> Iterator[Doubt]:
    """Doubt a mean of weekly totals that passes over a week. Weeks before the first record raise no doubt."""
    spec = case.spec
    if spec.weekly not in ("sum", "days") or not takes_blanks(spec):
        return
    if spec.empty_is_zero or case.is_settled("blank weeks"):
        return
    first_day, last_day = window(spec, case.scope.today.toordinal())
    first_week = week_of(max(first_day, case.series.days[0]))
    blanks = weeks_off(spec.skip).days_on(first_week, week_of(last_day)) - len(set(map(week_of, set(case.used.days))))
    if blanks > 0:
        choices = [Choice.of("empty: zero"), Choice.of("treat: blank weeks as missing", as_read=True)]
        cause = f"Nothing is recorded for {plural(blanks, 'week')}, which may mean none or not known."
        yield Doubt.between(choices, cause, case.rows.cite(case.used.positions[-1]))
