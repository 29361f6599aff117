"""Reconciles the bot's issues."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from bot.core.doc import Ref
from bot.core.effects import EnsureIssue, SetRow
from bot.core.github import GitHub, Issue, Site
from bot.core.repository import Refused
from bot.render import escape
from bot.render.markdown import Links, markdown
from bot.sync.markers import Marker, trusted_marker
from bot.sync.messages import ISSUES_OFF
from bot.sync.writer import Writer


@dataclass(frozen=True)
class ClosedIssue:
    """A row of the ledger's `closed` table, which saves listing every old issue in every round."""

    number: int
    basis: str


class BotIssues:
    def __init__(
        self, github: GitHub, open: Iterable[Issue], closed: Iterable[Issue], known: Mapping[str, ClosedIssue]
    ) -> None:
        self.open: dict[str, Issue] = {}
        self._known, self.closed = dict(known), dict(known)
        self.doubles: list[Issue] = []
        """Made by two rounds at once. The oldest stays."""
        for issue in sorted([*open, *closed], key=lambda issue: issue.number):
            if not (marker := trusted_marker(issue, github)):
                continue
            if not issue.open:
                self.closed[marker.key] = ClosedIssue(issue.number, marker.basis)
            elif self.open.setdefault(marker.key, issue) is not issue:
                self.doubles.append(issue)

    @property
    def keys(self) -> dict[int, str]:
        """By the issue's number."""
        rows: list[tuple[str, Issue | ClosedIssue]] = [*self.closed.items(), *self.open.items()]
        return {row.number: key for key, row in rows}

    def key_of(self, number: int) -> str:
        return self.keys.get(number, "")

    def dismissed(self, key: str, basis: str) -> bool:
        """Whether a person closed this issue on this basis. The bot wipes the basis when it closes one itself."""
        return key not in self.open and key in self.closed and self.closed[key].basis == basis != ""

    def notes(self) -> Iterator[SetRow]:
        keys = self._known | self.closed
        return (SetRow("closed", key, self.closed.get(key), lazy=True) for key in keys)

    def close_doubles(self, writer: Writer) -> None:
        while self.doubles:
            self._close_double(self.doubles.pop(), writer)

    def _close_double(self, issue: Issue, writer: Writer) -> None:
        what = ("Close the duplicate ", Ref(issue.number))
        writer.on_github(what, lambda: writer.github.save_issue(issue.number, issue.title, "A duplicate.", False))

    def apply(self, topic: EnsureIssue, writer: Writer, site: Site) -> int | None:
        """The issue's number, if there is one."""
        issue, closed = self.open.get(topic.key), self.closed.get(topic.key)
        if topic.open and not issue and closed and site.has_issues and not writer.github.has_issue(closed.number):
            del self.closed[topic.key]
        number = row.number if (row := issue or self.closed.get(topic.key)) else None
        if not issue and (not topic.open or self.dismissed(topic.key, topic.basis)):
            return number
        if not site.has_issues:
            raise Refused(ISSUES_OFF)
        title, marker = escape.title(topic.title), Marker(topic.key, topic.basis if topic.open else "")
        body = marker.on(markdown(topic.body, Links(site.web, site.default_branch)))
        if issue and topic.open and (issue.title, issue.body.strip()) == (title, body.strip()):
            return number
        verb = "Close" if not topic.open else "Update" if issue else "Reopen" if number else "Open"
        saved = writer.on_github(
            f"{verb} the issue “{title}”", lambda: writer.github.save_issue(number, title, body, topic.open)
        )
        if saved and saved.open:
            self.open[topic.key] = saved
        elif saved:
            self.closed[topic.key] = ClosedIssue(self.open.pop(topic.key).number, "")
        return saved.number if saved else number
