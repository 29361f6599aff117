"""Save an edit to a person's file without disturbing the rest of it."""

import re
from difflib import SequenceMatcher

from bot.core.errors import IdyllError
from bot.core.snapshot import Snapshot
from bot.core.text import decode, encoding_of

_BYTE_ORDER_MARK = "\ufeff"
_LINE = re.compile(r".*\n|.+")
"""A line of decoded text, with its newline if it has one."""
_SAVED_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
"""A line as it was saved, with its ending if it has one: CRLF, CR or LF."""


def saved_as_before(snapshot: Snapshot, path: str, text: str, references: bool = False) -> bytes:
    """Return the file with this text, saved as it was: the same encoding, and the same ending on each line that stays.

    A character that the encoding lacks is an error. With `references` it is written as Markdown's `&#10003;` instead.
    """
    if path not in snapshot:
        return text.encode()
    data = snapshot.read(path)
    if not data:
        return text.encode()
    encoding = encoding_of(data)
    errors = "strict"
    if references:
        errors = "xmlcharrefreplace"
    try:
        saved = data.decode(encoding)
        edited = _keep_line_endings(saved.removeprefix(_BYTE_ORDER_MARK), decode(data), text)
        if saved.startswith(_BYTE_ORDER_MARK):
            edited = _BYTE_ORDER_MARK + edited
        return edited.encode(encoding, errors)
    except UnicodeError:
        raise IdyllError(f"The new text can't be saved as {encoding}. Save the file as UTF-8.", path) from None


def _keep_line_endings(saved: str, old_text: str, new_text: str) -> str:
    """Return `new_text` with each unchanged line as it is in `saved`. Other lines end as the first saved line does."""
    newline = "\n"
    if first_ending := re.search(r"\r\n?|\n", saved):
        newline = first_ending[0]
    saved_lines = _SAVED_LINE.findall(saved)
    new_lines = _LINE.findall(new_text)
    lines = [line.replace("\n", newline) for line in new_lines]
    for old_start, new_start, size in SequenceMatcher(None, _LINE.findall(old_text), new_lines).get_matching_blocks():
        lines[new_start : new_start + size] = saved_lines[old_start : old_start + size]
    return "".join(lines)
