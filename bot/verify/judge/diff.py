"""What a change did to a criterion's evidence."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from bot.llm.quotes import quoted_lines
from bot.verify.judge.evidence import Evidence


@dataclass(frozen=True)
class Hunk:
    """Lines of a file that a change took out, and those that it put in their place."""

    path: str
    removed: str
    added: str


@dataclass(frozen=True)
class EvidenceDiff:
    before: Evidence | None
    """It is None if the earlier files can't be had. Then every word counts as changed."""
    after: Evidence

    @cached_property
    def hunks(self) -> tuple[Hunk, ...]:
        if not self.before:
            return ()
        return tuple(hunk for path in self._old_texts | self._new_texts for hunk in self._hunks_of(path))

    def stood_before(self, quote: str) -> bool:
        """Tell whether the earlier evidence has these words, in any file, since a file may have been renamed."""
        return _is_in_any(quote, self._old_texts.values())

    def stands_now(self, quote: str) -> bool:
        return _is_in_any(quote, self._new_texts.values())

    def touches(self, quote: str) -> bool:
        """Tell whether these words are in lines that the change removed or added, or run into such lines."""
        if self.stood_before(quote) != self.stands_now(quote):
            return True
        return _is_in_any(quote, (text for hunk in self.hunks for text in (hunk.removed, hunk.added)))

    @cached_property
    def _old_texts(self) -> dict[str, str]:
        if not self.before:
            return {}
        return self.before.readable()

    @cached_property
    def _new_texts(self) -> dict[str, str]:
        return self.after.readable()

    def _hunks_of(self, path: str) -> Iterator[Hunk]:
        old = self._old_texts.get(path, "").splitlines()
        new = self._new_texts.get(path, "").splitlines()
        if old == new:
            return
        for operation, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
            removed = "\n".join(old[old_start:old_end]).strip()
            added = "\n".join(new[new_start:new_end]).strip()
            if operation != "equal" and removed != added:
                yield Hunk(path, removed, added)


def _is_in_any(quote: str, texts: Iterable[str]) -> bool:
    return any(quoted_lines(text, quote) for text in texts)
