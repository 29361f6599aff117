"""Reads the rules in registers/rules/. Each goes into briefs, and one marked `for: judge` reaches the judge too."""

from contextlib import suppress
from dataclasses import dataclass

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.idyll import Idyll
from bot.core.markdown import read_page
from bot.core.snapshot import Snapshot
from bot.core.text import one_line

RULE_SOURCES = "## Seen in"
"""The heading under which a rule's file cites the results that it was drawn from."""
FOR_JUDGE = "judge"
"""The value of `for:` in a rule's file that sends it to the judge."""


@dataclass(frozen=True)
class WrittenRule:
    words: str
    for_judge: bool = False
    criterion: str = ""
    """The id of the one criterion that it is about. Without one, it is about them all."""
    path: str = ""
    sources: str = ""
    """The text that cites the results that it was drawn from."""

    def guides_judge_on(self, criterion_id: str) -> bool:
        return self.for_judge and self.criterion in ("", criterion_id)

    def cites(self, source: str) -> bool:
        return f"- {source}: " in self.sources


def written_rules(snapshot: Snapshot, idyll: Idyll) -> list[WrittenRule]:
    """Return an idyll's rules. A file that can't be read, or says nothing, is skipped."""
    rules = []
    for path in snapshot.under(idyll.path(paths.RULES)):
        if path.lower().endswith(".md") and not path.lower().endswith("/readme.md"):
            with suppress(IdyllError):
                rules.append(_read_rule(snapshot.text(path), path))
    return [rule for rule in rules if rule.words]


def _read_rule(text: str, path: str) -> WrittenRule:
    page = read_page(text, path)
    fields = {key.casefold(): str(value).strip() for key, value in page.meta.items()}
    words, _, sources = page.body.partition(RULE_SOURCES)
    for_judge = fields.get("for", "").casefold() == FOR_JUDGE
    return WrittenRule(one_line(words, 600), for_judge, fields.get("criterion", ""), path, sources)
