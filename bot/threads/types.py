"""A register's README.md may declare a type: the stages and fields of its entries, and how their threads react."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from bot.core import paths
from bot.core.errors import IdyllError, did_you_mean
from bot.core.markdown import Page, read_page
from bot.core.snapshot import Snapshot
from bot.core.text import listing
from bot.goal.values import days_in
from bot.records.names import key
from bot.threads.actions import WAIT, read_line
from bot.threads.fields import FieldKind, read_kinds
from bot.threads.notes import names_in, settings_of

COMMENT, REVIEW, FAILED_CHECK, STAGE = EVENTS = ("comment", "review", "failed check", "stage")
SETTINGS = ("stages", "fields", "reactions", "final", "stuck", "limit")
MAX_LIMIT = 100


@dataclass(frozen=True)
class EntryType:
    name: str
    path: str
    stages: tuple[str, ...]
    final: tuple[str, ...]
    fields: Mapping[str, FieldKind]
    reactions: Mapping[tuple[str, str], str]
    """A verb's line for an event and a stage. An empty stage stands for any."""
    stuck: int
    limit: int
    """How often each kind of event may start something in one thread."""
    about: str
    line: int
    """Where `reactions:` is written."""

    @property
    def folder(self) -> str:
        return paths.parent(self.path)

    @property
    def stage(self) -> FieldKind:
        return FieldKind("choice", self.stages)

    def reaction(self, event: str, stage: str) -> str:
        return self.reactions.get((event, stage)) or self.reactions.get((event, ""), "")

    def field(self, typed: str) -> tuple[str, FieldKind]:
        """A field's name as the type spells it, and its kind. A type that declares no fields takes any."""
        kinds = {STAGE: self.stage, "since": FieldKind("date"), **self.fields}
        if name := next((name for name in kinds if key(name) == key(typed)), None):
            return name, kinds[name]
        if self.fields:
            known = f" There are {listing([f'`{name}`' for name in kinds], most=12)}. Add others under `fields:`."
            raise IdyllError(f"There is no field `{typed}`.{did_you_mean(typed, kinds) or known}", self.path)
        return typed, FieldKind("text")


def read_types(snapshot: Snapshot, folder: str) -> tuple[dict[str, EntryType], dict[str, IdyllError]]:
    """By name: those that can be read, and what is wrong with the others."""
    types, errors = {}, {}
    for name, path in paths.register_guides(snapshot, folder).items():
        try:
            if found := read_type(snapshot, name, path):
                types[name] = found
        except IdyllError as error:
            errors[name] = error
    return types, errors


def find_type(snapshot: Snapshot, folder: str, typed: str) -> EntryType:
    types, errors = read_types(snapshot, folder)
    name = next((name for name in (*types, *errors) if key(name) == key(typed)), None)
    if name is None:
        fix = f" Declare it with `stages: [first, last]` as the frontmatter of `{paths.REGISTERS}/{typed}/README.md`."
        raise IdyllError(f"There is no type `{typed}`.{did_you_mean(typed, types) or fix}")
    if name in errors:
        raise errors[name]
    return types[name]


def read_type(snapshot: Snapshot, name: str, path: str) -> EntryType | None:
    """None for a README that only describes its folder."""
    page = read_page(snapshot.text(path), path)
    meta = settings_of(page, SETTINGS, path)
    if not meta.keys() & {"stages", "fields", "reactions"}:
        return None
    stages = tuple(names_in(meta.get("stages")) or ())
    if not stages or len(set(map(key, stages))) < len(stages):
        fix = "List each stage once, in order, as in `stages: [idea, draft, done]`."
        raise IdyllError(f"A type needs its stages. {fix}", path, page.line_of("stages"))
    ends = names_in(meta["final"]) if "final" in meta else stages[1:][-1:]
    if ends is None:
        raise IdyllError("`final:` takes stages, as in `final: [done, dropped]`.", path, page.line_of("final"))
    final = tuple(_stage(end, stages, path, page.line_of("final")) for end in ends)
    fields = read_kinds(meta.get("fields"), "fields", path, page.line_of("fields"))
    if not (stuck := days_in(str(meta.get("stuck", "14 days")))):
        raise IdyllError("`stuck:` takes a span, such as `14 days` or `3 weeks`.", path, page.line_of("stuck"))
    limit = str(meta.get("limit", "5"))
    if not re.fullmatch(r"[0-9]{1,3}", limit) or int(limit) > MAX_LIMIT:
        raise IdyllError(f"`limit:` takes a whole number up to {MAX_LIMIT}.", path, page.line_of("limit"))
    reactions, line = _reactions(meta.get("reactions") or {}, stages, page, path), page.line_of("reactions")
    return EntryType(name, path, stages, final, fields, reactions, stuck, int(limit), page.body.strip(), line)


def _reactions(written: Any, stages: tuple[str, ...], page: Page, path: str) -> dict[tuple[str, str], str]:
    if not isinstance(written, dict):
        message = "`reactions:` takes an action for each event, as in `comment: research`."
        raise IdyllError(message, path, page.line_of("reactions"))
    reactions = {}
    for event, action in written.items():
        line = max(page.line_of(event), page.line_of("reactions"))
        said = " ".join(re.sub(r"(?i)^failed[-_]", "failed ", event).split())
        found = re.fullmatch(rf"(?i)({COMMENT}|{REVIEW}|{FAILED_CHECK})(?: in (.+))?|({STAGE})(?:[ =]+(.+))?", said)
        if not found:
            known = " The events are `comment`, `review`, `failed check` and `stage NAME`."
            raise IdyllError(f"There is no event `{event}`.{did_you_mean(event, EVENTS) or known}", path, line)
        by_stage = action if found[3] and isinstance(action, dict) else {found[2] or found[4] or "": action}
        for stage, item in by_stage.items():
            if (does := read_line(item, (), path, line)) == WAIT:
                raise IdyllError("A reaction can't wait by itself. Name an action that does.", path, line)
            reactions[(found[1] or found[3]).lower(), stage and _stage(stage, stages, path, line)] = does
    return reactions


def _stage(written: str, stages: tuple[str, ...], path: str, line: int) -> str:
    if stage := FieldKind("choice", stages).choice(written):
        return stage
    fix = did_you_mean(written, stages) or " Add it to `stages:`, or name one of those."
    raise IdyllError(f"There is no stage `{written}`.{fix}", path, line)
