"""Read the entries of a register. Each is one note, with its stage and fields in the frontmatter."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from urllib.parse import unquote

from bot.core import paths
from bot.core.errors import IdyllError, did_you_mean, nearest
from bot.core.markdown import read_page
from bot.core.saving import saved_as_before
from bot.core.snapshot import Snapshot
from bot.core.text import one_line, slug
from bot.goal.edit import spelling
from bot.records.answers import truth
from bot.records.names import key
from bot.threads.fields import FieldKind, day_in
from bot.threads.frontmatter import with_values
from bot.threads.notes import notes_in, stem
from bot.threads.types import STAGE, EntryType, find_type


@dataclass(frozen=True)
class Entry:
    """One note in a register that declares a type."""

    type: EntryType
    path: str
    title: str
    values: Mapping[str, str]
    """The frontmatter's values, by the key of each field's name."""
    stage_line: int = 1

    @property
    def name(self) -> str:
        return f"{self.type.name}/{stem(self.path, self.type.folder)}"

    @property
    def stage(self) -> str:
        """The entry's stage, or "" if the note names one that its type doesn't have."""
        return self.type.stage.choice(self.values.get(STAGE) or self.type.stages[0])

    @property
    def final(self) -> bool:
        return self.stage in self.type.final

    @property
    def threaded(self) -> bool:
        return bool(truth(self.values.get("thread", "")))

    @property
    def mistake(self) -> IdyllError | None:
        """The error to show if the note names an unknown stage."""
        if self.stage:
            return None
        advice = f" Use one from `{self.type.path}`, or add it there."
        fix = did_you_mean(self.values[STAGE], self.type.stages) or advice
        return IdyllError(f"There is no stage `{self.values[STAGE]}`.{fix}", self.path, self.stage_line)

    def stuck_for(self, today: date) -> int:
        """Return the days since the entry's newest date if that is longer than its type allows, and otherwise 0."""
        date_fields = [name for name, kind in self.type.fields.items() if kind.name == "date"]
        dates = [day_in(self.values.get(key(name), "")) for name in ["since", *date_fields]]
        newest = max(filter(None, dates), default=today)
        days = (today - newest).days
        if self.final or days <= self.type.stuck:
            return 0
        return days


def thread_key(folder: str, name: str) -> str:
    """Return the key in the marker of an entry's thread. A colon parts the key, so the name's are escaped."""
    escaped_name = name.replace("%", "%25").replace(":", "%3A")
    return f"thread:{folder}:{escaped_name}"


def entry_name_of(key: str) -> str:
    """Return the entry's SET/NAME from a thread's key, or "" for any other key."""
    if not key.startswith("thread:"):
        return ""
    return unquote(key.rpartition(":")[2])


def read_entry(snapshot: Snapshot, entry_type: EntryType, path: str) -> Entry:
    page = read_page(snapshot.text(path), path)
    values = {key(name): _as_text(value) for name, value in page.meta.items()}
    title = values.get("title") or _opening_heading(page.body) or stem(path, entry_type.folder)
    stage_field = next((name for name in page.meta if key(name) == STAGE), STAGE)
    return Entry(entry_type, path, title, values, page.line_of(stage_field))


def read_entries(snapshot: Snapshot, entry_type: EntryType) -> tuple[list[Entry], list[IdyllError]]:
    """Return the entries that can be read, and an error for each note that is unreadable or has an unknown stage."""
    entries = []
    errors = []
    for path in notes_in(snapshot, entry_type.folder):
        try:
            entries.append(read_entry(snapshot, entry_type, path))
        except IdyllError as error:
            errors.append(error)
    errors += [entry.mistake for entry in entries if entry.mistake]
    return entries, errors


