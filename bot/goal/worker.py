"""Read the workers, each of which has a file in registers/workers/."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from bot.core import paths
from bot.core.errors import IdyllError, did_you_mean, nearest
from bot.core.idyll import Idyll
from bot.core.markdown import Page, read_page
from bot.core.snapshot import Snapshot
from bot.core.text import listing
from bot.goal.values import read_days, read_list, read_seconds

BUILT_IN = "built-in"
MODEL_KEYS = (
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    "CLAUDE_CODE_OAUTH_TOKEN",
    "CODEX_API_KEY",
    "OPENAI_API_KEY",
)
MOST_TRIES = 1000
SCHEDULE_DAYS = {"daily": 1, "weekly": 7, "monthly": 30}
LIST_SETTINGS = ("may_edit", "keys")
STRAY_SETTINGS = "These settings can't be read. Write `key: value` lines between two `---` lines."


@dataclass(frozen=True)
class Worker:
    """An agent, or a command, that does tasks. With none of `run`, `assign` and `dispatch`, it is the built-in one.

    It is stored in the ledger by field name: a new field needs a default.
    """

    folder: str
    name: str
    instructions: str = ""
    run: str = ""
    """The shell command that does the work."""
    assign: str = ""
    """The login of the hosted agent that is assigned to the task's issue."""
    dispatch: str = ""
    """The file name of the workflow that starts the hosted agent."""
    model: str = ""
    may_edit: tuple[str, ...] = (".",)
    keys: tuple[str, ...] = MODEL_KEYS
    """The secret variables that its command is given."""
    timeout: float = 1800
    """How many seconds one run may take."""
    holdout: int = 0
    """How many days of the newest records are kept from the worker."""
    schedule: int = 0
    """How many days pass between its scheduled jobs. With 0 it has none."""
    criterion: str = ""
    """Its `for:` line."""
    budget: int = 5
    """How many tries its loop may make."""

    @property
    def path(self) -> str:
        return paths.resolve(self.folder, f"{paths.WORKERS}/{self.name}.md")

    @property
    def hosted(self) -> bool:
        """Whether the worker runs outside the bot's workflow, and opens its own pull request."""
        return bool(self.assign or self.dispatch)

    def can_work(self, has_key: bool) -> bool:
        """Return whether it has what it needs. Only the built-in worker needs Idyll's own model key."""
        return bool(self.run) or self.hosted or has_key


def worker_names(snapshot: Snapshot, folder: str) -> list[str]:
    register = paths.resolve(folder, paths.WORKERS)
    pages = [path for path in snapshot.under(register) if path.endswith(".md")]
    names = [path.removeprefix(f"{register}/").removesuffix(".md") for path in pages]
    return [name for name in names if "/" not in name and name.lower() != "readme"]


def find_worker(snapshot: Snapshot, folder: str, name: str) -> Worker:
    """Return the worker with this name, in any case."""
    names = worker_names(snapshot, folder)
    if name in names:
        return read_worker(snapshot, folder, name)
    for known in names:
        if known.lower() == name.lower():
            return read_worker(snapshot, folder, known)
    if name == BUILT_IN:
        return Worker(folder, BUILT_IN)
    fix = did_you_mean(name, names) or f" Describe it in `{Worker(folder, name).path}`, and commit that."
    raise IdyllError(f"No worker is called `{name}`.{fix}")


def default_worker(snapshot: Snapshot, idyll: Idyll, criterion: str, has_key: bool) -> Worker:
    """Return the worker that is `for:` this criterion, else the only one that can work, else the built-in one."""
    workers = [read_worker(snapshot, idyll.folder, name) for name in worker_names(snapshot, idyll.folder)]
    fitting = [worker for worker in workers if is_for(worker, idyll, criterion)] or workers
    if not fitting:
        return Worker(idyll.folder, BUILT_IN)
    usable = [worker for worker in fitting if worker.can_work(has_key)] or fitting[:1]
    usable = [worker for worker in usable if worker.may_edit] or usable  # One that only answers closes no gap.
    if len(usable) > 1:
        choices = listing([f"`{worker.name}`" for worker in usable], "or")
        raise IdyllError(f"There are several workers. Pick one with `--worker NAME`: {choices}.")
    return usable[0]


def is_for(worker: Worker, idyll: Idyll, criterion: str) -> bool:
    """Return whether the worker's `for:` line, read as `--for` is, names this criterion.

    A line that names no criterion is no error here, as `audit` reports it.
    """
    try:
        return bool(worker.criterion) and idyll.find(worker.criterion).id == criterion
    except IdyllError:
        return False


