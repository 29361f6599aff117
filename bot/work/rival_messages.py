"""Shows the drafts of a `diverge` side by side, and the `select` line that keeps some of them."""

from collections.abc import Mapping
from itertools import zip_longest
from shlex import quote

from bot.core.doc import Code, Command, Doc, Line, Strong, Table
from bot.core.text import one_line
from bot.work.rival_drafts import Draft, Paragraph

MOST_PARAGRAPHS = 8
LONGEST_PARAGRAPH = 700
LONGEST_DELETION = 200


def side_by_side(drafts: Mapping[str, Draft]) -> Doc:
    """Show a column for each draft. `drafts` is keyed by what `select` calls the candidate."""
    columns = [_column(source, draft) for source, draft in drafts.items()]
    rows: list[list[Line]] = []
    for number, cells in enumerate(zip_longest(*columns, fillvalue=""), 1):
        rows.append([str(number), *cells])
    if any(draft.deleted for draft in drafts.values()):
        rows.append(["Deletes", *map(_deleted, drafts.values())])
    rows.append(["Findings", *map(_findings, drafts.values())])
    return [Table(["Passage", *map(_column_title, drafts)], rows)]


def select_line(drafts: Mapping[str, Draft]) -> Doc:
    """Offer a line that keeps the draft with the fewest findings, for a person to paste or to edit.

    It names the whole candidate unless its paragraphs give the same result. They can't express a deletion.
    """
    source = min(drafts, key=lambda source: (not drafts[source].holds, len(drafts[source].findings)))
    paragraphs = drafts[source].paragraphs
    parts = [source]
    if drafts[source].paragraphs_suffice and len(paragraphs) <= MOST_PARAGRAPHS:
        parts = [_part(source, paragraph) for paragraph in paragraphs]
    advice = "Merge one, or paste this. It keeps the draft with the fewest findings: put in any passages, in any order."
    return [advice, Command(f"select {' '.join(parts)}")]


def _column(source: str, draft: Draft) -> list[Line]:
    cells: list[Line] = []
    for paragraph in draft.paragraphs[:MOST_PARAGRAPHS]:
        cells.append((one_line(paragraph.text, LONGEST_PARAGRAPH), " ", Code(_part(source, paragraph))))
    if len(draft.paragraphs) > MOST_PARAGRAPHS:
        cells.append(f"And {len(draft.paragraphs) - MOST_PARAGRAPHS} more.")
    return cells


def _column_title(source: str) -> str:
    if source.isdecimal():
        return f"PR {source}"
    return source


def _part(source: str, paragraph: Paragraph) -> str:
    return quote(f"{source}:{paragraph.place}")


def _deleted(draft: Draft) -> Line:
    quoted = [f"“{one_line(text, LONGEST_DELETION)}”" for text in draft.deleted[:MOST_PARAGRAPHS]]
    if len(draft.deleted) > MOST_PARAGRAPHS:
        quoted.append(f"And {len(draft.deleted) - MOST_PARAGRAPHS} more.")
    return " ".join(quoted) or "Nothing."


def _findings(draft: Draft) -> Line:
    if draft.holds:
        return Strong("None: it holds.")
    return " ".join(one_line(finding.problem, 200) for finding in draft.findings[:6]) or "The judge listed none."
