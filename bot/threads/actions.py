"""Read the actions that a goal defines for itself. Each is one file in registers/actions/."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from bot.core import paths
from bot.core.errors import IdyllError, did_you_mean
from bot.core.markdown import Page, read_page
from bot.core.snapshot import Snapshot
from bot.core.text import slug
from bot.core.words import split_words
from bot.threads.fields import FieldKind, read_kinds
from bot.threads.notes import notes_in, settings_of, stem

BLANK = re.compile(r"\{([\w-]+)\}")
"""The place for an argument's value, as in `log weight={kg}`."""
WAIT = "wait: review"
MAX_STEPS = 20
_IDYLL_PREFIX = re.compile(r"(?i)^/?idyll\s+")
"""The `idyll ` or `/idyll ` that may stand before a verb."""
_ARGUMENT_NAME = re.compile(r"[^\W\d][\w-]*")
"""One word that doesn't start with a digit, such as `due-date`."""


@dataclass(frozen=True)
class ActionStep:
    """One `do:` line of an action, with the values for its blanks. It is stored by field name, inside a wait.

    The line is split into words before any blank is filled.
    """

    line: str
    values: Mapping[str, str] = field(default_factory=dict)
    within: tuple[str, ...] = ()
    """The actions that led to this one, outermost first."""

    @property
    def words(self) -> list[str]:
        return split_words(self.line)

    @property
    def verb(self) -> str:
        return self.words[0].lower()

    def fill(self, word: str) -> str | None:
        """Fill in a word's blanks. Return None if it has some, and all are for arguments that were left out."""
        blanks = BLANK.findall(word)
        if blanks and not any(self.values.get(name) for name in blanks):
            return None
        return BLANK.sub(lambda blank: self.values.get(blank[1], ""), word)


@dataclass(frozen=True)
class Action:
    """A verb that a goal defines for itself."""

    name: str
    path: str
    arguments: Mapping[str, FieldKind]
    lines: Sequence[str]
    about: str
    line: int
    """The line on which `do:` is written."""


def action_paths(snapshot: Snapshot, folder: str) -> dict[str, str]:
    """Return the path of each action's file, by the action's name."""
    actions_folder = paths.resolve(folder, paths.ACTIONS)
    return {slug(stem(path, actions_folder)): path for path in notes_in(snapshot, actions_folder)}


def read_actions(snapshot: Snapshot, folder: str) -> tuple[dict[str, Action], list[IdyllError]]:
    """Return the actions that can be read, by name, and an error for each of the others."""
    actions = {}
    errors = []
    for name, path in action_paths(snapshot, folder).items():
        try:
            actions[name] = read_action(snapshot, name, path)
        except IdyllError as error:
            errors.append(error)
    return actions, errors


def read_action(snapshot: Snapshot, name: str, path: str) -> Action:
    page = read_page(snapshot.text(path), path)
    settings = settings_of(page, ("args", "do"), path)
    line = page.line_of("do")
    arguments = _read_arguments(settings.get("args"), page, path)
    if not settings.get("do"):
        raise IdyllError('An action needs frontmatter with its steps, as in `do: ["log weight={kg}"]`.', path, line)
    if "wait" in settings:  # If this were ignored, every action step would run without a review.
        raise IdyllError(f"`{WAIT}` is a step. Put it in `do:`, before what must wait.", path, page.line_of("wait"))
    lines = _read_action_steps(settings["do"], [*arguments, "today"], path, line)
    return Action(name, path, arguments, lines, page.body.strip(), line)


def _read_action_steps(written: object, blanks: Sequence[str], path: str, line: int) -> list[str]:
    if not isinstance(written, list):
        written = [written]
    if len(written) > MAX_STEPS:
        raise IdyllError(f"This is over the limit of {MAX_STEPS} steps. Split it.", path, line)
    lines = [read_action_step(action_step, blanks, path, line) for action_step in written]
    if lines[-1] == WAIT:
        raise IdyllError(f"Nothing follows `{WAIT}`. Add the step that waits, or remove it.", path, line)
    return lines


def read_action_step(written: object, blanks: Sequence[str], path: str, line: int) -> str:
    """Return a verb and its words as one line. `blanks` are the names that the line may use in braces."""
    text = _action_step_text(written)
    if not text:
        message = "Each step is a verb and its words. Put one that has a colon or a brace in quotes."
        raise IdyllError(message, path, line)
    if re.match(r"(?i)wait\b", text):
        if slug(text) != slug(WAIT):
            raise IdyllError(f"An action can wait only for a review. Write `{WAIT}`.", path, line)
        return WAIT
    _check_blanks(text, blanks, path, line)
    return text


def _action_step_text(written: object) -> str:
    """Return the text of a `do:` line, or "" if YAML read it as something else."""
    if isinstance(written, dict) and len(written) == 1 and "wait" in written:
        written = f"wait: {written['wait']}"  # YAML reads an unquoted `wait: review` as a mapping.
    if not isinstance(written, str):
        return ""
    return _IDYLL_PREFIX.sub("", " ".join(written.split()))


def _check_blanks(text: str, allowed: Sequence[str], path: str, line: int) -> None:
    """Refuse a blank that is unknown, or that stands in the verb or in an option's name."""
    verb, *words = split_words(text)
    options = [word.partition("=")[0] for word in words if word.startswith("--")]
    if any(BLANK.search(word) for word in [verb, *options]):
        raise IdyllError(f"In `{text}`, an argument can't choose the verb or an option. Write it out.", path, line)
    if not allowed and BLANK.search(text):
        raise IdyllError("A reaction has no blanks to fill. Put this step in an action, and name that.", path, line)
    for name in BLANK.findall(text):
        if name not in allowed:
            fix = did_you_mean(name, allowed) or " Only an action's `args:` and `{today}` can be filled in."
            raise IdyllError(f"`{{{name}}}` is no argument.{fix}", path, line)


def _read_arguments(written: object, page: Page, path: str) -> dict[str, FieldKind]:
    line = page.line_of("args")
    arguments = read_kinds(written, "args", path, line)
    for name in arguments:
        if not name:
            raise IdyllError("An argument has no name. Give it one, as in `kg: number`.", path, line)
        if not _ARGUMENT_NAME.fullmatch(name):
            raise IdyllError(f"An argument's name is one word, and `{name}` isn't. Rename it.", path, line)
    optional = [kind.optional for kind in arguments.values()]
    if optional != sorted(optional):
        raise IdyllError("Optional arguments go last. Move them there.", path, line)
    return arguments


def verbs_run_by(action: Action, snapshot: Snapshot, action_files: Mapping[str, str]) -> set[str]:
    """Return the names of the verbs that an action may run, through other actions too. A wait ends in `resume`."""
    verbs: set[str] = set()
    lines = list(action.lines)
    while lines:
        verb = _verb_of(lines.pop())
        if verb in action_files and verb not in verbs:
            with suppress(IdyllError):  # the step that calls it will say what is wrong
                lines += read_action(snapshot, verb, action_files[verb]).lines
        verbs.add(verb)
    return verbs


def _verb_of(line: str) -> str:
    if line == WAIT:
        return "resume"
    return ActionStep(line).verb