def locate_entry(snapshot: Snapshot, folder: str, typed: str) -> tuple[EntryType, str, str]:
    """Return the type of SET/NAME, the path that its note has or would get, and the name as it was typed."""
    register, _, name = typed.strip().removeprefix(f"{paths.REGISTERS}/").partition("/")
    if register in ("", ".", "..") or ".." in re.split(r"[/\\]", name):
        raise IdyllError(f"`{typed}` leaves its register. Name an entry as SET/NAME, such as `jobs/acme`.")
    name = name.strip().removesuffix(".md")
    if not slug(name):
        raise IdyllError(f"Name the entry as SET/NAME, such as `{register}/first`.")
    entry_type = find_type(snapshot, folder, register)
    if slug(name) in ("readme", "template"):
        raise IdyllError(f"`{name}` is kept for describing the register. Give the entry another name.")
    return entry_type, _note_path(snapshot, entry_type.folder, name), name


def _note_path(snapshot: Snapshot, register_folder: str, name: str) -> str:
    """Return the note with exactly this name, or else one with the same slug, or else the path for a new one."""
    notes = notes_in(snapshot, register_folder)
    for path in notes:
        if stem(path, register_folder) == name:
            return path
    for path in notes:
        if slug(stem(path, register_folder)) == slug(name):
            return path
    return f"{register_folder}/{slug(name)}.md"


def find_entry(snapshot: Snapshot, folder: str, typed: str) -> Entry:
    """Return the entry that SET/NAME names, or raise an error that says how to start it."""
    entry_type, path, _ = locate_entry(snapshot, folder, typed)
    if path in snapshot:
        return read_entry(snapshot, entry_type, path)
    names = [stem(note, entry_type.folder) for note in notes_in(snapshot, entry_type.folder)]
    suggestion = did_you_mean(typed.partition("/")[2], names)
    command = f"idyll open {entry_type.name}/{stem(path, entry_type.folder)}"
    raise IdyllError(f"There is no entry `{typed}`.{suggestion} To start it: `{command}`")


def similar_entry(snapshot: Snapshot, entry_type: EntryType, typed: str) -> str:
    """Return the SET/NAME of an entry that a new name may misspell, shorten or spell out, or "" if there is none."""
    stems = [stem(path, entry_type.folder) for path in notes_in(snapshot, entry_type.folder)]
    names = {slug(name): name for name in stems}
    wanted = slug(typed)
    similar = nearest(wanted, names, 0.75) or next((name for name in names if _may_be_one(name, wanted)), None)
    if not similar:
        return ""
    return f"{entry_type.name}/{names[similar]}"


def _may_be_one(first: str, second: str) -> bool:
    """Return whether two slugs are like `tom` and `tom-becker`, `tommy`, `tmo` or `ton`."""
    short, long = sorted((first, second), key=len)
    if set(short.split("-")) <= set(long.split("-")):
        return True
    if len(short) < 3:
        return False
    return long.startswith(short) or sorted(short) == sorted(long) or (len(long) == 3 and short[:2] == long[:2])


def new_note(entry_type: EntryType, path: str, title: str, today: date) -> str:
    """Return the text of a note that has only a heading, and is in its type's first stage."""
    heading = f"# {spelling.title(one_line(title, 200))}\n"
    return with_values(heading, {"stage": entry_type.stages[0], "since": today.isoformat()}, path)


def with_remark(snapshot: Snapshot, path: str, remark: str, today: date) -> Snapshot:
    """Add a dated line at the end of a note, once. It opens with a bracket, so `amount: 5` in it is no field."""
    remark = FieldKind("text").accept(remark, "--note", today)
    remark = re.sub(":{2,}", ":", remark)
    line = f"- [noted {today.isoformat()}] {remark}\n"
    text = snapshot.text(path)
    if not remark or text.endswith(line):
        return snapshot
    text = text.removesuffix("\n") + "\n"
    if not text.splitlines()[-1].startswith("- "):
        text += "\n"
    return snapshot.with_changes({path: saved_as_before(snapshot, path, text + line)})


def _opening_heading(body: str) -> str:
    """Return the `# Title` that opens a note, without Markdown's backslash escapes."""
    if heading := re.match(r"\s*# +(.+)", body):
        return re.sub(r"\\(\W)", r"\1", heading[1].strip())
    return ""


def _as_text(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_as_text, value))
    return str(value).strip()
