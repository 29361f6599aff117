"""What the steward heard, and what its model made of it once code had checked the reply. Stored by field name."""

from dataclasses import dataclass
from enum import StrEnum

from bot.core.errors import IdyllError
from bot.core.result import Citation
from bot.core.said import Said
from bot.core.words import split_words
from bot.progress.advice import Advice
from bot.threads.plans import PlanStep


class Rejected(IdyllError):
    """The model's reply can't be used, so none of it is. The message tells the model why."""


class Voice(StrEnum):
    """Whose words they are, which decides what they may lead to."""

    WRITER = "writer"
    CRITIC = "critic"
    """A worker, or a bot that `listen_to:` names."""
    NOTE = "note"
    """The new text of a file that was pushed to contact/."""


@dataclass(frozen=True)
class Heard:
    """Some new words."""

    said: Said
    voice: Voice = Voice.WRITER
    task: str = ""
    """The id of the criterion on whose task they were said."""


@dataclass(frozen=True)
class Deed:
    """One verb to run, and the words that call for it."""

    line: str
    quote: str = ""

    @property
    def verb(self) -> str:
        return split_words(self.line)[0].lower()

    @property
    def arguments(self) -> list[str]:
        return split_words(self.line)[1:]


@dataclass(frozen=True)
class Response:
    """What to say and do about some words."""

    heard: Heard
    answer: str = ""
    citations: tuple[Citation, ...] = ()
    deeds: tuple[Deed, ...] = ()
    offer: str = ""
    """A line that only a person may say, for them to paste."""


@dataclass(frozen=True)
class Lesson:
    """Something that repeats, with the places that show it."""

    text: str
    citations: tuple[Citation, ...]
    rule: str = ""
    """A rule for workers that follows from it."""


@dataclass(frozen=True)
class Thought:
    advice: Advice
    responses: tuple[Response, ...]
    triage: tuple[Deed, ...]
    new_steps: tuple[PlanStep, ...]
    done_steps: tuple[PlanStep, ...]
    dropped_steps: tuple[PlanStep, ...]
    lessons: tuple[Lesson, ...]
    wake_on: str
