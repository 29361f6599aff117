"""A goal's own verbs: one file each in registers/actions/."""

import re
from collections.abc import Mapping, Sequence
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
WAIT = "wait: review"
MAX_STEPS = 20


@dataclass(frozen=True)
class ActionStep:
    """One `do:` line, and what goes in its blanks. It is split into words before any blank is filled."""

    line: str
    values: Mapping[str, str] = field(default_factory=dict)
    within: tuple[str, ...] = ()
    """The actions that led to it, outermost first."""

    @property
    def words(self) -> list[str]:
        return split_words(self.line)

    @property
    def verb(self) -> str:
        return self.words[0].lower()

    def fill(self, word: str) -> str | None:
        """None if the word has blanks, and all of them are arguments that were left out."""
        if (blanks := BLANK.findall(word)) and not any(self.values.get(name) for name in blanks):
            return None
        return BLANK.sub(lambda blank: self.values.get(blank[1], ""), word)


@dataclass(frozen=True)
class Action:
    name: str
    path: str
    arguments: Mapping[str, FieldKind]
    lines: Sequence[str]
    about: str
    line: int
    """Where `do:` is written."""


def action_paths(snapshot: Snapshot, folder: str) -> dict[str, str]:
    home = paths.resolve(folder, paths.ACTIONS)
    return {slug(stem(path, home)): path for path in notes_in(snapshot, home)}


def read_actions(snapshot: Snapshot, folder: str) -> tuple[dict[str, Action], list[IdyllError]]:
    """Those that can be read, and what is wrong with the others."""
    actions, errors = {}, []
    for name, path in action_paths(snapshot, folder).items():
        try:
            actions[name] = read_action(snapshot, name, path)
        except IdyllError as error:
            errors.append(error)
    return actions, errors


def read_action(snapshot: Snapshot, name: str, path: str) -> Action:
    page = read_page(snapshot.text(path), path)
    meta, line = settings_of(page, ("args", "do"), path), page.line_of("do")
    arguments = _arguments(meta.get("args"), page, path)
    if not meta.get("do"):
        raise IdyllError('An action needs frontmatter with its steps, as in `do: ["log weight={kg}"]`.', path, line)
    if "wait" in meta:  # passed over, it would let every step run unreviewed
        raise IdyllError(f"`{WAIT}` is a step. Put it in `do:`, before what must wait.", path, page.line_of("wait"))
    items = meta["do"] if isinstance(meta["do"], list) else [meta["do"]]
    if len(items) > MAX_STEPS:
        raise IdyllError(f"This is over the limit of {MAX_STEPS} steps. Split it.", path, line)
    lines = [read_line(item, [*arguments, "today"], path, line) for item in items]
    if lines[-1] == WAIT:
        raise IdyllError(f"Nothing follows `{WAIT}`. Add the step that waits, or remove it.", path, line)
    return Action(name, path, arguments, lines, page.body.strip(), line)


def read_line(item: object, blanks: Sequence[str], path: str, line: int) -> str:
    """A verb with its words. Neither the verb nor an option's name may have a blank."""
    if isinstance(item, dict) and len(item) == 1 and "wait" in item:
        item = f"wait: {item['wait']}"
    text = re.sub(r"(?i)^/?idyll\s+", "", " ".join(item.split())) if isinstance(item, str) else ""
    if not text:
        raise IdyllError(
            "Each step is a verb and its words. Put one that has a colon or a brace in quotes.", path, line
        )
    if re.match(r"(?i)wait\b", text):
        if slug(text) != slug(WAIT):
            raise IdyllError(f"An action can wait only for a review. Write `{WAIT}`.", path, line)
        return WAIT
    verb, *rest = split_words(text)
    if any(map(BLANK.search, [verb, *(word.partition("=")[0] for word in rest if word.startswith("--"))])):
        raise IdyllError(f"In `{text}`, an argument can't choose the verb or an option. Write it out.", path, line)
    if not blanks and BLANK.search(text):
        raise IdyllError("A reaction has no blanks to fill. Put this step in an action, and name that.", path, line)
    if unknown := next((name for name in BLANK.findall(text) if name not in blanks), None):
        fix = did_you_mean(unknown, blanks) or " Only an action's `args:` and `{today}` can be filled in."
        raise IdyllError(f"`{{{unknown}}}` is no argument.{fix}", path, line)
    return text


def _arguments(written: object, page: Page, path: str) -> dict[str, FieldKind]:
    line = page.line_of("args")
    arguments = read_kinds(written, "args", path, line)
    if odd := next((name for name in arguments if not re.fullmatch(r"[^\W\d][\w-]*", name)), None):
        raise IdyllError(f"An argument's name is one word, and `{odd}` isn't. Rename it.", path, line)
    optional = [kind.optional for kind in arguments.values()]
    if optional != sorted(optional):
        raise IdyllError("Optional arguments go last. Move them there.", path, line)
    return arguments
