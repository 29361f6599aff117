"""What a source's output must be to replace its file. The job that runs it asks, and so does the one that commits."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import msgspec

from bot.core.errors import IdyllError
from bot.core.scope import Scope
from bot.core.secrets import redacted
from bot.core.snapshot import Blob
from bot.core.text import decode, listing, one_line
from bot.gate.checks.contract import MAX_BYTES, unsafe_changes
from bot.goal.source import Source
from bot.records.library import DELIMITED, JSON, NOTES, Library, suffix
from bot.records.summary import Summary, summarize

TOO_LARGE = f"Its output is over the limit of {MAX_BYTES >> 20} MB."
_LONGEST_ERROR = 4096
_WEB_PAGE = re.compile(r"(?is)\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)?<(?:!doctype html|html|head|body)\b")
_ERROR = (
    r"(?:(?:HTTP\S* )?[45]\d\d\W+)?(?:error(?: code)?(?::|$| [45]\d\d)|(?:unauthori[sz]ed|forbidden|not found"
    r"|bad (?:request|gateway)|access denied|too many requests|rate limit exceeded|internal server error"
    r"|service (?:temporarily )?unavailable|gateway time-?out)\W*(?:$|<))"
)
_ERROR_TEXT = re.compile(rf"(?im)\s*(?:{_ERROR}|Traceback \(most recent|(?:<\?xml[^>]*>\s*)?<error>)")
_ERROR_TITLE = re.compile(rf"(?im)<title>\s*{_ERROR}")
_STATUS_KEYS = {"message", "detail", "title", "type", "code", "status", "statuscode", "documentation_url"}


def require_fit(
    source: Source, changes: Mapping[str, Blob | None], scope: Scope, library: Library, secrets: Mapping[str, str]
) -> None:
    """Raise IdyllError unless the changes are a new version of the source's file, fit to replace the scope's."""
    if others := sorted(changes.keys() - {source.file}):
        names = listing([quoted(redacted(path, secrets)) for path in others], most=3)
        raise IdyllError(f"It also changed {names}. A source may write only its own file.")
    blob = changes.get(source.file) or Blob.of(b"")
    if blob.size > MAX_BYTES:
        raise IdyllError(TOO_LARGE)
    for _, why in unsafe_changes(scope.snapshot, {source.file: blob}, secrets):
        raise IdyllError(f"Its output {why}.")
    text = decode(blob.read())
    if not text.strip():
        raise IdyllError("Its output is empty. It should print the file, or write it.")
    if _is_error_page(source.file, text):
        raise IdyllError(f"Its output looks like an error page: {quoted(redacted(text[:_LONGEST_ERROR], secrets))}.")
    _require_records(source, scope, replace(scope, snapshot=scope.snapshot.with_changes(changes)), library)


def quoted(text: str) -> str:
    """Return a short piece of a command's output as code."""
    return f"`{one_line(text.replace('`', ' '), 160)}`"


def _is_error_page(path: str, text: str) -> bool:
    start = text[:_LONGEST_ERROR]
    if suffix(path) in ("html", "htm") and _WEB_PAGE.match(start):
        return bool(_ERROR_TITLE.search(start))
    if _WEB_PAGE.match(start):
        return True
    if len(text) > _LONGEST_ERROR:
        return False
    with suppress(msgspec.DecodeError, RecursionError):
        return _is_error_reply(msgspec.json.decode(text, type=dict[str, object]))
    return suffix(path) != "log" and bool(_ERROR_TEXT.match(text))


def _is_error_reply(reply: Mapping[str, object]) -> bool:
    """Return whether an API's JSON reports an error. A number under `errors` is a reading."""
    fields = {name.lower(): value for name, value in reply.items()}
    complaints = [fields.get(name) for name in ("error", "errors", "error_message", "fault")]
    if any(isinstance(each, str | list | dict) and each for each in complaints) or fields.get("error") is True:
        return True
    return fields.keys() <= _STATUS_KEYS and bool(fields.keys() & {"message", "detail"})


def _require_records(source: Source, before: Scope, after: Scope, library: Library) -> None:
    """Hold the output to what the old file was. A first table, or first JSON, must have a record too."""
    file = source.file
    old_fields: set[str] = set()
    if file in before.snapshot:
        old_fields = _fields(file, summarize(before, [file], library))
    is_first_data = suffix(file) in DELIMITED + JSON and not before.snapshot.text(file).strip()
    if not old_fields and not is_first_data:
        return
    for unread in library.read(after.snapshot, [(file, "")]).unread:
        raise IdyllError(f"Its output can't be read as records. {unread.error.message}")
    new = summarize(after, [file], library)
    if not any(field.values for field in new.fields):
        raise IdyllError("Its output has no records.")
    if old_fields and not {name.lower() for name in old_fields} & {name.lower() for name in _fields(file, new)}:
        names = listing(list(map(quoted, sorted(old_fields))), "or", most=3)
        raise IdyllError(f"Its output has no {names}, as the file has. If that is right, delete the file.")


def _fields(file: str, summary: Summary) -> set[str]:
    """Return the names of a file's fields, without its dates. In a note, a line with a colon may be only prose."""
    fields = [field for field in summary.fields if field.values and not field.dates_records]
    return {field.name for field in fields if field.kind == "number" or suffix(file) not in NOTES}
