"""The lock that the bot proposes on the prose which a change has written."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.snapshot import Snapshot
from bot.locks.lock import Lock, Passage
from bot.locks.pins import PROSE
from bot.locks.sentences import new_sentences
from bot.verify.judge.excluded import IDYLL_FILE

MAX_PASSAGES = 40


def is_prose(path: str) -> bool:
    """Return whether a file holds a person's prose, as opposed to code, data or the idyll's own files."""
    return path.lower().endswith(PROSE) and not IDYLL_FILE.search(path)


def written_passages(folder: str, base: Snapshot, draft: Snapshot, texts: Mapping[str, str]) -> list[Passage]:
    """Return a passage for each new sentence in `texts`, which holds all or part of some of the draft's files."""
    passages = []
    for path, text in texts.items():
        with suppress(IdyllError):
            name = paths.relative(folder, path)
            passages += [Passage(sentence, name) for sentence in new_sentences(base, draft, path, text)]
    return passages


def holding(lock: Lock, passages: list[Passage]) -> Lock:
    """Return the lock with these passages pinned word for word.

    Very many are a new draft, which goes on changing. Its files are then only held to the decision.
    """
    if len(passages) <= MAX_PASSAGES:
        return replace(lock, passages=tuple(passages))
    return replace(lock, about=tuple(dict.fromkeys(passage.path for passage in passages)))
