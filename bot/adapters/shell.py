"""Runs a repository's commands: without secrets, within a time limit, and leaving nothing running."""

import os
import re
import selectors
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from threading import Event

from bot.adapters import hidden_errors
from bot.adapters.file_names import real_path
from bot.core.errors import IdyllError
from bot.core.missing_tools import complaints
from bot.core.process import Outcome
from bot.core.snapshot import EXECUTABLE, SUBMODULE, SYMLINK, Snapshot

MAX_OUTPUT_BYTES = 64 * 1024
MAX_HIDDEN_COMPLAINTS = 3
GRACE_SECONDS = 0.5
"""How long a command has to tidy up once it is told to stop, and its children to finish printing."""

_SECRET_NAME = re.compile(
    r"(?:TOKENS?|SECRETS?|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?|(?:API|ACCESS|PRIVATE)KEY|ASKPASS)(?![A-Z])"
    r"|(?<![A-Z])(?:KEYS?|AUTH|AUTHORIZATION|PASS|PAT|JWT|COOKIE|DSN|WEBHOOK|HEADERS)(?![A-Z])|_PWD$"
    r"|^(?:ACTIONS_|INPUT_|GIT_CONFIG_(?:COUNT|VALUE|PARAMETERS))|^GITHUB_(?:OUTPUT|ENV|PATH|STATE|STEP_SUMMARY)$"
)
_SECRET_VALUE = re.compile(r"\bgh[pousr]_\w{20}|\bgithub_pat_|\bsk-[\w-]{20}|PRIVATE KEY-----|://[^/\s:@]*:[^/\s@]+@")


def run_script(script: str, cwd: Path, timeout: float, env: Mapping[str, str | None] | None = None) -> Outcome:
    """Run a `run:` or `setup:` line. If it has several lines, the last must not hide an earlier one that failed.

    If it hides a complaint that a program is missing, that is added to its errors.
    """
    script = failing_early(script)
    rewritten = hidden_errors.keeping_errors(script)
    if not rewritten:
        return execute(script, cwd, timeout, env=env)
    with tempfile.NamedTemporaryFile(prefix="idyll-errors-", delete=False) as kept:
        try:
            outcome = execute(rewritten, cwd, timeout, env={**(env or {}), hidden_errors.VARIABLE: kept.name})
        finally:
            Path(kept.name).unlink(missing_ok=True)
        kept.seek(max(os.fstat(kept.fileno()).st_size - MAX_OUTPUT_BYTES, 0))
        hidden = complaints(kept.read(MAX_OUTPUT_BYTES).decode(errors="replace"), script)
    unsaid = "".join(f"\n{line}" for line in hidden[-MAX_HIDDEN_COMPLAINTS:] if line not in outcome.stderr)
    return replace(outcome, stderr=outcome.stderr + unsaid)


def failing_early(script: str) -> str:
    """Return a script that stops at the first of its lines that fails."""
    if re.search(r"(?<!\\)\n", script):
        return f"set -e; {script}"
    return script


def secrets(environ: Mapping[str, str]) -> dict[str, str]:
    """Return the variables that no command gets: credentials, and the files through which a step talks to Actions."""
    return {
        name: value
        for name, value in environ.items()
        if _SECRET_NAME.search(name.upper()) or _SECRET_VALUE.search(value)
    }


@contextmanager
def withholding(names: Collection[str]) -> Iterator[None]:
    """Keep variables from every command, also where neither their names nor their values show them to be secrets."""
    plain_names = (os.environ.keys() & set(names)) - secrets(os.environ).keys()
    withheld = {name: os.environ.pop(name) for name in plain_names}
    try:
        yield
    finally:
        os.environ.update(withheld)


class Watcher:
    """Follows a running command for someone who may stop it from another thread."""

    def __init__(self, show_line: Callable[[str], None], stopped: Event) -> None:
        self._show_line = show_line
        self._unfinished: dict[int, bytes] = {}
        self.stopped = stopped

    def hear(self, stream: int, chunk: bytes) -> None:
        """Show each line that this chunk completes. An empty chunk ends the stream. Stream 0 is the output."""
        *lines, rest = (self._unfinished.get(stream, b"") + (chunk or b"\n")).split(b"\n")
        self._unfinished[stream] = rest[-MAX_OUTPUT_BYTES:]
        for line in filter(None, lines):
            self._show_line(line.decode(errors="replace"))


