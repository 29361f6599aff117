"""What a verb may read of GitHub."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from bot.core.github import GitHub, Pull
from bot.core.idyll import Idyll
from bot.progress.aim import Aim, read_aims
from bot.sync.issues import BotIssues


@dataclass(frozen=True)
class GitHubView:
    """In a comment it holds what the round has seen. In a shell it knows of no issue and no open pull request."""

    connect: Callable[[], GitHub]
    issues: BotIssues
    pulls: Sequence[Pull] = ()
    """The open ones."""

    @classmethod
    def for_a_shell(cls, connect: Callable[[], GitHub]) -> "GitHubView":
        return cls(connect, BotIssues(GitHub(), [], [], {}))

    @cached_property
    def api(self) -> GitHub:
        """GitHub itself, for reading more. A shell without a token gets one that holds nothing."""
        return self.connect()

    def open_issue(self, key: str) -> int | None:
        """Return the number of the bot's issue with this key, if that is open."""
        if issue := self.issues.open.get(key):
            return issue.number
        return None

    def aims(self, pull: Pull, idyll: Idyll) -> list[Aim]:
        """Return the criteria of this idyll that a pull request says it attempts."""
        return read_aims(pull.body, [idyll], self.issues.keys)
