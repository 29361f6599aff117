"""Prepare one criterion for the model: what the model is shown, and the key under which its verdict is cached."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bot.core.documents import is_document
from bot.core.errors import IdyllError
from bot.core.idyll import Criterion
from bot.core.scope import Scope
from bot.core.text import digest, plural
from bot.llm.budget import BYTES_PER_TOKEN
from bot.llm.client import ModelClient
from bot.llm.file_tools import FileReader, as_data
from bot.llm.messages import Cached, Schema
from bot.records.library import Library
from bot.verify.judge import prompt
from bot.verify.judge.corrections import Correction
from bot.verify.judge.evidence import Evidence
from bot.verify.judge.opinion import Judgement, Opinion, opinion_of
from bot.verify.judge.rules import with_rules
from bot.verify.measure import figures

MAX_WHOLE_BYTES = 200_000
"""Larger evidence isn't put into the prompt. The model reads it with tools."""
TAG_BYTES = 100
"""The room that the tags round one file take."""
MAX_TURNS = 8
MAX_EXAMPLES = 6
ABOUT_TIME = re.compile(
    r"(?i)\b(today|yesterday|tomorrow|recent(ly)?|lately|ago|overdue|deadline|older than"
    r"|(this|last|past|next|previous) (\w+ )?(day|week|fortnight|month|quarter|year)s?)\b"
)
"""Words such as "recently" or "last two weeks". They make a verdict depend on the date, whatever the model says."""


@dataclass(frozen=True)
class Background:
    """The start of the prompt, which criteria with the same evidence share."""

    text: str
    whole: bool
    """Whether `text` holds the evidence itself, rather than a list of its files."""
    unread: tuple[str, ...]
    """The files that turned out not to be text."""


@dataclass(frozen=True)
class JudgeTask:
    """One criterion and its evidence, ready to be put to the model."""

    criterion: Criterion
    scope: Scope
    evidence: Evidence
    basis: str
    corrections: Sequence[Correction] = ()
    """The corrections that may be shown as examples, oldest first."""
    replay: bool = False
    """Whether this is a case of `calibrate`."""
    rules: Sequence[str] = ()
    """The words of the owner's rules that bear on the criterion."""

    @property
    def models(self) -> list[str]:
        settings = self.scope.idyll.settings
        return [model for model in (settings.model, settings.second_model) if model]

    @property
    def examples(self) -> list[Correction]:
        """The newest corrections, preferring this criterion's own. A hidden criterion's are shown to no other."""
        own_id = self.criterion.id
        hidden = {other.id for other in self.scope.idyll.criteria if other.hidden and other.id != own_id}
        allowed = [correction for correction in self.corrections if correction.id not in hidden]
        allowed.sort(key=lambda correction: correction.id == own_id)
        return allowed[-MAX_EXAMPLES:]

    @property
    def key(self) -> str:
        return self.key_under(prompt.VERSION)

    def key_under(self, version: str) -> str:
        """Return the key of the verdict that is cached under a version of the prompt.

        Except in a replay, other criteria's corrections are left out: a new one is no reason to judge everything again.
        """
        examples = [
            (example.verdict.value, example.why)
            for example in self.examples
            if self.replay or example.id == self.criterion.id
        ]
        idyll = self.scope.idyll
        goal = (" ".join(idyll.prose.split()), str(idyll.settings.deadline), self.evidence.skipped)
        documents = filter(is_document, self.evidence.parts)  # An email was once shown as it is stored.
        return digest(version, *self.models, goal, self.basis, *examples, *self.rules, *documents)

    def background(self, library: Library) -> Background:
        """Build the start of the prompt. It holds the evidence if that fits, and otherwise lists the files."""
        evidence = self.evidence
        room = min(MAX_WHOLE_BYTES, self.scope.idyll.settings.budget * BYTES_PER_TOKEN // 2)
        whole = evidence.text_size + TAG_BYTES * len(evidence.parts) <= room
        if whole:
            texts = evidence.readable()
            files = [as_data(path, text) for path, text in texts.items()]
            unread = tuple(path for path in evidence.parts if path not in texts)
        else:
            files = [prompt.TOO_LARGE.format(turns=MAX_TURNS), self._reader().list()]
            unread = tuple(filter(evidence.why_unread, evidence.parts))
        text = prompt.background(self.scope, files, evidence.skipped + unread, self._figures(unread, library))
        return Background(text, whole, unread)

    def ask(self, model_client: ModelClient, background: Background) -> Judgement:
        """Ask each model for its opinion. Raise ModelError if a call fails."""
        opinions = [self._opinion(model_client, background, second=False)]
        if self.scope.idyll.settings.second_model:
            opinions.append(self._opinion(model_client, background, second=True))
        return Judgement(self.scope.today, tuple(opinions), background.unread)

    def consult(
        self,
        model_client: ModelClient,
        background: Background,
        model: str,
        system: str,
        schema: Schema,
        more: str = "",
        second: bool = False,
    ) -> tuple[dict[str, Any], str]:
        """Show a model the evidence, then `more`, then the criterion. Return its reply, and how much it read."""
        settings = self.scope.idyll.settings
        question = with_rules(self.rules, prompt.question(self.criterion, self.scope, self.examples))
        blocks: list[str | Cached] = [Cached(background.text), more, question]
        if background.whole:
            return model_client.ask(settings, system, blocks, schema, (), model, MAX_TURNS, second=second), ""
        reader = self._reader()
        reply = model_client.ask(settings, system, blocks, schema, reader.tools, model, MAX_TURNS, second=second)
        return reply, _coverage(reader, self.evidence)

    def _figures(self, unread: Sequence[str], library: Library) -> str:
        """Compute figures from the records in the files that are chosen whole."""
        whole_files = [path for path, headings in self.evidence.parts.items() if not headings and path not in unread]
        try:
            return figures(self.scope, whole_files, library)
        except IdyllError:  # Records that can't be measured can still be read.
            return ""

    def _opinion(self, model_client: ModelClient, background: Background, second: bool) -> Opinion:
        model = self.models[0]
        if second:
            model = self.models[1]
        reply, coverage = self.consult(model_client, background, model, prompt.SYSTEM, prompt.SCHEMA, second=second)
        dated = bool(ABOUT_TIME.search(self.criterion.text))
        return opinion_of(reply, model, self.evidence, self.scope.idyll.folder, coverage, dated)

    def _reader(self) -> FileReader:
        return FileReader(list(self.evidence.parts), self.evidence.text)


def _coverage(reader: FileReader, evidence: Evidence) -> str:
    """Say how much of the evidence the model read with its tools."""
    files_opened = len({path for path, _ in reader.pages})
    bytes_read = min(sum(reader.pages.values()), evidence.text_size)
    files = f"{files_opened:,} of {plural(len(evidence.parts), 'file')}"
    sentence = f"The judge read {_show_size(bytes_read)} of {_show_size(evidence.text_size)} ({files})"
    if reader.searches:
        sentence += f" and made {plural(reader.searches, 'search', 'searches')}"
    return f"{sentence}."


def _show_size(size: int) -> str:
    if size >= 1e6:
        return f"{size / 1e6:,.1f} MB"
    if size >= 1e3:
        return f"{size / 1e3:.0f} KB"
    return plural(size, "byte")
