"""Finds the words that the steward has yet to deal with."""

from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from bot.core.effects import SetRow
from bot.core.errors import IdyllError
from bot.core.idyll import Idyll
from bot.core.paths import INBOX_BRANCH
from bot.core.repository import Revision
from bot.core.said import Said, name_of, read_said, said_paths
from bot.core.snapshot import Snapshot
from bot.core.text import one_line
from bot.progress.advice import Advice
from bot.progress.aim import Aim
from bot.steward import messages
from bot.steward.memory import HEARD_TABLE, keep_advice, read_trailer
from bot.steward.thought import Heard, Voice
from bot.sync.context import Context
from bot.sync.markers import Marker, marker_of, trusted_marker
from bot.sync.replay import commit_with
from bot.sync.verified import ADVICE_TABLE
from bot.threads.entries import entry_name_of
from bot.work.queue import JobQueue, issue_to_report_on

CRITIQUES_TABLE = "critiques"
"""What workers said in threads, until the steward has weighed it. It is no contact, so it isn't committed."""
OLDEST_WORDS = timedelta(days=60)
LONGEST_CRITIQUE = 8000
MOST_FROM_A_BOT = 5
"""Of a bot's comments in one thread, only so many are weighed in a day, since it may answer every reply."""


def unheard_words(context: Context, idyll: Idyll) -> list[Heard]:
    """Return the words that are new, oldest first."""
    files = context.branches.state_of(INBOX_BRANCH).start
    heard = context.ledger.table(HEARD_TABLE, bool)
    oldest = _oldest(context, idyll)
    new = []
    for path in said_paths(files, idyll.folder):
        if name_of(path) >= oldest and not heard.get(name_of(path)):
            with suppress(IdyllError):
                new.append(read_said(files, path))
    if not new:
        _stop_waiting_for_old_words(context, idyll, files)
    done = [said for said in new if _was_dealt_with(context, said)]
    if done and not heard:  # The ledger is new. Words are heard in order, and one reply may answer several.
        done = new[: new.index(done[-1]) + 1]
    done += [said for said in new if _is_a_bots(said) and _earlier_that_day(said, files, idyll) >= MOST_FROM_A_BOT]
    for said in done:
        mark_heard(context, said, lazy=True)
    words = [_with_voice(context, idyll, said) for said in new if said not in done]
    critiques = context.ledger.table(CRITIQUES_TABLE, Said).values()
    return words + [Heard(said, Voice.CRITIC) for said in critiques if _folder_of(context, said) == idyll.folder]


def mark_heard(context: Context, said: Said, lazy: bool = False) -> None:
    name = name_of(said.path)
    context.ledger.stage(SetRow(HEARD_TABLE, name, True, lazy), SetRow(CRITIQUES_TABLE, name, None, lazy))


def mark_waiting(context: Context, said: Said) -> None:
    context.ledger.stage(SetRow(HEARD_TABLE, name_of(said.path), False))


def is_waiting(context: Context, said: Said) -> bool:
    """Return whether some words have a reply which says that they wait."""
    return context.ledger.table(HEARD_TABLE, bool).get(name_of(said.path)) is False


def reply_key(said: Said) -> str:
    if said.comment and not said.shared:
        return f"reply:{said.comment}"
    return f"reply:{name_of(said.path)}"


def commit_read_from(context: Context, said: Said) -> Revision | None:
    return commit_with(context, read_trailer(said.path))


def keep_critiques(context: Context, idyll: Idyll) -> None:
    """Keep for the next round what workers have said in threads in place of a change. This round posts it."""
    known = {*context.ledger.table(HEARD_TABLE, bool), *context.ledger.table(CRITIQUES_TABLE, Said)}
    for row in JobQueue(context).rows("back"):
        job = row.job
        entry = entry_name_of(job.brief.topic)
        name = one_line(f"({job.worker.name} {job.key[:8]})")
        if job.brief.folder != idyll.folder or not entry or row.pushed or name in known:
            continue
        if row.result and row.result.message and not row.result.failure:
            text = row.result.message[:LONGEST_CRITIQUE]
            number = issue_to_report_on(context, job)
            said = Said(name, context.now.date(), job.worker.name, text, number=number, entry=entry)
            context.ledger.stage(SetRow(CRITIQUES_TABLE, name, said))
            context.left_work = True


def _stop_waiting_for_old_words(context: Context, idyll: Idyll, files: Snapshot) -> None:
    """Stop saying that the steward is behind on words now too old to read. Any other cause is found again."""
    advice = context.ledger.table(ADVICE_TABLE, Advice).get(idyll.folder)
    if not advice or not advice.behind:
        return
    heard = context.ledger.table(HEARD_TABLE, bool)
    names = map(name_of, said_paths(files, idyll.folder))
    if old := [name for name in names if str(advice.day) <= name < _oldest(context, idyll) and not heard.get(name)]:
        context.ledger.stage(*(SetRow(HEARD_TABLE, name, True) for name in old))
        keep_advice(context.ledger, idyll.folder, replace(advice, behind=""))


def _oldest(context: Context, idyll: Idyll) -> str:
    return str(context.verifier.clock.today(idyll) - OLDEST_WORDS)


def _was_dealt_with(context: Context, said: Said) -> bool:
    """Return whether a shell or a deleted ledger dealt with words that this ledger doesn't know of."""
    return _has_reply(context, said) or bool(commit_read_from(context, said))


def _is_a_bots(said: Said) -> bool:
    return said.by.endswith("[bot]")


def _earlier_that_day(said: Said, files: Snapshot, idyll: Idyll) -> int:
    """Count what the same author had said in the same conversation on the same day."""
    all_paths = said_paths(files, idyll.folder)
    count = 0
    for path in all_paths[: all_paths.index(said.path)]:
        if name_of(path).startswith(str(said.day)):
            with suppress(IdyllError):
                earlier = read_said(files, path)
                count += (earlier.by, earlier.number) == (said.by, said.number)
    return count


def _has_reply(context: Context, said: Said) -> bool:
    if context.cursor.stored or not context.github.connected:
        return False
    for comment in context.comments:
        if marker_of(comment.body) == Marker(reply_key(said)) and trusted_marker(comment, context.github):
            return not any(words in comment.body for words in messages.STILL_UNREAD)
    return False


def _folder_of(context: Context, said: Said) -> str:
    return Marker(context.issues.key_of(said.number)).folder


def _with_voice(context: Context, idyll: Idyll, said: Said) -> Heard:
    if _is_a_bots(said):
        return Heard(said, Voice.CRITIC)
    key = context.issues.key_of(said.number)
    for criterion in idyll.criteria:
        if key == Aim(idyll.folder, criterion.id).task_key:
            return Heard(said, task=criterion.id)
    return Heard(said)
