"""What is noted and said when the steward can't think, or its model gives no usable reply."""

from collections.abc import Sequence
from dataclasses import replace

from bot.core.idyll import Idyll
from bot.core.result import Reason
from bot.core.said import Said, name_of
from bot.llm.messages import ModelError, UnusableReply
from bot.progress.advice import Advice
from bot.progress.progress import Progress
from bot.steward import messages
from bot.steward.answering import post_replies
from bot.steward.memory import StewardRow, keep_advice, keep_row, row_of
from bot.steward.thinking import Occasion
from bot.steward.thought import Heard, Rejected, Voice
from bot.steward.unheard import is_waiting, mark_heard, mark_waiting, unheard_words
from bot.sync.context import Context

MOST_FAILURES = 3
"""After so many rounds with no usable reply, the steward gives up on an input."""


def note_failure(context: Context, occasion: Occasion, error: Exception) -> None:
    """Say what wasn't done. An outage is waited out, and replies that can't be used are given up on."""
    idyll = occasion.progress.idyll
    row = row_of(context.ledger, idyll.folder)
    why = str(error)
    if isinstance(error, Rejected):
        why = messages.BAD_REPLY
    elif isinstance(error, ModelError) and error.reason is Reason.BUDGET:  # Its own advice is about the judge.
        why = messages.over_budget(error.message)
    if isinstance(error, Rejected | UnusableReply):
        row = replace(row, failures=failures_on(row, occasion.words) + 1, failed_on=_first_name(occasion.words))
    fall_behind(context, occasion.progress, why)
    if row.failures < MOST_FAILURES:
        keep_row(context.ledger, idyll.folder, row)
        if occasion.words:
            say_they_wait(context, idyll, messages.will_retry(why))
        return

    post_replies(context, idyll, [(said, messages.given_up(MOST_FAILURES)) for said in _to_tell(occasion.words)])
    for heard in occasion.words:
        mark_heard(context, heard.said)
    keep_row(context.ledger, idyll.folder, replace(row, seen=occasion.news.seen, wake_on="", failures=0))


def failures_on(row: StewardRow, words: Sequence[Heard]) -> int:
    """Return how many rounds have failed on this input."""
    if row.failed_on == _first_name(words):
        return row.failures
    return 0


def _first_name(words: Sequence[Heard]) -> str:
    return next((name_of(heard.said.path) for heard in words), "")


def fall_behind(context: Context, progress: Progress, why: str) -> None:
    advice = progress.advice or Advice(progress.report.today)
    keep_advice(context.ledger, progress.idyll.folder, replace(advice, behind=messages.behind(why)))


def say_they_wait(context: Context, idyll: Idyll, why: str) -> None:
    """Say so once, under the last unheard words of each conversation. A shell says it each time."""
    latest = _to_tell(unheard_words(context, idyll))
    untold = [said for said in latest if not is_waiting(context, said)]
    post_replies(context, idyll, [(said, messages.not_read(why)) for said in untold])
    if context.github.connected:
        for said in untold:
            mark_waiting(context, said)


def _to_tell(words: Sequence[Heard]) -> list[Said]:
    """Return a writer's last words in each conversation. A bot is told of no failure, as it might only answer."""
    return list({heard.said.number: heard.said for heard in words if heard.voice is Voice.WRITER}.values())