def read_worker(snapshot: Snapshot, folder: str, name: str) -> Worker:
    """Read a worker's file. Its front matter holds the settings, and its body the instructions."""
    path = Worker(folder, name).path
    page = read_page(snapshot.text(path), path)
    if _has_stray_settings(page):
        raise IdyllError(STRAY_SETTINGS, path, 1)
    fields: dict[str, Any] = {}
    for written_key, value in page.meta.items():
        try:
            fields.update(_read_setting(written_key, value, folder))
        except IdyllError as error:
            raise IdyllError(error.message, path, page.line_of(written_key)) from None
    ways = [key for key in ("run", "assign", "dispatch") if key in fields]
    if len(ways) > 1:
        raise IdyllError(f"A worker has `{ways[0]}` or `{ways[1]}`, not both.", path, page.line_of(ways[1]))
    return Worker(folder, name, page.body.strip(), **fields)


def _has_stray_settings(page: Page) -> bool:
    """Return whether a page has no front matter, but a line that starts like a setting, as `run: make` does."""
    keys = "|".join([*_READERS, *LIST_SETTINGS])
    return not page.head and bool(re.search(rf"(?mi)^(?:{keys}):", page.body))


def _read_setting(written_key: str, value: object, folder: str) -> dict[str, object]:
    """Return the field of `Worker` that a setting fills. A blank or unrelated setting fills none."""
    key = re.sub(r"[ -]", "_", written_key.lower())
    if key in LIST_SETTINGS:
        return {key: read_list_setting(key, value, folder)}
    if key not in _READERS:
        if guess := nearest(key, [*_READERS, *LIST_SETTINGS], 0.75):
            raise IdyllError(f"`{written_key}` isn't a worker's setting. Did you mean `{guess}`?")
        return {}
    text = one_value(written_key, value)
    if not text:
        return {}
    parsed = _READERS[key](text)
    if key == "for":
        return {"criterion": parsed}
    return {key: parsed}


def one_value(key: str, value: object) -> str:
    if not isinstance(value, str):
        raise IdyllError(f"`{key}` takes one value. Write it after the colon, in quotes if it is unusual.")
    return value.strip()


def read_list_setting(key: str, value: object, folder: str) -> tuple[str, ...]:
    items = value
    if isinstance(value, str):
        items = read_list(value)
    if not isinstance(items, list) or not all(isinstance(item, str) and item.strip() for item in items):
        raise IdyllError(f"`{key}` takes a list, like `[one, another]`. Quote an item that holds a colon.")
    for item in items:
        if key == "keys" and (not item.isidentifier() or item.startswith(("GITHUB_", "GH_", "ACTIONS_"))):
            raise IdyllError("`keys` takes the names of variables, like `OPENAI_API_KEY`, and none of GitHub's.")
        if key == "keys" and item == "IDYLL_SECOND_API_KEY":
            raise IdyllError(f"`{item}` is for the second judge alone. Give the worker a key of its own.")
        if key == "may_edit" and paths.split_section(item)[1]:
            raise IdyllError(f"`may_edit` takes whole files. To keep a part of `{item}` as it is, lock it.")
        paths.matching([], folder, item)  # This raises IdyllError for a pattern that can't be used.
    return tuple(item.strip() for item in items)


def read_schedule(text: str) -> int:
    if text.lower() not in SCHEDULE_DAYS:
        raise IdyllError(f"`schedule` is `daily`, `weekly` or `monthly`, not `{text}`.")
    return SCHEDULE_DAYS[text.lower()]


def _read_tries(text: str) -> int:
    """Read a number of tries, like `20` or `20 tries`."""
    match = re.fullmatch(r"([1-9]\d{0,3})(?: tries)?", text)
    if not match or int(match[1]) > MOST_TRIES:
        raise IdyllError(f"A worker's `budget` counts the tries of its loop, from 1 to {MOST_TRIES:,}.")
    return int(match[1])


_READERS: dict[str, Callable[[str], object]] = {
    "run": str,
    "assign": lambda login: login.removeprefix("@"),
    "dispatch": lambda workflow: workflow.rpartition("/")[2],
    "model": str,
    "timeout": read_seconds,
    "holdout": read_days,
    "schedule": read_schedule,
    "for": str,
    "budget": _read_tries,
}
