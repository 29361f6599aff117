"""Reconciles the bot's issues."""

from collections.abc import Callable, Iterable, Iterator, Mapping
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
    """The issues that carry the bot's marker, by their keys."""

    def __init__(
        self,
        github: GitHub,
        open_issues: Iterable[Issue],
        closed_issues: Iterable[Issue],
        known: Mapping[str, ClosedIssue],
        present_key: Callable[[str], str] = str,
    ) -> None:
        """`present_key` gives the key that an issue has now, after its idyll moved or its criterion was retitled."""
        self.open: dict[str, Issue] = {}
        by_number = sorted(known.items(), key=lambda item: item[1].number)
        self.closed = {present_key(key): row for key, row in by_number}
        self._known = dict(known)
        self._present_key = present_key
        self.duplicates: list[Issue] = []
        """Duplicates that two rounds made at once. Only the oldest issue with a key stays open."""
        for issue in sorted([*open_issues, *closed_issues], key=lambda issue: issue.number):
            marker = trusted_marker(issue, github)
            if not marker:
                continue
            key = present_key(marker.key)
            if not issue.open:
                self.closed[key] = ClosedIssue(issue.number, marker.basis)
            elif self.open.setdefault(key, issue) is not issue:
                self.duplicates.append(issue)

    @property
    def keys(self) -> dict[int, str]:
        """The key of each issue, by its number."""
        rows: list[tuple[str, Issue | ClosedIssue]] = [*self.closed.items(), *self.open.items()]
        return {row.number: key for key, row in rows}

    def key_of(self, number: int) -> str:
        return self.keys.get(number, "")

    def dismissed(self, key: str, basis: str) -> bool:
        """Whether a person closed this issue on this basis. The bot wipes the basis when it closes one itself."""
        return key not in self.open and key in self.closed and self.closed[key].basis == basis != ""

    def ledger_rows(self) -> Iterator[SetRow]:
        """Return the rows that bring the ledger's `closed` table up to date."""
        keys = self._known | self.closed
        return (SetRow("closed", key, self.closed.get(key), lazy=True) for key in keys)

    def close_duplicates(self, writer: Writer) -> None:
        while self.duplicates:
            self._close_double(self.duplicates.pop(), writer)

    def _close_double(self, issue: Issue, writer: Writer) -> None:
        what = ("Close the duplicate ", Ref(issue.number))
        writer.on_github(what, lambda: writer.github.save_issue(issue.number, issue.title, "A duplicate.", False))

    def apply(self, wanted: EnsureIssue, writer: Writer, site: Site) -> int | None:
        """Open, update or close an issue so that it is as wanted. Return its number, if there is one."""
        issue = self.open.get(wanted.key)
        if wanted.open and not issue and site.has_issues:
            self._forget_unless_ours(wanted.key, writer.github)
        number = self._number_of(wanted.key)
        if not issue and (not wanted.open or self.dismissed(wanted.key, wanted.basis)):
            return number
        if not site.has_issues:
            raise Refused(ISSUES_OFF)

        title = escape.title(wanted.title)
        body = _marker_for(wanted).on(markdown(wanted.body, Links(site.web, site.default_branch)))
        if issue and wanted.open and issue.title == title and issue.body.strip() == body.strip():
            return number
        what = f"{self._name_of_change(wanted)} the issue “{title}”"
        saved = writer.on_github(what, lambda: writer.github.save_issue(number, title, body, wanted.open))
        if not saved:
            return number
        if saved.open:
            self.open[wanted.key] = saved
        else:
            self.closed[wanted.key] = ClosedIssue(self.open.pop(wanted.key).number, "")
        return saved.number

    def _forget_unless_ours(self, key: str, github: GitHub) -> None:
        """Forget a closed issue that is gone or has no marker of ours. The ledger's number alone proves nothing."""
        closed = self.closed.get(key)
        if not closed:
            return
        issue = github.issue(closed.number)
        marker = issue and trusted_marker(issue, github)
        if not marker or self._present_key(marker.key) != key:
            del self.closed[key]

    def _number_of(self, key: str) -> int | None:
        if issue := self.open.get(key) or self.closed.get(key):
            return issue.number
        return None

    def _name_of_change(self, wanted: EnsureIssue) -> str:
        if not wanted.open:
            return "Close"
        if wanted.key in self.open:
            return "Update"
        if self._number_of(wanted.key):
            return "Reopen"
        return "Open"


def _marker_for(wanted: EnsureIssue) -> Marker:
    """Return the issue's marker. One that the bot closes has no basis, so that it doesn't count as dismissed."""
    if wanted.open:
        return Marker(wanted.key, wanted.basis)
    return Marker(wanted.key)
