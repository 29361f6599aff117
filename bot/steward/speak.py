"""Tells an idyll's owner what matters, in at most one comment a day on its status issue.

Each comment's marker lists what it told, so the comments are the record. The ledger only saves reading them again.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

from bot.core.doc import Doc, Items, Line
from bot.core.effects import EnsureComment, SetRow
from bot.progress.opening import NextStep
from bot.progress.progress import Progress
from bot.steward.agenda import agenda_in_round
from bot.steward.notices import Notice, notices_of, source_notices, work_notices
from bot.steward.shown_slips import was_shown
from bot.sync.context import Context
from bot.sync.markers import marker_of, trusted_marker
from bot.work.sources.state import failing_sources
from bot.work.work_state import work_state_of

TABLE = "told"
MOST_SHOWN = 10
MOST_TOLD = 400
"""The marker has room for this many keys."""
# The day's ordinal and the keys of the notices, as in `speak:739991:0a1b2c3d4e.5f6a7b8c9d`. A stored format.
_KEY = re.compile(r"speak:(?P<day>\d{1,6}):(?P<keys>[\w.]+)")


@dataclass
class Told:
    """A row of the ledger's `told` table. It is stored by field name."""

    last: date = date.min
    """The last day on which the bot spoke, or found the issue locked."""
    days: dict[str, date] = field(default_factory=dict)
    """The last day on which each notice was told, by its key."""

    def note(self, day: date, keys: Sequence[str]) -> None:
        self.last = max(self.last, day)
        for key in keys:
            self.days[key] = max(day, self.days.get(key, day))

    def due(self, notices: Sequence[Notice], today: date) -> list[Notice]:
        if self.last == today:
            return []
        by_key = {notice.key: notice for notice in notices}
        return [notice for key, notice in by_key.items() if key not in self.days or self.days[key] < notice.since]


def speak(context: Context) -> None:
    """Comment on each open status issue whose idyll has something new to tell."""
    for progress in context.verified.progress:
        issue = context.issues.open.get(f"status:{progress.idyll.folder}")
        if issue and (context.options.last or not progress.measuring):
            with context.writer.recording_failures():
                _speak_on(context, progress, issue.number)


def _speak_on(context: Context, progress: Progress, number: int) -> None:
    today = progress.report.today
    notices = _notices(context, progress)
    told = context.ledger.table(TABLE, Told).get(progress.idyll.folder, Told())
    if not told.due(notices, today):
        return
    _read_comments_into(told, context, number)
    for notice in told.due(notices, today):
        if notice.slip and was_shown(context, notice.slip):
            told.days[notice.key] = today  # A reply doesn't use up the day's comment.
    if due := told.due(notices, today)[:MOST_TOLD]:
        keys = [notice.key for notice in due]
        key = f"speak:{today.toordinal()}:{'.'.join(keys)}"
        context.reconciler.apply(EnsureComment(number, key, _comment(context, progress, due), after=context.now))
        if number in context.reconciler.locked:
            keys = []
        told.note(today, keys)
    context.ledger.stage(SetRow(TABLE, progress.idyll.folder, told))


def _notices(context: Context, progress: Progress) -> list[Notice]:
    """Return what there is to tell. A failing source is told even while the steward is off."""
    base = context.verified.base
    failures = source_notices(failing_sources(context.ledger, base, progress.idyll))
    if progress.idyll.settings.steward == "off":
        return failures
    notices = notices_of(progress, base, context.verifier.library)
    return [*notices, *failures, *work_notices(work_state_of(context.ledger, progress.idyll))]


def _read_comments_into(told: Told, context: Context, number: int) -> None:
    for comment in context.github.comments(number=number):
        marker = marker_of(comment.body)
        match = marker and _KEY.fullmatch(marker.key)
        if match and trusted_marker(comment, context.github):
            told.note(date.fromordinal(max(1, int(match["day"]))), match["keys"].split("."))


def _comment(context: Context, progress: Progress, due: Sequence[Notice]) -> Doc:
    lines: list[Line] = [notice.line for notice in due[:MOST_SHOWN]]
    if len(due) > MOST_SHOWN:
        lines.append(f"And {len(due) - MOST_SHOWN:,} more, which the status above shows.")
    step = _next_step(context, progress, due[0]).line
    if len(lines) == 1:
        return [*lines, step]
    return [Items(lines), step]


def _next_step(context: Context, progress: Progress, first: Notice) -> NextStep:
    """Return the model's next step if it is up to date, or else what to do about the first notice."""
    advice = progress.advice
    if first.step and not (advice and advice.next_step and not advice.behind):
        return NextStep(first.step)
    step = agenda_in_round(context, progress).step
    if step.what:
        return step
    return NextStep("None: every criterion holds, and nothing waits for you.")
