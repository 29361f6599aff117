"""The lock that a worker's candidate proposes."""

from contextlib import suppress
from datetime import date

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.markdown import read_page
from bot.core.snapshot import Snapshot
from bot.locks.lock import Lock, Passage, free_lock_path
from bot.locks.pins import PROSE, holds
from bot.locks.splice import paragraphs
from bot.progress.aim import Aim
from bot.verify.judge.excluded import IDYLL_FILE

MAX_PASSAGES = 20


def proposed_lock(aim: Aim, decision: str, base: Snapshot, candidate: Snapshot, day: date) -> Lock:
    """Return the lock for a candidate to carry in its own diff, as `{lock.path: lock.text}`.

    New prose is pinned word for word. Other work goes on changing, so its files are only held to the decision.
    """
    work = []
    for path, blob in base.changes_to(candidate).items():
        if blob and blob.regular and not IDYLL_FILE.search(path):
            work.append(path)
    passages = []
    for path in work:
        if not path.lower().endswith(PROSE):
            continue
        for text in _prose_paragraphs(candidate, path):
            if not holds(base, path, text) and holds(candidate, path, text):
                passages.append(Passage(text, paths.relative(aim.folder, path)))
    path = free_lock_path([base], aim.folder, aim.id)
    if 0 < len(passages) <= MAX_PASSAGES:
        return Lock(aim.folder, path, decision, day, passages=tuple(passages))
    return Lock(aim.folder, path, decision, day, about=tuple(paths.relative(aim.folder, file) for file in work))


def _prose_paragraphs(snapshot: Snapshot, path: str) -> list[str]:
    with suppress(IdyllError):
        lines = read_page(snapshot.text(path), path).body.split("\n")
        return ["\n".join(lines[start:end]) for start, end in paragraphs(lines) if not lines[start].startswith("#")]
    return []
