"""The limit on the jobs that the steward may start in a day."""

from datetime import date

from bot.core.idyll import Idyll
from bot.sync.ledger import Ledger
from bot.work.rows import DONE_TABLE, JOBS_TABLE, JobRow

MOST_JOBS_A_DAY = 10


def jobs_left(ledger: Ledger, today: date) -> int:
    """Return how many more jobs the day allows.

    Every worker's job in the repository counts, whoever asked for it. `today` is the day in UTC, as the ledger has it.
    """
    finished = sum(day == today for day in ledger.table(DONE_TABLE, date).values())
    queued = sum(not row.job.refresh for row in ledger.table(JOBS_TABLE, JobRow).values())
    return max(MOST_JOBS_A_DAY - finished - queued, 0)


def why_no_job_today(ledger: Ledger, idyll: Idyll, today: date) -> str:
    """Return why the day allows no further job, or an empty string if it allows one."""
    if not jobs_left(ledger, today):
        return f"The day's {MOST_JOBS_A_DAY} jobs are used."
    if ledger.spent(today) >= idyll.settings.budget:
        return "The day's `budget` is spent."
    return ""
