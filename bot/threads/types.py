"""Read the type that a register's README.md declares: its entries' stages and fields, and their threads' reactions."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from bot.core import paths
from bot.core.errors import IdyllError, did_you_mean
from bot.core.markdown import Page, read_page
from bot.core.snapshot import Snapshot
from bot.core.text import listing, slug
from bot.goal.values import days_in
from bot.records.names import READ_FROM, key
from bot.threads.actions import WAIT, read_action_step
from bot.threads.fields import FieldKind, read_kinds
from bot.threads.notes import names_in, settings_of

COMMENT = "comment"
REVIEW = "review"
FAILED_CHECK = "failed check"
STAGE = "stage"
EVENTS = (COMMENT, REVIEW, FAILED_CHECK, STAGE)
_EVENT = re.compile(rf"(?i)({COMMENT}|{REVIEW}|{FAILED_CHECK})(?: in (.+))?|({STAGE})(?:[ =]+(.+))?")
"""An event with an optional stage: `comment` or `review in draft` (groups 1 and 2), or `stage done` (3 and 4)."""
SETTINGS = ("stages", "fields", "reactions", "final", "stuck", "limit")
MAX_LIMIT = 100
OWN_FIELDS = (STAGE, "since", READ_FROM)
"""What any entry may have, without its type declaring it."""


@dataclass(frozen=True)
class EntryType:
    """What a register's README.md declares about its entries."""

    name: str
    path: str
    stages: tuple[str, ...]
    final: tuple[str, ...]
    fields: Mapping[str, FieldKind]
    reactions: Mapping[tuple[str, str], str]
    """The line to run, by event and stage. An empty stage stands for any."""
    stuck: int
    """The days after which an entry that hasn't moved counts as stuck."""
    limit: int
    """How often each kind of event may start something in one thread."""
    about: str
    line: int
    """The line on which `reactions:` is written."""

    @property
    def folder(self) -> str:
        return paths.parent(self.path)

    @property
    def stage(self) -> FieldKind:
        return FieldKind("choice", self.stages)

    def reacts_to(self, event: str) -> bool:
        """Return whether this kind of event has a reaction in any stage."""
        return any(kind == event for kind, _ in self.reactions)

    def reaction(self, event: str, stage: str) -> str:
        """Return the line that an event runs in a stage, or "" if there is none."""
        return self.reactions.get((event, stage)) or self.reactions.get((event, ""), "")

    def field(self, typed: str) -> tuple[str, FieldKind]:
        """Return a field's name as the type spells it, and its kind. A type that declares no fields takes any."""
        kinds = {STAGE: self.stage, "since": FieldKind("date"), **self.fields}
        for name, kind in kinds.items():
            if name and key(name) == key(typed):
                return name, kind
        if not self.fields or typed == READ_FROM:
            return typed, FieldKind("text")
        names = listing([f"`{name}`" for name in kinds], most=12)
        fix = (
            did_you_mean(typed, kinds)
            or f" There are {names}. To add it: `idyll add {self.name} --field {slug(typed)}`"
        )
        raise IdyllError(f"There is no field `{typed}`.{fix}", self.path)


def read_types(snapshot: Snapshot, folder: str) -> tuple[dict[str, EntryType], dict[str, IdyllError]]:
    """Return the types that can be read, and an error for each of the others. Both are by name."""
    types = {}
    errors = {}
    for name, path in paths.register_guides(snapshot, folder).items():
        try:
            if entry_type := read_type(snapshot, name, path):
                types[name] = entry_type
        except IdyllError as error:
            errors[name] = error
    return types, errors


def find_type(snapshot: Snapshot, folder: str, typed: str) -> EntryType:
    """Return the type that a person named. Raise an error if it is missing or can't be read."""
    types, errors = read_types(snapshot, folder)
    for name, entry_type in types.items():
        if key(name) == key(typed):
            return entry_type
    for name, error in errors.items():
        if key(name) == key(typed):
            raise error
    fix = f' To start it: `idyll add {slug(typed)} --stages "first, next, last"`'
    raise IdyllError(f"There is no type `{typed}`.{did_you_mean(typed, types) or fix}")


