"""Who does the work: one file each in registers/workers/."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from bot.core import paths
from bot.core.errors import IdyllError, did_you_mean, nearest
from bot.core.idyll import Idyll
from bot.core.markdown import read_page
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
PERIODS = {"daily": 1, "weekly": 7, "monthly": 30}


@dataclass(frozen=True)
class Worker:
    """With none of `run`, `assign` and `dispatch`, it is the built-in model worker."""

    folder: str
    name: str
    instructions: str = ""
    run: str = ""
    assign: str = ""
    dispatch: str = ""
    model: str = ""
    may_edit: tuple[str, ...] = (".",)
    keys: tuple[str, ...] = MODEL_KEYS
    """The secret variables that its command is given."""
    timeout: float = 1800
    holdout: int = 0
    """In days, like `schedule`."""
    schedule: int = 0
    criterion: str = ""
    """Its `for:` line."""
    budget: int = 5
    """The tries of its loop."""

    @property
    def path(self) -> str:
        return paths.resolve(self.folder, f"{paths.WORKERS}/{self.name}.md")

    @property
    def hosted(self) -> bool:
        return bool(self.assign or self.dispatch)


def worker_names(snapshot: Snapshot, folder: str) -> list[str]:
    top = paths.resolve(folder, paths.WORKERS)
    names = (path[len(top) + 1 : -3] for path in snapshot.under(top) if path.endswith(".md"))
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


def default_worker(snapshot: Snapshot, idyll: Idyll, criterion: str) -> Worker:
    """Return the worker that is `for:` this criterion, else the only one, else the built-in one."""
    workers = [read_worker(snapshot, idyll.folder, name) for name in worker_names(snapshot, idyll.folder)]
    fitting = [worker for worker in workers if _is_for(worker, idyll, criterion)] or workers
    if not fitting:
        return Worker(idyll.folder, BUILT_IN)
    if len(fitting) > 1:
        choices = listing([f"`{worker.name}`" for worker in fitting], "or")
        raise IdyllError(f"There are several workers. Pick one with `--worker NAME`: {choices}.")
    return fitting[0]


def _is_for(worker: Worker, idyll: Idyll, criterion: str) -> bool:
    """Read the worker's `for:` line as `--for` is read. `audit` reports one that names no criterion."""
    try:
        return bool(worker.criterion) and idyll.find(worker.criterion).id == criterion
    except IdyllError:
        return False


def read_worker(snapshot: Snapshot, folder: str, name: str) -> Worker:
    path = Worker(folder, name).path
    page = read_page(snapshot.text(path), path)
    values: dict[str, Any] = {}
    if not page.head and re.search(rf"(?mi)^(?:{'|'.join(_READERS)}|may_edit):", page.body):
        raise IdyllError("These settings can't be read. Write `key: value` lines between two `---` lines.", path, 1)
    for written, value in page.meta.items():
        key = re.sub(r"[ -]", "_", written.lower())
        try:
            if key in ("may_edit", "keys"):
                values[key] = _list(key, value, folder)
            elif key in _READERS and not isinstance(value, str):
                raise IdyllError(f"`{written}` takes one value. Write it after the colon, in quotes if it is unusual.")
            elif key in _READERS and value.strip():
                values["criterion" if key == "for" else key] = _READERS[key](value.strip())
            elif key not in _READERS and (guess := nearest(key, [*_READERS, "may_edit", "keys"], 0.75)):
                raise IdyllError(f"`{written}` isn't a worker's setting. Did you mean `{guess}`?")
        except IdyllError as error:
            raise IdyllError(error.message, path, page.line_of(written)) from None
    if len(ways := [key for key in ("run", "assign", "dispatch") if key in values]) > 1:
        raise IdyllError(f"A worker has `{ways[0]}` or `{ways[1]}`, not both.", path, page.line_of(ways[1]))
    return Worker(folder, name, page.body.strip(), **values)


def _list(key: str, value: object, folder: str) -> tuple[str, ...]:
    items = read_list(value) if isinstance(value, str) else value
    if not isinstance(items, list) or not all(isinstance(item, str) and item.strip() for item in items):
        raise IdyllError(f"`{key}` takes a list, like `[one, another]`. Quote an item that holds a colon.")
    for item in items:
        if key == "keys" and (not item.isidentifier() or re.match(r"GITHUB_|GH_|ACTIONS_", item)):
            raise IdyllError("`keys` takes the names of variables, like `OPENAI_API_KEY`, and none of GitHub's.")
        if key == "may_edit" and paths.split_section(item)[1]:
            raise IdyllError(f"`may_edit` takes whole files. To keep a part of `{item}` as it is, lock it.")
        paths.matching([], folder, item)
    return tuple(item.strip() for item in items)


def _schedule(text: str) -> int:
    if text.lower() not in PERIODS:
        raise IdyllError(f"`schedule` is `daily`, `weekly` or `monthly`, not `{text}`.")
    return PERIODS[text.lower()]


def _tries(text: str) -> int:
    if not (found := re.fullmatch(r"([1-9]\d{0,3})(?: tries)?", text)) or int(found[1]) > MOST_TRIES:
        raise IdyllError(f"A worker's `budget` counts the tries of its loop, from 1 to {MOST_TRIES:,}.")
    return int(found[1])


_READERS: dict[str, Callable[[str], object]] = {
    "run": str,
    "assign": lambda login: login.removeprefix("@"),
    "dispatch": lambda workflow: workflow.rpartition("/")[2],
    "model": str,
    "timeout": read_seconds,
    "holdout": read_days,
    "schedule": _schedule,
    "for": str,
    "budget": _tries,
}
