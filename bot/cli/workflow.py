"""How a step and its workflow talk to each other."""

import os
import re
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import click
import msgspec

from bot.core.errors import IdyllError
from bot.render.escape import printable

T = TypeVar("T")
MAX_RESULT_BYTES = 20 * 2**20
# The characters by which a runner takes text for a secret: any of `@=_`, the J of a token's `eyJ`,
# and the space after `Bearer`, `password` or `pwd`.
_LOOKS_SECRET = re.compile(r"[@=_]|(?<=ey)J|(?i:(?<=bearer)|(?<=password)|(?<=pwd)) ")


def workspace() -> Path:
    return Path(os.environ.get("GITHUB_WORKSPACE") or ".").resolve()


def temporary(name: str) -> Path:
    return Path(os.environ.get("RUNNER_TEMP") or tempfile.mkdtemp(prefix="idyll-"), name)


def scope() -> tuple[str, list[str]]:
    """Return the inputs `path` and `exclude`."""
    return os.environ.get("IDYLL_PATH", "").strip() or ".", os.environ.get("IDYLL_EXCLUDE", "").splitlines()


def event() -> dict[str, Any]:
    with suppress(KeyError, OSError, msgspec.DecodeError):
        return msgspec.json.decode(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes(), type=dict[str, Any])
    return {}


def post_of_event() -> str:
    """Return the GraphQL id of the comment or the review that started this run, or ''."""
    payload = event()
    post = payload.get("comment") or payload.get("review") or {}
    return str(post.get("node_id", ""))


def depth() -> int:
    """Return how many runs in a row the bot has started by itself.

    A job that hands something back starts the count again, as its candidate needs runs of its own. Jobs have their own
    limits, so the runs still end.
    """
    if results("work"):
        return 0
    given = str((event().get("inputs") or {}).get("depth"))
    if given.isdecimal() and len(given) < 9:
        return int(given)
    return 0


def file_name() -> str:
    """Return the workflow's file name, from a ref like `me/goal/.github/workflows/idyll.yml@refs/heads/main`."""
    return os.environ.get("GITHUB_WORKFLOW_REF", "").partition("@")[0].rpartition("/")[2] or "idyll.yml"


def order(kind: type[T]) -> T:
    given = os.environ.get("IDYLL_ORDER")
    if not given:
        raise IdyllError("This mode needs the `order` input: one entry of the round's `measure` or `work` output.")
    try:
        return msgspec.json.decode(given, type=kind)
    except msgspec.DecodeError as error:
        raise IdyllError(f"The `order` input must be one entry of the round's output, as JSON. {error}.") from error


def results(kind: str) -> dict[str, bytes]:
    """Read the files `KIND-KEY.json` that other jobs uploaded, by key. The workflow lets a job upload only its own."""
    folder = os.environ.get("IDYLL_RESULTS")
    if not folder:
        return {}
    files = {}
    for path in sorted(Path(folder).rglob(f"{kind}-*.json")):
        if path.is_file() and not path.is_symlink() and path.stat().st_size <= MAX_RESULT_BYTES:
            files[path.stem.removeprefix(f"{kind}-")] = path.read_bytes()
    return files


def leave_result(name: str, value: object) -> None:
    folder = os.environ.get("IDYLL_RESULTS")
    if not folder:
        raise IdyllError("The `results` input must name the folder that the next step uploads.")
    Path(folder).mkdir(parents=True, exist_ok=True)
    Path(folder, name).write_bytes(msgspec.json.encode(value))


def append(variable: str, text: str) -> None:
    if path := os.environ.get(variable):
        with Path(path).open("a", encoding="utf-8") as file:
            file.write(text + "\n")


def outputs(**values: object) -> None:
    for name, value in values.items():
        if isinstance(value, Path):
            append("GITHUB_OUTPUT", f"{name}={value}")
        else:
            append("GITHUB_OUTPUT", f"{name}={_json(value)}")


def _json(value: object) -> str:
    """Encode an output, escaping what looks like a secret, as `Bearer x` does. A runner would drop all of it."""
    return _LOOKS_SECRET.sub(lambda match: f"\\u{ord(match[0]):04x}", msgspec.json.encode(value).decode())


def annotate(level: str, message: str, path: str = "", line: int | None = None) -> None:
    """Show an error or a warning on the run's page."""
    place = ""
    if path:
        file = _escape(path).replace(":", "%3A").replace(",", "%2C")
        place = f" file={file},line={line or 1}"
    click.echo(f"::{level}{place}::{_escape(message)}")


def _escape(text: str) -> str:
    return printable(text).replace("%", "%25").replace("\n", "%0A")
