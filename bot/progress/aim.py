"""Reads which criteria a candidate says that it attempts. What it says never reaches a verdict."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from bot.core.idyll import Idyll
from bot.core.markdown import blocks

MOST_AIMS = 10
# A labelled line, as in "Criterion: weight" or "**Tasks:** #3, #4".
_LINE = re.compile(r"(?im)^[*_]*(criterion|criteria|tasks?|threads?)[*_]* ?:[*_]* *(\S.*)$")
# GitHub's closing keywords, as in "Fixes #12".
_CLOSING = re.compile(r"(?i)\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +#(\d{1,9})\b")


@dataclass(frozen=True)
class Aim:
    """A criterion that a candidate attempts, named by its idyll's folder and its id."""

    folder: str
    id: str

    @property
    def task_key(self) -> str:
        """The key of its task issue."""
        return f"task:{self.folder}:{self.id}"

    @property
    def line(self) -> str:
        """The line that names it in a pull request's description."""
        if self.folder == ".":
            return f"Criterion: `{self.id}`"
        return f"Criterion: `{self.folder}:{self.id}`"


def read_aims(
    description: str, idylls: Iterable[Idyll], tasks: Mapping[int, str], former: Mapping[Aim, Aim] | None = None
) -> list[Aim]:
    """Return the criteria that `Criterion: ID`, `Task: #N` and `Closes #N` name.

    `tasks` holds the keys of the bot's issues, by number. `former` holds what each name from the past now means.
    """
    former = former or {}
    present = criteria_of(idylls)
    by_task = {aim.task_key: aim for aim in [*present, *former.values()]}
    aims: list[Aim] = []
    for paragraph in _visible_paragraphs(description):
        for name in _criterion_names(paragraph):
            aims += _aims_named(name, present) or _formerly_named(name, former)
        keys = [tasks.get(number, "") for number in _issue_numbers(paragraph)]
        aims += [by_task[key] for key in keys if key in by_task]
    return list(dict.fromkeys(aims))[:MOST_AIMS]


def criteria_of(idylls: Iterable[Idyll]) -> list[Aim]:
    return [Aim(idyll.folder, criterion.id) for idyll in idylls for criterion in idyll.criteria]


def issues_named(description: str) -> list[int]:
    """Return the numbers of the issues that `Task: #N`, `Thread: #N` and `Closes #N` name."""
    return [number for paragraph in _visible_paragraphs(description) for number in _issue_numbers(paragraph)]


def _criterion_names(paragraph: str) -> Iterator[str]:
    for label, value in _LINE.findall(paragraph):
        if label.lower().startswith("criteri"):
            yield from value.split(",")


def _issue_numbers(paragraph: str) -> list[int]:
    without_code = re.sub(r"`[^`]*`", "", paragraph)
    values = [value for label, value in _LINE.findall(paragraph) if not label.lower().startswith("criteri")]
    labelled = re.findall(r"(?<![\w/])#(\d{1,9})\b", " ".join(values))  # "#3", but not "owner/repo#3"
    return [int(number) for number in _CLOSING.findall(without_code) + labelled]


def _visible_paragraphs(description: str) -> Iterator[str]:
    """Yield the paragraphs outside comments, code blocks and quotations, so that a template's example names nothing."""
    without_comments = re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", description)
    quote_depth = 0
    for token in blocks(without_comments):
        if token.tag == "blockquote":
            quote_depth += token.nesting
        elif token.type == "inline" and not quote_depth:
            yield re.sub(r"(?m)^[ \t]+", "", token.content)


def _aims_named(written: str, known: Sequence[Aim]) -> list[Aim]:
    """Return what `folder:id` or `id` names. An id that several idylls have means the root's."""
    folder, _, rest = _without_markup(written).rpartition(":")
    first_word = "".join(rest.replace("\\", "").split()[:1])
    criterion_id = first_word.rstrip(".").casefold()
    matches = [aim for aim in known if aim.id.casefold() == criterion_id]
    if not folder and len(matches) <= 1:
        return matches
    folder = folder.removeprefix("./").strip("/") or "."
    return [aim for aim in matches if aim.folder == folder]


def _formerly_named(written: str, former: Mapping[Aim, Aim]) -> list[Aim]:
    """Return what a name from the past now means. An idyll that has moved counts once, and not for each folder."""
    in_present_folders = [name for name, aim in former.items() if name.folder == aim.folder]
    names = _aims_named(written, in_present_folders) or _aims_named(written, list(former))
    return [former[name] for name in names]


def _without_markup(written: str) -> str:
    if code_span := re.match(r"[\s*]*`([^`]+)`", written):
        return code_span[1]
    return written.strip("*. \t")
