"""What the steward's model last made of an idyll. The status issue, STATE.md and the daily comment show it."""

from dataclasses import dataclass
from datetime import date

from bot.core.result import Citation
from bot.core.text import digest
from bot.progress.attempts import Attempt


@dataclass(frozen=True)
class Fact:
    """One thing about where the goal stands, or about who is owed what by when. Code has checked its citation."""

    day: date
    text: str
    citation: Citation


@dataclass(frozen=True)
class Advice:
    """It is stored by field name."""

    day: date
    facts: tuple[Fact, ...] = ()
    next_step: str = ""
    reason: str = ""
    """Why that step comes next."""
    question: str = ""
    """What waits for the owner's answer, such as an experiment that a "yes" would open."""
    behind: str = ""
    """Why the steward hasn't caught up with what is new, if it hasn't."""
    notices: tuple[str, ...] = ()
    """Sentences that the owner should hear, such as what repeats. The daily comment says each of them once."""
    grades: tuple[Attempt, ...] = ()
    """The latest experiments' results, with what their period's contact adds."""
    drafts: str = ""
    """A name for the last drafts that it added to the standing pull request."""

    @property
    def edition(self) -> str:
        """A name that changes when the standing pull request has something new to say."""
        return digest(*(fact.text for fact in self.facts), self.next_step, self.question, self.drafts)
