"""What the steward writes unasked: plans, memory, triage, and readings from notes. It waits for a person's merge."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date

from bot.core import paths
from bot.core.effects import Proposal, SetRow
from bot.core.errors import IdyllError
from bot.core.idyll import Idyll
from bot.core.said import Said
from bot.core.saving import saved_as_before
from bot.core.scope import Scope
from bot.core.snapshot import Blob, Changes, Snapshot
from bot.core.text import digest, one_line
from bot.steward.deeds import Rehearsal
from bot.steward.distill import Observation, Rule
from bot.steward.memory import STEWARD_TABLE, Edit, StewardRow
from bot.steward.rule_proposal import rule_proposal
from bot.steward.thought import Lesson, Rejected, Thought, Voice
from bot.steward.turned_down import without_turned_down
from bot.sync.branch_state import BranchState
from bot.sync.context import Context
from bot.sync.drafts import carried_drafts
from bot.threads.inbox import escaped
from bot.threads.plans import with_steps, with_tick

STEWARD = "the steward"
_MEMORY_OPENING = "# Memory\n\nWhat has happened more than once, and what it suggests.\n"


def edits_of(context: Context, idyll: Idyll, thought: Thought, drafted: Snapshot) -> list[Edit]:
    """Return a thought's edits to the files of the standing pull request. Raise Rejected if one can't be made."""
    today = thought.advice.day
    rehearsal = Rehearsal(context, idyll, drafted, drafted)
    for response in thought.responses:
        if response.heard.voice is Voice.NOTE:
            rehearsal.run(response.deeds, response.heard.said)
    rehearsal.run(without_turned_down(context, idyll, thought.triage, drafted), Said("", today, STEWARD, ""))
    try:
        files = _with_plan(rehearsal.files, idyll.path(paths.PLANS), thought)
        files = _with_lessons(files, idyll, thought.lessons, today)
    except IdyllError as error:
        raise Rejected(f"Leave that file alone for now. {error}") from error
    return [Edit(path, digest(drafted.text(path)), files.text(path)) for path in drafted.changes_to(files)]


def drafts_of(context: Context, state: BranchState) -> Changes:
    """Return what the standing pull request is to carry: the drafts that it has, and the edits that are on their way.

    An edit counts only while its file is as it was. So none is made twice, and none overwrites a person's.
    """
    drafts: dict[str, Blob | bytes | None] = dict(carried_drafts(context.repository, state))
    for row in context.ledger.table(STEWARD_TABLE, StewardRow).values():
        for edit in row.edits:
            drafted = state.start.with_changes(drafts)
            with suppress(IdyllError):
                if digest(drafted.text(edit.path)) == edit.before:
                    drafts[edit.path] = saved_as_before(drafted, edit.path, edit.text, references=True)
    return drafts


def drafts_proposed(context: Context) -> list[SetRow]:
    """Return the effects that forget the edits, which the standing pull request now holds."""
    rows = context.ledger.table(STEWARD_TABLE, StewardRow)
    return [SetRow(STEWARD_TABLE, folder, replace(row, edits=())) for folder, row in rows.items() if row.edits]


def proposal_of(lesson: Lesson, scope: Scope) -> Proposal:
    seen = [Observation("noticed", one_line(citation.quote, 300), citation.place) for citation in lesson.citations]
    return rule_proposal(Rule(lesson.rule, tuple(seen)), scope)


def _with_plan(files: Snapshot, path: str, thought: Thought) -> Snapshot:
    for step in thought.done_steps:
        files = files.with_changes({path: with_tick(files, path, step)})
    if dropped := {step.line for step in thought.dropped_steps if step not in thought.done_steps}:
        lines = [line for number, line in enumerate(files.text(path).split("\n"), 1) if number not in dropped]
        files = files.with_changes({path: "\n".join(lines)})
    if thought.new_steps:
        files = files.with_changes({path: with_steps(files, path, thought.new_steps)})
    return files


def _with_lessons(files: Snapshot, idyll: Idyll, lessons: Sequence[Lesson], today: date) -> Snapshot:
    path = idyll.path(paths.MEMORY)
    for lesson in lessons:
        text = files.text(path) or f"{_MEMORY_OPENING}\n"
        if escaped(lesson.text) not in text:
            places = dict.fromkeys(paths.relative(idyll.folder, citation.path) for citation in lesson.citations)
            line = f"- {today} {escaped(lesson.text)} Seen in {escaped(', '.join(places))}."
            files = files.with_changes({path: text.removesuffix("\n") + f"\n{line}\n"})
    return files
