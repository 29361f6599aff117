"""Finds the verbs, registers, criteria, workers and stages that actions and reactions name, but nothing defines."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from bot.core import paths
from bot.core.errors import IdyllError, did_you_mean
from bot.core.words import split_fields
from bot.threads.actions import BLANK, WAIT, ActionStep
from bot.threads.overview import Overview
from bot.threads.types import find_type
from bot.verbs.shared import registry
from bot.verbs.shared.session import Session

_ENTRY_VERBS = ("open", "set")


def action_problems(session: Session, overview: Overview) -> Iterator[IdyllError]:
    for action in overview.actions.values():
        if action.name in registry.RESERVED_NAMES:
            yield IdyllError(f"`{action.name}` is a verb already, so this never runs. Rename it.", action.path)
    for action in overview.actions.values():
        for line in action.lines:
            if line != WAIT:
                for problem in _step_problems(line, session, overview):
                    yield IdyllError(problem, action.path, action.line)
    for entry_type in overview.types.values():
        for line in entry_type.reactions.values():
            for problem in _step_problems(line, session, overview):
                yield IdyllError(problem, entry_type.path, entry_type.line)


def _step_problems(line: str, session: Session, overview: Overview) -> Iterator[str]:
    try:
        for problem in _undefined_names(ActionStep(line), session, overview):
            yield f"In `{line}`: {problem}"
    except IdyllError as error:
        if not error.path:  # a broken file is reported once, as itself
            yield f"In `{line}`: {error.message}"


def _undefined_names(step: ActionStep, session: Session, overview: Overview) -> Iterator[str]:
    """Yield a message for each unknown worker or stage. An unknown verb, register or criterion raises its own error."""
    registry.verb(step.verb, shell=True, session=session)
    for previous, word in pairwise(_with_options_split(step.words)):
        register, slash, _ = word.partition("/")
        if previous in _ENTRY_VERBS and slash and "=" not in register and not BLANK.search(register):
            find_type(session.snapshot, overview.folder, register)
        elif BLANK.search(word):  # its value isn't known until the step runs
            continue
        elif previous == "--for":
            session.idyll.find(word)
        elif previous == "--worker" and session.idyll.path(f"{paths.WORKERS}/{word}.md") not in session.snapshot:
            yield f"There is no worker `{word}`. Write `{paths.WORKERS}/{word}.md`."
    if step.verb in _ENTRY_VERBS:
        yield from _unknown_stages(step, overview)


def _with_options_split(words: Sequence[str]) -> Iterator[str]:
    """Yield the words, with `--for=ID` as the two words `--for` and `ID`."""
    for word in words:
        if word.startswith("--"):
            yield from word.split("=", 1)
        else:
            yield word


def _unknown_stages(step: ActionStep, overview: Overview) -> Iterator[str]:
    entry_types = overview.types.values()
    _, fields = split_fields(step.words[1:])
    for field in fields:
        stage = " ".join(takewhile(lambda word: not word.startswith("--"), field.words))
        if field.name != "stage" or BLANK.search(stage):
            continue
        if not any(entry_type.stage.choice(stage) for entry_type in entry_types):
            known = [name for entry_type in entry_types for name in entry_type.stages]
            fix = did_you_mean(stage, known) or " Add it to `stages:`."
            yield f"No type has the stage `{stage}`.{fix}"
