"""A goal's first criteria, told to someone who has never seen a procedure line."""

from bot.core.doc import Block, Code, Command, Doc, Group, Heading, Items, Line, Pre, Span, Strong, titled
from bot.core.idyll import Ask, Criterion, Idyll, Measure, Run
from bot.core.result import Reason, Result
from bot.core.text import listing
from bot.goal.edit import NewCriterion
from bot.steward.sharpen import Sharpening
from bot.threads.messages import described

_SIGNS = {">=": "at least", "<=": "at most", ">": "over", "<": "under", "=": "exactly"}


def title(idyll: Idyll) -> str:
    """Return the pull request's title. It leaves out the goal's own, so a new draft can replace an old one."""
    if idyll.folder == ".":
        return "Draft criteria: how to tell when the goal is reached"
    return f"Draft criteria: how to tell when the goal in {idyll.folder} is reached"


def pull_request(sharpening: Sharpening) -> Doc:
    assert sharpening.edited
    lead = "A model read your goal, and drafted how to tell when it is reached. Nothing changes until you merge this."
    reporting: tuple[Span, ...] = ("record what happens with ", Command("log"), " and ", Command("set"), ".")
    if sharpening.edited.idyll.settings.steward != "off":
        reporting = ("tell the status issue what happens, in your own words.",)
    path = sharpening.edited.idyll.path()
    choices: list[Line] = [
        (Strong("If it says what you mean,"), " merge it. From then on, ", *reporting),
        (
            Strong("If not,"),
            f" close it and say more in `{path}`, or edit it on this branch.",
        ),
    ]
    return [lead, *summary(sharpening), *titled("What to do", choices)]


def summary(sharpening: Sharpening) -> Doc:
    """Say what each criterion asks for and where it stands, and what else is set up."""
    assert sharpening.edited
    criteria = sharpening.edited.criteria
    lines = [
        (Strong(criterion.title.rstrip(".") + "."), " ", *_how(criterion, draft, sharpening.results.get(criterion.id)))
        for draft, criterion in zip(sharpening.drafts, criteria, strict=True)
    ]
    doc: list[Block] = [Heading("The goal is reached when", 3), Items(lines)]
    groundwork = sharpening.groundwork
    if day := groundwork.deadline:
        doc.append((Strong(f"The deadline is {day.day} {day:%B %Y}."), f" You wrote: “{groundwork.quote}”"))
    for register in groundwork.registers:
        doc.append((Strong(f"A list of {register.name} is kept for you."), " ", described(register)))
    if sharpening.note:
        doc.append((Strong("The model's note:"), " ", sharpening.note))
    return [*doc, Group([Pre("\n".join(criterion.text for criterion in criteria))], "The exact lines")]


def _how(criterion: Criterion, draft: NewCriterion, result: Result | None) -> tuple[Span, ...]:
    """Say how a criterion is checked. The words come from its lines, so they can't promise what those don't do."""
    places = listing([f"`{source}`" for source in criterion.sources])
    match criterion.procedure:
        case Measure():
            return (f"{_measured(draft, places)}{_target(draft)} {_today(result)}",)
        case Run(command=command):
            warning = " A model wrote this command, so read it. The pull request's check will try it."
            return "It is checked by running ", Code(command), f".{_target(draft)} ", Strong("Not run."), warning
        case Ask(question=question):
            return (f"You will be asked: “{question}”",)
        case _:
            return (f"A model reads {places or 'the files here'} to judge it, and quotes them. {_today(result)}",)


def _values(draft: NewCriterion, key: str) -> list[str]:
    return [line.value for line in draft.lines if line.key == key]


def _measured(draft: NewCriterion, places: str) -> str:
    sentence = f"Worked out as the {' '.join(_values(draft, 'measure'))}, from {places or 'what you report'}"
    if conditions := _values(draft, "where"):
        sentence += ", where " + listing(conditions).replace(" = ", " is ").replace(" != ", " is not ")
    return f"{sentence}."


def _target(draft: NewCriterion) -> str:
    for target in _values(draft, "target"):
        for sign, words in _SIGNS.items():
            if target.startswith(sign):
                return f" The target is {words} {target.removeprefix(sign).strip()}."
        return f" The target is {target}."
    return ""


def _today(result: Result | None) -> str:
    if not result or result.transient:
        return ""
    if result.reason is Reason.NO_EVIDENCE:
        return "There is nothing to go on yet."
    return f"Today it is {result.verdict.words}. {result.explanation}"


def not_drafted(idyll: Idyll, why: str) -> str:
    """Say that the steward has stopped trying, and what starts it again."""
    return f"No criteria were drafted for `{idyll.path()}`. {why} Say more there to try again, or list them yourself."


def postponed(idyll: Idyll, why: str) -> str:
    return f"The criteria for `{idyll.path()}` aren't drafted yet, and a later round will try again. {why}"
