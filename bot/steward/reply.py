"""Checks the model's reply against what it was shown. One invented quote or number rejects all of it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import Any

from bot.core.documents import text_of
from bot.core.errors import IdyllError
from bot.core.result import Citation
from bot.core.said import holds_words, read_said
from bot.core.text import day_name, one_line
from bot.core.words import split_words
from bot.goal.worker import worker_names
from bot.llm.quotes import cite_quote
from bot.progress.advice import Advice, Fact
from bot.progress.attempts import Attempt, Grade
from bot.progress.opening import MOST_FACTS
from bot.steward.distill import MIN_OBSERVATIONS
from bot.steward.limits import LOOKING_VERBS, Limits, holds_quote
from bot.steward.numbers import numbers_in, unfounded_claim
from bot.steward.situation import LONGEST_WORDS, Situation
from bot.steward.thought import Deed, Heard, Lesson, Rejected, Response, Thought, Voice
from bot.threads.overview import read_overview
from bot.threads.plans import PlanStep

Json = Mapping[str, Any]
MOST_DEEDS = 20
MOST_OWN_STEPS = 5
MOST_KEPT = 6
"""How many of its latest notices and grades the advice keeps."""
SENTENCE = 500
LONGEST_ANSWER = 4000
TOO_LONG = (
    f"Your words are kept whole, but are over {LONGEST_WORDS:,} characters, so their middle may not have been read. "
    "If something there matters, say it again by itself."
)


class ReplyChecker:
    def __init__(self, situation: Situation, limits: Limits) -> None:
        self._situation = situation
        self._limits = limits
        self._idyll = situation.idyll
        self._today = situation.progress.report.today
        self._known_numbers = numbers_in("\n".join(situation.blocks))

    def thought_of(self, reply: Json) -> Thought:
        """Return what a reply says, in our own values. Raise Rejected if any of it can't be used."""
        lessons = tuple(self._lessons(reply["lessons"]))
        done = tuple(self._closed_steps(reply["closed_steps"], "done"))
        dropped = tuple(self._closed_steps(reply["closed_steps"], "dropped"))
        return Thought(
            advice=self._advice(reply, lessons),
            responses=tuple(map(_with_caveat, self._responses(reply["responses"]))),
            triage=tuple(self._triage(reply["triage"])),
            new_steps=self._new_steps(reply["new_steps"], [*done, *dropped]),
            done_steps=done,
            dropped_steps=dropped,
            lessons=lessons,
            wake_on=self._later_day(reply["wake_on"]),
        )

    def _responses(self, given: Sequence[Json]) -> Iterator[Response]:
        """Yield one response for each of the new words, in their order."""
        wanted = [heard.said.path for heard in self._situation.heard]
        named = [each["path"] for each in given]
        for path in named:
            if path not in wanted or named.count(path) > 1:
                raise Rejected(f"`responses` has at most one item for each of the new words, and none for {path}.")
        by_path = dict(zip(named, given, strict=True))
        for heard in self._situation.heard:
            each = by_path.get(heard.said.path)
            if not each:
                yield Response(heard)
                continue
            deeds = tuple(Deed(_command(verb["line"]), verb["quote"]) for verb in each["verbs"])
            if len(deeds) > MOST_DEEDS or not all(split_words(deed.line) for deed in deeds):
                raise Rejected(f"Give at most {MOST_DEEDS} verbs for one remark, and no empty line.")
            self._limits.require_allowed(deeds, heard)
            self._require_new(deeds, heard)
            citations = self._citations(each["evidence"])
            self._require_known_numbers(each["answer"], citations)
            answer = _in_lines(each["answer"])
            yield Response(heard, answer, citations, deeds, _command(each["offer"]))

    def _require_new(self, deeds: Sequence[Deed], heard: Heard) -> None:
        """Raise Rejected for a record that the comment's own command made. After an edit, that command didn't run."""
        origin = self._situation.origin(heard)
        for deed in deeds:
            is_repeat = " ".join([deed.verb, *deed.arguments]) in origin.commands
            if is_repeat and deed.verb not in LOOKING_VERBS and not origin.replaces:
                raise Rejected(f"Their comment gave `{deed.line}` itself. Don't run it again.")

    def _advice(self, reply: Json, lessons: Sequence[Lesson]) -> Advice:
        last = self._situation.advice
        grades = list(self._grades(reply["grades"]))
        question = one_line(reply["question"], SENTENCE)
        notices = [notice for notice in last.notices if notice != last.question]
        notices += [self._grade_notice(grade) for grade in grades]
        notices += [lesson.text for lesson in lessons]
        return Advice(
            day=self._today,
            facts=tuple(self._fact(fact) for fact in reply["facts"][:MOST_FACTS]),
            next_step=one_line(reply["next_step"], SENTENCE),
            reason=self._claim(reply["reason"], ()),
            question=question,
            notices=tuple(dict.fromkeys(filter(None, [*notices, question])))[-MOST_KEPT:],
            grades=(*last.grades, *grades)[-MOST_KEPT:],
            drafts=last.drafts,
        )

    def _fact(self, fact: Json) -> Fact:
        [citation] = self._citations([fact])
        try:
            day = min(date.fromisoformat(fact["date"]), self._today)
        except ValueError:
            raise Rejected(f"A fact's date is written as {self._today}.") from None
        return Fact(day, self._claim(fact["text"], [citation]), citation)

    def _lessons(self, given: Sequence[Json]) -> Iterator[Lesson]:
        """Yield the lessons that have enough behind them, and that the owner hasn't been offered lately."""
        told = ("", *self._situation.advice.notices)
        for each in given[:MOST_KEPT]:
            citations = self._citations(each["evidence"])
            text = self._claim(each["text"], citations)
            if text not in told and len({citation.place for citation in citations}) >= MIN_OBSERVATIONS:
                yield Lesson(text, citations, one_line(each["rule"], SENTENCE))

    def _grades(self, given: Sequence[Json]) -> Iterator[Attempt]:
        by_key = {each["key"]: each for each in given}
        for attempt in self._situation.to_grade:
            if each := by_key.get(attempt.key):
                if each["grade"] not in (attempt.outcome, Grade.UNCLEAR):
                    raise Rejected(f"`{attempt.key}` can only keep code's grade, or be `unclear`.")
                citations = self._citations(each["evidence"])
                if each["grade"] != attempt.outcome and not citations:
                    raise Rejected(f"To change the grade of `{attempt.key}`, quote what speaks against it.")
                note = f"{attempt.note} {self._claim(each['note'], citations)}".strip()
                yield replace(attempt, outcome=Grade(each["grade"]), note=note)

    def _grade_notice(self, attempt: Attempt) -> str:
        ended = day_name(attempt.day, self._today)
        return f"The experiment “{attempt.what}” ended on {ended}: {attempt.outcome}. {attempt.note}"

    def _triage(self, given: Sequence[Json]) -> Iterator[Deed]:
        untriaged = {item.number for item in read_overview(self._situation.files, self._idyll.folder).untriaged}
        for each in given:
            if each["item"] not in untriaged:
                raise Rejected(f"Item {each['item']} isn't waiting to be triaged.")
            why = one_line(each["why"], SENTENCE)
            yield Deed(f"triage -- {each['item']} {each['decision']} {why}")

    def _closed_steps(self, given: Sequence[Json], outcome: str) -> Iterator[PlanStep]:
        steps = dict(enumerate(self._situation.open_steps, 1))
        for number in dict.fromkeys(each["number"] for each in given if each["outcome"] == outcome):
            if number not in steps:
                raise Rejected(f"There is no open step {number}.")
            if outcome == "dropped" and steps[number].id not in self._situation.own_steps:
                raise Rejected(f"Step {number} is the owner's, so only they may drop it.")
            yield steps[number]

    def _new_steps(self, given: Sequence[Json], closed: Sequence[PlanStep]) -> tuple[PlanStep, ...]:
        """Return as many of the new steps as there is room for. One that the owner took out doesn't come back."""
        ids = ["", *(criterion.id for criterion in self._idyll.criteria if not criterion.hidden)]
        workers = ["", *worker_names(self._situation.files, self._idyll.folder)]
        steps = []
        for each in given:
            if each["criterion"] not in ids or each["worker"] not in workers or not each["text"].strip():
                raise Rejected("A step needs its text, and may name only a criterion and a worker that exist.")
            steps.append(PlanStep(one_line(each["text"], 1000), criterion=each["criterion"], worker=each["worker"]))
        steps = [step for step in steps if step.id not in self._situation.own_steps]
        still_open = [step for step in self._situation.open_steps if step not in closed]
        room = MOST_OWN_STEPS - sum(step.id in self._situation.own_steps for step in still_open)
        return tuple(steps[: max(room, 0)])

    def _later_day(self, text: str) -> str:
        with suppress(ValueError):
            if (day := date.fromisoformat(text)) > self._today:
                return str(day)
        return ""

    def _citations(self, evidence: Sequence[Json]) -> tuple[Citation, ...]:
        return tuple(dict.fromkeys(self._citation(each["path"], each["quote"]) for each in evidence))

    def _citation(self, path: str, quote: str) -> Citation:
        files = self._situation.files
        if path in files:
            with suppress(IdyllError):
                if citation := cite_quote(path, text_of(files, path), quote):
                    return citation
                if holds_words(path) and holds_quote((said := read_said(files, path)).text, quote):
                    return Citation(path, said.line, quote)
        for heard in self._situation.heard:  # A worker's critique is in no file.
            if heard.said.path == path and holds_quote(heard.said.text, quote):
                return Citation(path, 1, quote)
        for fact in self._situation.advice.facts:  # It was checked then, and its critique or review isn't shown again.
            if not fact.citation.is_in_a_file and (fact.citation.path, fact.citation.quote) == (path, quote):
                return fact.citation
        raise Rejected(f"“{one_line(quote, 200)}” isn't in a file {path}. Copy four words or more exactly.")

    def _claim(self, text: str, citations: Sequence[Citation]) -> str:
        self._require_known_numbers(text, citations)
        return one_line(text, SENTENCE)

    def _require_known_numbers(self, text: str, citations: Sequence[Citation]) -> None:
        known = self._known_numbers | numbers_in("\n".join(citation.quote for citation in citations))
        if number := unfounded_claim(text, known):
            raise Rejected(f"The number {number} in “{one_line(text, 200)}” is in nothing that you were shown.")


def _in_lines(answer: str) -> str:
    """Return an answer with its line breaks, and no empty line. Each line is to be shown as a paragraph."""
    text = "\n".join(filter(None, map(one_line, answer.splitlines())))
    if len(text) > LONGEST_ANSWER:
        return f"{text[: LONGEST_ANSWER - 1].rstrip()}…"
    return text


def _with_caveat(response: Response) -> Response:
    """Tell a writer if the model wasn't shown all their words."""
    if response.heard.voice is Voice.WRITER and len(response.heard.said.text) > LONGEST_WORDS:
        return replace(response, answer=f"{response.answer}\n{TOO_LONG}".strip())
    return response


def _command(line: str) -> str:
    """Return a verb's line without the `/idyll` that may open it."""
    return one_line(line, 2000).removeprefix("/").removeprefix("idyll ")
