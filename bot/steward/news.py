"""Finds what is new to the steward. With nothing new, it doesn't think."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

from bot.core import paths
from bot.core.documents import is_document, text_of
from bot.core.errors import IdyllError
from bot.core.github import Pull
from bot.core.idyll import Idyll
from bot.core.markdown import read_page
from bot.core.said import Said, holds_words
from bot.core.snapshot import Snapshot
from bot.core.text import digest, listing
from bot.core.undoing import versions_taken_back
from bot.progress.aim import issues_named
from bot.progress.progress import Progress
from bot.steward.memory import Seen, StewardRow
from bot.steward.shown_files import hidden_files
from bot.steward.thought import Heard, Voice
from bot.sync.context import Context
from bot.sync.markers import Marker
from bot.threads.overview import read_overview
from bot.verify.model_readings import source_of

MOST_NOTES = 10
LONGEST_NOTE = 10_000


@dataclass(frozen=True)
class News:
    seen: Seen
    """How things stand now."""
    changes: Sequence[str]
    """What has changed, in sentences for the model."""
    notes: Sequence[Heard]
    """The new prose in contact/, from which readings may be taken."""
    unread_notes: int = 0


def gather_news(context: Context, progress: Progress, row: StewardRow) -> News:
    """Compare where an idyll stands with how the steward last saw it. Its own drafts are no part of that."""
    repository = context.repository
    base = context.base
    now = _seen_now(context, progress)
    before = row.seen
    today = progress.report.today
    if not repository.resolve(before.commit or "?"):
        return News(now, ["This is your first look at the goal."], [])

    changes = []
    if now.goal != before.goal:
        changes.append("The goal was edited.")
    if now.verdicts != before.verdicts:
        changes.append("A verdict or its findings changed.")
    if now.attempts != before.attempts:
        changes.append("An attempt has a result.")
    for number in sorted(set(before.candidates) - set(now.candidates)):
        if any(pull.number == number and pull.merge for pull in context.closed_pulls):
            changes.append(f"Pull request {number} was merged.")
        else:
            changes.append(f"Pull request {number} is no longer open.")
    if set(now.inbox) - set(before.inbox):
        changes.append("The inbox has a new item.")
    if row.wake_on and row.wake_on <= str(today):
        changes.append(f"You asked to look again on {row.wake_on}.")
    if before.commit == now.commit:
        return News(now, changes, [])

    earlier = repository.snapshot(before.commit)
    changed = list(_changed_contact(progress.idyll, earlier, base))
    decisions = [path for path in base.under(progress.idyll.path(paths.DECISIONS)) if path not in earlier]
    if any(versions_taken_back(base.text(path)) for path in decisions if path.endswith(".md")):
        changes.append("A record was taken back.")
    if changed:
        changes.append(f"New or changed: {listing(changed, most=20)}.")
    notes = list(_new_prose(progress.idyll, changed, earlier, base, today))
    return News(now, changes, notes[-MOST_NOTES:], max(len(notes) - MOST_NOTES, 0))


def is_recent(day: date, today: date) -> bool:
    """Return whether a request of this day may still start a worker."""
    return today - day <= timedelta(days=2)


def _seen_now(context: Context, progress: Progress) -> Seen:
    """Values are left out: they move with contact, which is news itself, or only because a window has moved on."""
    idyll = progress.idyll
    base = context.base
    verdicts = [
        (criterion.id, str(result.verdict), tuple(flaw.id for flaw in result.findings))
        for criterion, result in progress.report
        if not criterion.hidden
    ]
    wordings = [criterion.fingerprint for criterion in idyll.criteria]
    return Seen(
        commit=base.commits[0],
        goal=digest(idyll.prose, idyll.settings.deadline, idyll.settings.steward, *wordings),
        verdicts=digest(*verdicts),
        attempts=digest(*sorted(attempt.key or attempt.what for attempt in progress.attempts if attempt.informative)),
        inbox=tuple(item.id for item in read_overview(base, idyll.folder).untriaged),
        candidates=tuple(pull.number for pull in context.branches.pulls if _is_a_workers(context, pull, idyll)),
    )


def _is_a_workers(context: Context, pull: Pull, idyll: Idyll) -> bool:
    """Return whether a worker made a pull request for one of an idyll's tasks or threads."""
    keys = filter(None, map(context.issues.key_of, issues_named(pull.body)))
    return pull.by_a_worker and any(Marker(key).folder == idyll.folder for key in keys)


def _changed_contact(idyll: Idyll, earlier: Snapshot, base: Snapshot) -> Iterator[str]:
    """Yield the files of contact and the entries that somebody other than the steward added or changed."""
    left_out = [idyll.path(folder) for folder in (paths.DECISIONS, *paths.RESERVED)]
    old_paths = [*earlier.under(idyll.path(paths.CONTACT)), *earlier.under(idyll.path(paths.REGISTERS))]
    hidden = hidden_files(idyll, base)
    known = {earlier.files[path].digest for path in old_paths}  # A file that was only moved is no news.
    for path in [*base.under(idyll.path(paths.CONTACT)), *base.under(idyll.path(paths.REGISTERS))]:
        if base.files[path].digest in known or holds_words(path) or path in hidden:
            continue
        if not any(paths.inside(path, folder) for folder in left_out) and not _is_own_reading(path, earlier, base):
            yield path


def _is_own_reading(path: str, earlier: Snapshot, base: Snapshot) -> bool:
    """Return whether the steward wrote a change, which then came to the default branch by a merge."""
    return source_of(base, path) not in ("", source_of(earlier, path))


def _new_prose(idyll: Idyll, changed: Sequence[str], earlier: Snapshot, base: Snapshot, today: date) -> Iterator[Heard]:
    """Yield the lines that each note has gained. Its old lines were read before."""
    for path in changed:
        is_note = path.lower().endswith((".md", ".txt")) or is_document(path)
        if not is_note or not paths.inside(path, idyll.path(paths.CONTACT)):
            continue
        with suppress(IdyllError):
            old_lines: set[str] = set()
            if path in earlier:
                old_lines = set(text_of(earlier, path).split("\n"))
            added = "\n".join(line for line in text_of(base, path).split("\n") if line not in old_lines)
            note = Said(path, today, "", added.strip()[:LONGEST_NOTE])
            if read_page(note.text, path).body.strip():
                yield Heard(note, Voice.NOTE)
