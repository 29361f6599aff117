"""What `sharpen` says, and the pull request that it opens."""

from typing import Any

from bot.core.doc import Block, Code, Command, Doc, Heading, Line, Pre, Strong
from bot.core.idyll import Criterion
from bot.core.result import Result
from bot.core.scope import Scope
from bot.records.summary import Summary
from bot.render import report
from bot.render.records import summary_doc
from bot.steward import draft_messages
from bot.steward.sharpen import Sharpening

EXAMPLE = "- I sleep enough\n  - measure: mean of sleep over 7 days\n  - target: >= 7 h"


def proposed(old: Criterion | None, sharpening: Sharpening) -> Doc:
    """Answer the verb. In this module, `old` is the criterion, or None for a first set of criteria."""
    if old:
        return [("Sharper lines for ", Strong(old.title), " (", Code(old.id), "):"), *_new_criteria(sharpening)]
    return ["Criteria to start from:", *draft_messages.summary(sharpening)]


def pull_request(old: Criterion, sharpening: Sharpening) -> Doc:
    lead = "A model drafted this. Merge it if it says what you mean, edit it on this branch, or close it."
    return [lead, Heading("Before", 3), Pre(old.text), Heading("After", 3), *_new_criteria(sharpening)]


def _new_criteria(sharpening: Sharpening) -> Doc:
    """Show each criterion as it would be written, with its result, and then the model's note."""
    assert sharpening.edited
    doc: list[Block] = []
    for criterion in sharpening.edited.criteria:
        doc += [Pre(criterion.text), *_result(sharpening.results.get(criterion.id))]
    return [*doc, _note(sharpening)]


def _result(result: Result | None) -> Doc:
    if not result:
        advice = " A model wrote this command, so read it. The pull request's check will try it (in a shell, `gate`)."
        return [(Strong("Not run."), advice)]
    after_merge: Line = ""
    if result.next:
        after_merge = (Strong("Once it is merged:"), " ", result.next)
    sentence = (*report.sentence(result), *report.citation_links(result.citations))
    return [sentence, after_merge, *report.warnings(result.warnings)]


def _note(sharpening: Sharpening) -> Line:
    if not sharpening.note:
        return ""
    return Strong("The model's note:"), " ", sharpening.note


def nothing(old: Criterion | None, sharpening: Sharpening, scope: Scope) -> Doc:
    """Say why nothing is proposed: the model wrote no lines, or they didn't work."""
    lead = Strong("Nothing is proposed.")
    if sharpening.problem:
        fix = f" Correct them by hand in `{scope.idyll.path()}`. "
        return [
            (lead, f" The model's lines didn't work, twice. {sharpening.problem}"),
            Pre(_drafts_text(sharpening)[:2000]),
            (Strong("Next:"), fix, Command("records"), " shows what the records hold."),
        ]
    why = "The model drafted no criteria."
    if old:
        why = f"The model has no lines to add to `{old.id}`."
    advice = f" Say in `{scope.idyll.path()}` what you would see if it were true, and ask again."
    return [(lead, " ", why), _note(sharpening), (Strong("Next:"), advice)]


def _drafts_text(sharpening: Sharpening) -> str:
    lines = []
    for draft in sharpening.drafts:
        lines.append(f"- {draft.title}")
        lines += [f"  - {line.key}: {line.value}" for line in draft.lines]
    return "\n".join(lines)


def by_hand(old: Criterion | None, summary: Summary, scope: Scope) -> Doc:
    """Say how to write the lines without a model, and show what the records hold."""
    edit = f"list criteria under `## Acceptance criteria` in `{scope.idyll.path()}`"
    if old:
        edit = f"add lines under “{old.title}” at `{scope.idyll.path()}:{old.line}`"
    lead = Strong("Sharpening needs a model, and ANTHROPIC_API_KEY isn't set.")
    doc: list[Block] = [(lead, f" Set it, or {edit} by hand."), *summary_doc(summary, scope)]
    has_example = any(isinstance(block, Pre) for block in doc)
    if not has_example:
        doc += ["A criterion could say:", Pre(EXAMPLE)]
    return doc


def data(sharpening: Sharpening, branch: str | None) -> dict[str, Any]:
    criteria = []
    if sharpening.edited:
        criteria = [_criterion_data(criterion, sharpening) for criterion in sharpening.edited.criteria]
    deadline = sharpening.groundwork.deadline
    return {
        "branch": branch,
        "criteria": criteria,
        "note": sharpening.note,
        "problem": sharpening.problem or None,
        "deadline": deadline and deadline.isoformat(),
        "registers": [register.name for register in sharpening.groundwork.registers],
    }


def _criterion_data(criterion: Criterion, sharpening: Sharpening) -> dict[str, Any]:
    result_data = None
    if result := sharpening.results.get(criterion.id):
        result_data = report.result_data(criterion, result)
    return {"id": criterion.id, "text": criterion.text, "result": result_data}