class Recorder(Watcher):
    """Keeps all that a command prints, byte for byte, and stops it once that is over a limit."""

    def __init__(self, limit: int) -> None:
        super().__init__(lambda line: None, Event())
        self._limit = limit
        self.printed = bytearray()

    def hear(self, stream: int, chunk: bytes) -> None:
        if stream == 0:
            self.printed += chunk
        if len(self.printed) > self._limit:
            self.stopped.set()


def execute(
    command: str,
    cwd: Path | str,
    timeout: float,
    stdin: bytes = b"",
    keep: Collection[str] = (),
    env: Mapping[str, str | None] | None = None,
    watcher: Watcher | None = None,
) -> Outcome:
    """Run `command` in bash, or sh where there is none. `keep` names the secrets that it may have.

    `env` adds variables, or removes those that are None.
    """
    withheld = secrets(os.environ).keys() - set(keep)
    variables = {**os.environ, **(env or {})}
    with tempfile.TemporaryFile() as given:
        given.write(stdin)
        given.seek(0)
        try:
            process = subprocess.Popen(
                [shutil.which("bash") or "/bin/sh", "-c", "--", command],
                cwd=cwd,
                env={name: value for name, value in variables.items() if value is not None and name not in withheld},
                stdin=given,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            return Outcome(126, stderr=str(error))
    with process, _ending(process):
        return _collect(process, time.monotonic() + timeout, watcher)


@contextmanager
def _ending(process: "subprocess.Popen[bytes]") -> Iterator[None]:
    """End the process group on the way out. If we are killed first, a watcher sees its input close and does it."""
    watch = ["/bin/sh", "-c", f"read line; kill -s KILL -- -{process.pid}"]
    with subprocess.Popen(watch, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, env={}, start_new_session=True):
        try:
            yield
        finally:
            with suppress(ProcessLookupError, PermissionError, subprocess.TimeoutExpired):
                os.killpg(process.pid, signal.SIGTERM)
                process.wait(GRACE_SECONDS)


def _collect(process: "subprocess.Popen[bytes]", deadline: float, watcher: Watcher | None) -> Outcome:
    """Read the end of both streams until the command is done or its time is up."""
    outputs = (bytearray(), bytearray())
    code = None
    with selectors.DefaultSelector() as selector:
        for pipe, output in zip(filter(None, (process.stdout, process.stderr)), outputs, strict=True):
            selector.register(pipe, selectors.EVENT_READ, output)
        while selector.get_map() and time.monotonic() < deadline:
            for ready, _ in selector.select(0.05):
                if not (chunk := os.read(ready.fd, MAX_OUTPUT_BYTES)):
                    selector.unregister(ready.fd)
                if watcher:
                    watcher.hear(int(ready.data is outputs[1]), chunk)
                ready.data.extend(chunk)
                del ready.data[: -MAX_OUTPUT_BYTES - 1]
            if watcher and watcher.stopped.is_set():
                deadline = time.monotonic()
            elif code is None and (code := process.poll()) is not None:
                deadline = time.monotonic() + GRACE_SECONDS  # a child in the background may hold the pipes for ever
    with suppress(subprocess.TimeoutExpired):
        code = process.wait(max(0, deadline - time.monotonic()))
    if code and code < 0:  # a signal ended it, which a shell reports as 128 and the signal's number
        code = 128 - code
    return Outcome(code, _text(outputs[0]), _text(outputs[1]))


def _text(output: bytearray) -> str:
    """Decode a stream's end. A cut is marked, so that the end of a long line can't pass for a whole one."""
    text = output[-MAX_OUTPUT_BYTES:].decode(errors="replace")
    if len(output) > MAX_OUTPUT_BYTES:
        return f"…{text}"
    return text


def export(snapshot: Snapshot, directory: Path | str) -> None:
    """Write the files, with their modes and links, and never through a link or outside the directory."""
    top = Path(directory).resolve()
    for path in snapshot.paths:
        blob = snapshot.files[path]
        target = top / real_path(path)
        if {"", ".", "..", ".git"} & set(path.lower().split("/")) or target.parent.resolve() != target.parent:
            raise IdyllError("This path leads out of the copy, or through a link. Rename it.", path)
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            if blob.mode == SUBMODULE:
                target.mkdir(exist_ok=True)
                continue
            target.unlink(missing_ok=True)
            if blob.mode == SYMLINK:
                target.symlink_to(os.fsdecode(blob.read()))
            else:
                target.write_bytes(blob.read())
                target.chmod(0o644)
                if blob.mode == EXECUTABLE:
                    target.chmod(0o755)
        except (OSError, ValueError) as error:
            raise IdyllError(f"This can't be copied: {getattr(error, 'strerror', error)}.", path) from error
