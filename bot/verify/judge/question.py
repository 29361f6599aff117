"""One criterion made ready for the model: what it is shown, and the name under which its verdict is kept."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bot.core.errors import IdyllError
from bot.core.idyll import Criterion
from bot.core.scope import Scope
from bot.core.text import digest, plural
from bot.llm.budget import BYTES_PER_TOKEN
from bot.llm.client import ModelClient
from bot.llm.file_tools import FileReader, as_data
from bot.llm.messages import Cached
from bot.records.library import Library
from bot.verify.judge import prompt
from bot.verify.judge.corrections import Correction
from bot.verify.judge.evidence import Evidence
from bot.verify.judge.opinion import Hearing, Opinion, opinion_of
from bot.verify.measure import figures

MOST_WHOLE_BYTES = 200_000
WRAPPING_BYTES = 100
TURNS = 8
MOST_EXAMPLES = 6
ABOUT_TIME = re.compile(
    r"(?i)\b(today|yesterday|tomorrow|recent(ly)?|lately|ago|overdue|deadline|older than"
    r"|(this|last|past|next|previous) (\w+ )?(day|week|fortnight|month|quarter|year)s?)\b"
)
"""The model says whether a verdict depends on the date. With these words, it does whatever the model says."""


@dataclass(frozen=True)
class Background:
    """The start of the prompt, which criteria with the same evidence share."""

    text: str
    whole: bool
    unread: tuple[str, ...]


@dataclass(frozen=True)
class JudgeTask:
    criterion: Criterion
    scope: Scope
    evidence: Evidence
    basis: str
    lessons: Sequence[Correction] = ()
    """The corrections that may be shown as examples, oldest first."""
    replay: bool = False

    @property
    def models(self) -> list[str]:
        settings = self.scope.idyll.settings
        return [model for model in (settings.model, settings.second_model) if model]

    @property
    def examples(self) -> list[Correction]:
        """The newest, this criterion's own before any other. A hidden criterion's are shown to no other."""
        hidden = {c.id for c in self.scope.idyll.criteria if c.hidden and c.id != self.criterion.id}
        shown = (lesson for lesson in self.lessons if lesson.id not in hidden)
        return sorted(shown, key=lambda lesson: lesson.id == self.criterion.id)[-MOST_EXAMPLES:]

    @property
    def key(self) -> str:
        """Other criteria's corrections are left out: a new one is no reason to judge everything again."""
        examples = [(e.verdict.value, e.why) for e in self.examples if self.replay or e.id == self.criterion.id]
        idyll = self.scope.idyll
        goal = (" ".join(idyll.prose.split()), str(idyll.settings.deadline), self.evidence.skipped)
        return digest(prompt.VERSION, *self.models, goal, self.basis, *examples)

    def background(self, library: Library) -> Background:
        evidence = self.evidence
        room = min(MOST_WHOLE_BYTES, self.scope.idyll.settings.budget * BYTES_PER_TOKEN // 2)
        whole = evidence.size + WRAPPING_BYTES * len(evidence.parts) <= room
        if whole:
            texts = evidence.readable()
            files = [as_data(path, text) for path, text in texts.items()]
            unread = tuple(path for path in evidence.parts if path not in texts)
        else:
            files, unread = [prompt.TOO_LARGE.format(turns=TURNS), self._reader().list()], ()
        entire = [path for path, headings in evidence.parts.items() if not headings and path not in unread]
        try:
            computed = figures(self.scope, entire, library)
        except IdyllError:  # records that can't be measured can still be read
            computed = ""
        return Background(prompt.background(self.scope, files, evidence.skipped + unread, computed), whole, unread)

    def hear(self, model_client: ModelClient, background: Background) -> Hearing:
        """Raises ModelError."""
        opinions = tuple(self._opinion(model_client, background, model) for model in self.models)
        return Hearing(self.scope.today, opinions, background.unread)

    def _opinion(self, model_client: ModelClient, background: Background, model: str) -> Opinion:
        idyll, reader = self.scope.idyll, self._reader()
        blocks: list[str | Cached] = [
            Cached(background.text),
            prompt.question(self.criterion, self.scope, self.examples),
        ]
        tools = () if background.whole else reader.tools
        reply = model_client.ask(idyll.settings, prompt.SYSTEM, blocks, prompt.SCHEMA, tools, model, TURNS)
        coverage = "" if background.whole else _coverage(reader, self.evidence)
        dated = bool(ABOUT_TIME.search(self.criterion.text))
        return opinion_of(reply, model, self.evidence, idyll.folder, coverage, dated)

    def _reader(self) -> FileReader:
        return FileReader(list(self.evidence.parts), self.evidence.text)


def _coverage(reader: FileReader, evidence: Evidence) -> str:
    opened, read = len({path for path, _ in reader.pages}), min(sum(reader.pages.values()), evidence.size)
    searched = f" and made {plural(reader.searches, 'search', 'searches')}" if reader.searches else ""
    files = f"{opened:,} of {plural(len(evidence.parts), 'file')}"
    return f"The judge read {_amount(read)} of {_amount(evidence.size)} ({files}){searched}."


def _amount(size: int) -> str:
    return f"{size / 1e6:,.1f} MB" if size >= 1e6 else f"{size / 1e3:.0f} KB" if size >= 1e3 else plural(size, "byte")
