"""Write the README.md that declares a register's type, or add stages and fields to one that is there."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.markdown import read_page
from bot.core.saving import saved_as_before
from bot.core.snapshot import Snapshot
from bot.core.text import slug
from bot.records.names import key
from bot.threads.fields import read_kinds, visible
from bot.threads.frontmatter import with_values
from bot.threads.types import OWN_FIELDS, EntryType, read_type

MAX_NAMES = 30
LONGEST_NAME = 60


@dataclass(frozen=True)
class Declaration:
    """What a person or the model asks a register to have."""

    name: str
    stages: Sequence[str]
    final: Sequence[str]
    fields: Mapping[str, str]
    """The kind of each field, by its name."""


def declare(wanted: Declaration, snapshot: Snapshot, folder: str) -> tuple[EntryType, dict[str, bytes]]:
    """Return the type, and the change to its README if it lacks anything. Nothing that is declared is taken away."""
    _check_names([*wanted.stages, *wanted.final, *wanted.fields])
    name, path = _locate(wanted.name, snapshot, folder)
    text = f"# {name.capitalize()}\n"
    old = None
    if path in snapshot:
        text = snapshot.text(path)
        old = read_type(snapshot, name, path)
    if not old and not wanted.stages:
        raise IdyllError(f'A register needs its stages, as in `idyll add {name} --stages "new, active, done"`.')

    settings = _stage_settings(wanted, old) | _field_settings(wanted, text, path)
    edited = with_values(text, settings, path)
    changes = {}
    if edited != text:
        changes[path] = saved_as_before(snapshot, path, edited)
    try:
        entry_type = read_type(snapshot.with_changes(changes), name, path)
    except IdyllError as error:
        raise IdyllError(error.message) from None  # its line is in a file that was never written
    assert entry_type
    return entry_type, changes


def _check_names(names: Sequence[str]) -> None:
    if len(names) > MAX_NAMES:
        raise IdyllError(f"The limit is {MAX_NAMES} stages and fields at a time.")
    for name in names:
        if not slug(name) or len(name) > LONGEST_NAME or name != visible(name) or "=" in name:
            raise IdyllError(f"`{visible(name)[:LONGEST_NAME]}` can't name a stage or a field. Use a few plain words.")


def _locate(typed: str, snapshot: Snapshot, folder: str) -> tuple[str, str]:
    """Return the register's name as its folder spells it, and the path that its README has or would get."""
    typed = typed.removeprefix(f"{paths.REGISTERS}/").rstrip("/")
    for name, path in paths.register_guides(snapshot, folder).items():
        if key(name) == key(typed):
            return name, path
    home = paths.resolve(folder, paths.REGISTERS)
    folders = (paths.relative(home, paths.parent(path)) for path in snapshot.under(home))
    name = next((name for name in folders if key(name) == key(typed)), slug(typed))
    if not slug(typed) or "/" in typed or len(typed) > LONGEST_NAME:
        raise IdyllError("Name the register with a word or two, such as `investors`.")
    if f"{paths.REGISTERS}/{name}" in paths.RESERVED:
        raise IdyllError(f"Idyll keeps `{paths.REGISTERS}/{name}` for itself. Give the register another name.")
    return name, f"{home}/{name}/README.md"


def _stage_settings(wanted: Declaration, old: EntryType | None) -> dict[str, object]:
    """Return `stages` and `final` where they change. New stages go last, and the stages that were final stay so."""
    stages = list(wanted.stages)
    final = list(wanted.final)
    if old:
        stages = [*old.stages, *(stage for stage in wanted.stages if not old.stage.choice(stage))]
        final = [*old.final, *(stage for stage in wanted.final if old.stage.choice(stage) not in old.final)]
        if (tuple(stages), tuple(final)) == (old.stages, old.final):
            return {}
    if old or final:
        return {"stages": stages, "final": final}
    return {"stages": stages}


def _field_settings(wanted: Declaration, text: str, path: str) -> dict[str, object]:
    """Return `fields` if any is new. A field that is declared already keeps its kind."""
    read_kinds(dict(wanted.fields), "fields", "", 0)
    meta = {name.lower(): value for name, value in read_page(text, path).meta.items()}
    declared = dict(meta.get("fields") or {})
    fields = dict(declared)
    for name, kind in wanted.fields.items():
        if key(name) not in map(key, [*fields, *OWN_FIELDS]):
            fields[name] = kind
    if fields == declared:
        return {}
    return {"fields": fields}
