"""What `sharpen` says, and the pull request that it opens."""

from typing import Any

from bot.core.doc import Code, Command, Doc, Heading, Line, Pre, Strong
from bot.core.idyll import Criterion
from bot.core.result import Result
from bot.core.scope import Scope
from bot.records.summary import Summary
from bot.render import report
from bot.render.records import summary_doc
from bot.steward.sharpen import Sharpening

EXAMPLE = "- I sleep enough\n  - measure: mean of sleep over 7 days\n  - target: >= 7 h"


def title(old: Criterion | None, scope: Scope) -> str:
    return f"Sharpen: {old.title}" if old else f"Draft criteria: {scope.idyll.title}"


def proposed(old: Criterion | None, made: Sharpening) -> Doc:
    lead = ("Sharper lines for ", Strong(old.title), " (", Code(old.id), "):") if old else "Criteria to start from:"
    return [lead, *_outcome(made)]


def pull_request(old: Criterion | None, made: Sharpening) -> Doc:
    lead = "A model drafted this. Merge it if it says what you mean, edit it on this branch, or close it."
    before = [Heading("Before", 3), Pre(old.text), Heading("After", 3)] if old else ["The goal has no criteria yet."]
    return [lead, *before, *_outcome(made)]


def _outcome(made: Sharpening) -> Doc:
    assert made.edited
    shown = (block for c in made.edited.criteria for block in [Pre(c.text), *_verdict(made.results.get(c.id))])
    return [*shown, _note(made)]


def _verdict(result: Result | None) -> Doc:
    if not result:
        tried = " A model wrote this command, so read it. The pull request's check will try it (in a shell, `gate`)."
        return [(Strong("Not run."), tried)]
    step = (Strong("Once it is merged:"), " ", result.next) if result.next else ""
    return [(*report.sentence(result), *report.places(result.citations)), step, *report.warnings(result.warnings)]


def _note(made: Sharpening) -> Line:
    return (Strong("The model's note:"), " ", made.note) if made.note else ""


def nothing(old: Criterion | None, made: Sharpening, scope: Scope) -> Doc:
    lead = Strong("Nothing is proposed.")
    if not made.problem:
        found = f"The model has no lines to add to `{old.id}`." if old else "The model drafted no criteria."
        more = f" Say in `{scope.idyll.path()}` what you would see if it were true, and ask again."
        return [(lead, " ", found), _note(made), (Strong("Next:"), more)]
    lines = (line for d in made.drafts for line in [f"- {d.title}", *(f"  - {k}: {v}" for k, v in d.steps)])
    fix = f" Correct them by hand in `{scope.idyll.path()}`. ", Command("records"), " shows what the records hold."
    failed = f" The model's lines didn't work, twice. {made.problem}"
    return [(lead, failed), Pre("\n".join(lines)[:2000]), (Strong("Next:"), *fix)]


def by_hand(old: Criterion | None, summary: Summary, scope: Scope) -> Doc:
    place = f"add lines under “{old.title}” at `{scope.idyll.path()}:{old.line}`" if old else ""
    place = place or f"list criteria under `## Acceptance criteria` in `{scope.idyll.path()}`"
    held = summary_doc(summary, scope)
    example: Doc = [] if any(isinstance(block, Pre) for block in held) else ["A criterion could say:", Pre(EXAMPLE)]
    lead = Strong("Sharpening needs a model, and ANTHROPIC_API_KEY isn't set.")
    return [(lead, f" Set it, or {place} by hand."), *held, *example]


def data(made: Sharpening, branch: str | None) -> dict[str, Any]:
    def described(criterion: Criterion) -> dict[str, Any]:
        result = made.results.get(criterion.id)
        return {"id": criterion.id, "text": criterion.text, "result": result and report.result_data(criterion, result)}

    criteria = [described(criterion) for criterion in made.edited.criteria] if made.edited else []
    return {"branch": branch, "criteria": criteria, "note": made.note, "problem": made.problem or None}