def read_type(snapshot: Snapshot, name: str, path: str) -> EntryType | None:
    """Return the type that a README declares, or None if it only describes its folder."""
    page = read_page(snapshot.text(path), path)
    settings = settings_of(page, SETTINGS, path)
    if not settings.keys() & {"stages", "fields", "reactions"}:
        return None
    stages = _read_stages(settings.get("stages"), path, page.line_of("stages"))
    return EntryType(
        name=name,
        path=path,
        stages=stages,
        final=_read_final_stages(settings, stages, path, page.line_of("final")),
        fields=read_kinds(settings.get("fields"), "fields", path, page.line_of("fields")),
        stuck=_read_stuck_days(str(settings.get("stuck", "14 days")), path, page.line_of("stuck")),
        limit=_read_limit(str(settings.get("limit", "5")), path, page.line_of("limit")),
        reactions=_read_reactions(settings.get("reactions") or {}, stages, page, path),
        about=page.body.strip(),
        line=page.line_of("reactions"),
    )


def _read_stages(written: object, path: str, line: int) -> tuple[str, ...]:
    stages = tuple(names_in(written) or ())
    if not stages or len({key(stage) for stage in stages}) < len(stages):
        fix = "List each stage once, in order, as in `stages: [idea, draft, done]`."
        raise IdyllError(f"A type needs its stages. {fix}", path, line)
    return stages


def _read_final_stages(settings: Mapping[str, Any], stages: tuple[str, ...], path: str, line: int) -> tuple[str, ...]:
    """Return the stages in `final:`. Without that setting the last stage is final, unless it is also the first."""
    if "final" not in settings:
        return stages[1:][-1:]
    names = names_in(settings["final"])
    if names is None:
        raise IdyllError("`final:` takes stages, as in `final: [done, dropped]`.", path, line)
    return tuple(_find_stage(name, stages, path, line) for name in names)


def _read_stuck_days(written: str, path: str, line: int) -> int:
    if days := days_in(written):
        return days
    raise IdyllError("`stuck:` takes a span, such as `14 days` or `3 weeks`.", path, line)


def _read_limit(written: str, path: str, line: int) -> int:
    if not re.fullmatch(r"[0-9]{1,3}", written) or int(written) > MAX_LIMIT:
        raise IdyllError(f"`limit:` takes a whole number up to {MAX_LIMIT}.", path, line)
    return int(written)


def _read_reactions(written: Any, stages: tuple[str, ...], page: Page, path: str) -> dict[tuple[str, str], str]:
    if not isinstance(written, dict):
        message = "`reactions:` takes an action for each event, as in `comment: research`."
        raise IdyllError(message, path, page.line_of("reactions"))
    reactions = {}
    for written_event, value in written.items():
        line = max(page.line_of(written_event), page.line_of("reactions"))
        event, named_stage = _read_event(written_event, path, line)
        by_stage = {named_stage: value}
        if event == STAGE and isinstance(value, dict):  # As in `stage: {draft: write, done: publish}`.
            by_stage = value
        for stage, written_reaction in by_stage.items():
            reaction = read_action_step(written_reaction, (), path, line)
            if reaction == WAIT:
                raise IdyllError("A reaction can't wait by itself. Name an action that does.", path, line)
            if stage:
                reactions[event, _find_stage(stage, stages, path, line)] = reaction
            else:
                reactions[event, ""] = reaction
    return reactions


def _read_event(written: str, path: str, line: int) -> tuple[str, str]:
    """Return the event that a key of `reactions:` names, and its stage or "". `failed-check` may have a hyphen."""
    text = re.sub(r"(?i)^failed[-_]", "failed ", written)
    match = _EVENT.fullmatch(" ".join(text.split()))
    if not match:
        known = " The events are `comment`, `review`, `failed check` and `stage NAME`."
        raise IdyllError(f"There is no event `{written}`.{did_you_mean(written, EVENTS) or known}", path, line)
    event = match[1] or match[3]
    return event.lower(), match[2] or match[4] or ""


def _find_stage(written: str, stages: tuple[str, ...], path: str, line: int) -> str:
    if stage := FieldKind("choice", stages).choice(written):
        return stage
    fix = did_you_mean(written, stages) or " Add it to `stages:`, or name one of those."
    raise IdyllError(f"There is no stage `{written}`.{fix}", path, line)
