"""What a verb may read of GitHub."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from bot.core.github import Hub, Pull
from bot.core.idyll import Idyll
from bot.progress.aim import Aim, aims
from bot.sync.issues import Topics


@dataclass(frozen=True)
class GitHubView:
    """In a comment it holds what the round has seen. In a shell it knows of no issue and no open pull request."""

    connect: Callable[[], Hub]
    topics: Topics
    pulls: Sequence[Pull] = ()
    """The open ones."""

    @classmethod
    def for_a_shell(cls, connect: Callable[[], Hub]) -> "GitHubView":
        return cls(connect, Topics(Hub(), [], [], {}))

    @cached_property
    def api(self) -> Hub:
        """GitHub itself, for reading more. A shell without a token gets one that holds nothing."""
        return self.connect()

    def open_issue(self, key: str) -> int | None:
        """Return the number of the bot's issue with this key, if that is open."""
        if issue := self.topics.open.get(key):
            return issue.number
        return None

    def aims(self, pull: Pull, idyll: Idyll) -> list[Aim]:
        """Return the criteria of this idyll that a pull request says it attempts."""
        return aims(pull.body, [idyll], self.topics.keys)
