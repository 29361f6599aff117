"""Reads and writes what a person decided with `attest`, `try`, `reopen` or `override`: one dated file each."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.markdown import lines_of, read_page, write_page
from bot.core.result import Citation
from bot.core.snapshot import Snapshot


@dataclass(frozen=True)
class Decision:
    """One decision. `fields` holds its other frontmatter, and `note` is the text below that."""

    kind: str
    day: date
    by: str
    fields: Mapping[str, str]
    note: str = ""
    path: str = ""


def decision_text(kind: str, day: date, by: str, fields: Mapping[str, str], note: str = "") -> str:
    """Return the content of a decision's file."""
    return write_page({"kind": kind, "date": day.isoformat(), "by": by, **fields}, note)


def read_decisions(snapshot: Snapshot, folder: str, kind: str) -> list[Decision]:
    """Return the decisions of one kind in the idyll at `folder`, oldest first. Skip files that can't be read."""
    decisions = []
    for path in snapshot.under(paths.resolve(folder, paths.DECISIONS)):
        if path.endswith(".md"):
            with suppress(IdyllError, KeyError, ValueError):
                decisions.append(read_decision(snapshot.text(path), path))
    of_kind = [decision for decision in decisions if decision.kind == kind]
    return sorted(of_kind, key=lambda decision: decision.day)


def read_decision(text: str, path: str) -> Decision:
    """Parse a decision's file. Raise KeyError if it has no kind or no date, and ValueError if the date is invalid."""
    page = read_page(text, path)
    fields = {key.casefold(): value.strip() for key, value in page.meta.items() if isinstance(value, str)}
    kind = fields.pop("kind").casefold()
    day = date.fromisoformat(fields.pop("date")[:10])  # a time of day may follow the date
    by = fields.pop("by", "")
    return Decision(kind, day, by, fields, page.body.strip(), path)


def cite_field(snapshot: Snapshot, path: str, key: str) -> Citation:
    """Cite the line of a decision on which one of its fields is written."""
    text = snapshot.text(path)
    line = read_page(text, path).line_of(key)
    return Citation(path, line, lines_of(text, line, line))
