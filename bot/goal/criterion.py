"""What the lines under a criterion mean."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Literal, TypeVar
from urllib.parse import unquote

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.idyll import Ask, Criterion, Judged, Measure, Nested, Procedure, Run
from bot.core.units import canonical_unit
from bot.goal.inline import CODE_SPAN, literal, plain
from bot.goal.lines import KEYS, METHODS, Line
from bot.goal.measure import read_computation, read_condition, why_prose
from bot.goal.target import read_target
from bot.goal.values import read_date, read_days, read_flag, read_list, read_seconds, unquoted, words
from bot.goal.written import WrittenCriterion

T = TypeVar("T")
_BOOKKEEPING = ("", "#", "no", "no.", "id", "status", "done", "progress", "current")
_LIKE_A_PATH = re.compile(r"\w/\B|\D/|\.[a-z]|\*\.")
_LOCAL_LINK = re.compile(r"\[[^\[\]]*\]\(<?(?!\w+://)([^<>]+)>?\)")
_WINDOWS_SLASH = re.compile(r"(?<=\w)\\(?=[\w*])(?!_)")


class Reader:
    """Reads one entry. Beside a command or a computation a bad line is an error; elsewhere it may be just prose."""

    def __init__(self, entry: WrittenCriterion, folder: str) -> None:
        self.entry, self.folder, self.path = entry, folder, paths.resolve(folder, paths.IDEAL)
        self.lines = [line for line in entry.lines if line.key in KEYS]

    def criterion(self, text: str) -> Criterion:
        procedure, target, in_table = self._procedure(), None, self.entry.row
        if isinstance(procedure, Measure | Run):
            target = self._get("target", read_target, lenient=in_table)
            if target is None and self._all("target"):
                procedure = Judged("The table's target isn't a number to compare with, so the judge reads it.")
        judged = isinstance(procedure, Judged)
        id = self._get("id", str, lenient=in_table) or ""
        return Criterion(
            id="" if in_table and id.isdecimal() else id,  # in a table that is only the row's number
            title=self.entry.title,
            line=self.entry.line,
            end=self.entry.end,
            text="\n".join(f"{line.key}: {line.value}" for line in self.entry.lines) if in_table else text,
            procedure=procedure,
            target=target,
            sources=self._paths("from", lenient=judged and in_table),
            protect=self._paths("protect"),
            by=self._get("by", read_date, lenient=judged),
            hidden=self._get("hidden", read_flag) or False,
            wording=self._wording(),
        )

    def _procedure(self) -> Procedure:
        methods = [line for line in self.lines if line.key in METHODS]
        real = [line for line in methods if line.key != "measure" or self._computation(line)]
        if len(real) > 1:
            message = f"This criterion is already checked by `{real[0].key}:` on line {real[0].number}."
            raise IdyllError(f"{message} Make this line a criterion of its own.", self.path, real[1].number)
        if not real:
            return Judged(why_prose(words(methods[0].value)) if methods and methods[0].value else "")
        line = real[0]
        if measure := self._computation(line):
            return self._measure(measure)
        if line.key == "run":
            timeout, unit = self._get("timeout", read_seconds), self._get("unit", canonical_unit)
            return Run(self._command(line), timeout or Run.timeout, unit or "")
        if line.key == "ask":
            return Ask(plain(line.value) or self.entry.title, self._get("fresh", read_days))
        folder = paths.resolve(self.folder, self._read(line, self._path, raw=True))
        return Nested(paths.parent(folder) if folder.rpartition("/")[2] == paths.IDEAL else folder)

    def _computation(self, line: Line) -> Measure | None:
        return self._read(line, read_computation) if line.key == "measure" and line.value else None

    def _measure(self, measure: Measure) -> Measure:
        missing = [mark for line in self._all("missing") for mark in read_list(line.value)]
        return replace(
            measure,
            where=tuple(self._read(line, read_condition, raw=True) for line in self._all("where")),
            fresh=self._get("fresh", read_days),
            unit=self._get("unit", unquoted) or "",
            date_field=self._get("date", unquoted) or "",
            dates=self._get("dates", _date_order) or "",
            decimal=self._get("decimal", _decimal_mark) or "",
            missing=tuple(unquoted(literal(mark)) for mark in missing),
            empty_is_zero=self._get("empty", _zero) or False,
        )

    def _command(self, line: Line) -> str:
        if self.entry.row and len(self.entry.body) > len(self.entry.lines):
            message = "This row has more cells than the table has columns. Put the command in backticks."
            raise IdyllError(message, self.path, line.number)
        return line.value if line.fenced and line.value.strip() else self._read(line, _command, raw=True)

    def _paths(self, key: str, lenient: bool = False) -> tuple[str, ...]:
        lines = [line for line in self._all(key) if not lenient or _LIKE_A_PATH.search(line.value)]
        parts = [replace(line, value=part) for line in lines for part in read_list(line.value) or [""]]
        return tuple(dict.fromkeys(self._read(part, self._path, raw=True) for part in parts))

    def _path(self, markdown: str) -> str:
        link = _LOCAL_LINK.fullmatch(markdown)
        written = unquote(link[1]) if link else unquoted(literal(_WINDOWS_SLASH.sub("/", markdown)))
        paths.resolve(self.folder, paths.split_section(written)[0])  # refuses one that leaves the repository
        return written

    def _wording(self) -> str:
        said = [self.entry.title]
        for piece in self.entry.body:
            if isinstance(piece, str):
                said.append(plain(re.sub(r"^\[[ xX]\] ", "", piece)))
            elif piece.key == "run":
                said.append(f"run: `{self._command(piece)}`")
            elif piece.number == self.entry.line and not self.entry.row:
                continue  # the title says it already
            elif piece.key != "id" and not (self.entry.row and piece.key in _BOOKKEEPING):
                value = literal(piece.value) if piece.key in ("from", "protect") else words(piece.value)
                said.append(f"{piece.key}: {value}")
        return " ".join(said)

    def _all(self, key: str) -> list[Line]:
        return [line for line in self.lines if line.key == key]

    def _get(self, key: str, read: Callable[[str], T], lenient: bool = False) -> T | None:
        lines = self._all(key)
        try:
            if len(lines) > 1:
                message = f"`{key}:` is already on line {lines[0].number}. Keep one."
                raise IdyllError(message, self.path, lines[1].number)
            return self._read(lines[0], read) if lines else None
        except IdyllError:
            if lenient:
                return None
            raise

    def _read(self, line: Line, read: Callable[[str], T], raw: bool = False) -> T:
        try:
            if not line.value.strip():
                raise IdyllError(f"`{line.key}:` has no value. Write one after the colon, or remove the line.")
            return read(line.value if raw else words(line.value))
        except IdyllError as error:
            raise IdyllError(error.message, self.path, line.number) from None


def _command(markdown: str) -> str:
    """The command as typed: nothing in it is Markdown but a code span round the whole."""
    if markdown.split("\n")[0] in ("|", "|-", ">", ">-"):
        raise IdyllError("This is Markdown, not YAML. Put a script in a fenced code block under `run:`.")
    text = re.sub(r"(?<!\\)\n", " ", markdown)
    if not text.startswith("`"):
        return text
    span = re.match(CODE_SPAN.replace(r"[^\n]", "."), text, re.S)
    if not span or not span["code"].strip() or not re.fullmatch(r"\.?| +[(#–—-][^`]*", text[span.end() :]):
        raise IdyllError(
            "It isn't clear where this command ends. Put all of it, and no more, in one pair of backticks."
        )
    return span["code"].strip()


def _date_order(text: str) -> Literal["day-first", "month-first"]:
    if not (found := re.fullmatch(r"(day|month)[ _-]?first", text.lower())):
        raise IdyllError(
            f"`dates:` is `day-first` or `month-first`, not `{text}`. To name the date field, use `date:`."
        )
    return "day-first" if found[1] == "day" else "month-first"


def _decimal_mark(text: str) -> Literal["point", "comma"]:
    if text.lower() not in ("point", "dot", "comma"):
        raise IdyllError(f"`decimal:` is `point` or `comma`, not `{text}`.")
    return "comma" if text.lower() == "comma" else "point"


def _zero(text: str) -> bool:
    if text.lower() not in ("zero", "0"):
        raise IdyllError(f"`empty:` can only be `zero`, not `{text}`. Write `empty: zero`, or remove the line.")
    return True
