"""What a candidate says that it attempts. What it says never reaches a verdict."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from bot.core.idyll import Idyll
from bot.core.markdown import blocks

MOST_AIMS = 10
_LINE = re.compile(r"(?im)^[*_]*(criterion|criteria|tasks?|threads?)[*_]* ?:[*_]* *(\S.*)$")
_CLOSING = re.compile(r"(?i)\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +#(\d{1,9})\b")


@dataclass(frozen=True)
class Aim:
    folder: str
    id: str

    @property
    def task(self) -> str:
        """The key of its task issue."""
        return f"task:{self.folder}:{self.id}"

    @property
    def line(self) -> str:
        """What a pull request's description says, to name it."""
        return f"Criterion: `{self.id if self.folder == '.' else f'{self.folder}:{self.id}'}`"


def read_aims(description: str, idylls: Iterable[Idyll], tasks: Mapping[int, str]) -> list[Aim]:
    """The criteria that `Criterion: ID`, `Task: #N` and `Closes #N` name. `tasks` has our issues' keys by number."""
    known = [Aim(idyll.folder, criterion.id) for idyll in idylls for criterion in idyll.criteria]
    found: list[Aim] = []
    for text in _visible(description):
        values = (value for label, value in _LINE.findall(text) if label.lower().startswith("criteri"))
        found += [aim for value in values for name in value.split(",") for aim in _named(name, known)]
        found += [aim for number in _numbers(text) for aim in known if aim.task == tasks.get(number)]
    return list(dict.fromkeys(found))[:MOST_AIMS]


def issues_named(description: str) -> list[int]:
    """Those that `Task: #N`, `Thread: #N` and `Closes #N` name."""
    return [number for text in _visible(description) for number in _numbers(text)]


def _numbers(text: str) -> list[int]:
    values = " ".join(value for label, value in _LINE.findall(text) if not label.lower().startswith("criteri"))
    numbers = _CLOSING.findall(re.sub(r"`[^`]*`", "", text)) + re.findall(r"(?<![\w/])#(\d{1,9})\b", values)
    return list(map(int, numbers))


def _visible(description: str) -> Iterator[str]:
    """Its paragraphs, without comments, code blocks and quotations: a template's example names nothing."""
    quoted = 0
    for token in blocks(re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", description)):
        if token.tag == "blockquote":
            quoted += token.nesting
        elif token.type == "inline" and not quoted:
            yield re.sub(r"(?m)^[ \t]+", "", token.content)


def _named(written: str, known: Sequence[Aim]) -> list[Aim]:
    """An id alone will do where only one idyll has it. If several do, it means the root's."""
    quoted = re.match(r"[\s*]*`([^`]+)`", written)
    folder, _, id = (quoted[1] if quoted else written.strip("*. \t")).rpartition(":")
    id = "".join(id.replace("\\", "").split()[:1]).rstrip(".").casefold()
    found = [aim for aim in known if aim.id.casefold() == id]
    if folder or len(found) > 1:
        return [aim for aim in found if aim.folder == (folder.removeprefix("./").strip("/") or ".")]
    return found
