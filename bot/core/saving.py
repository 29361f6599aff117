"""Editing a person's file without disturbing the rest of it."""

import re
from difflib import SequenceMatcher

from bot.core.errors import IdyllError
from bot.core.snapshot import Snapshot
from bot.core.text import decode, encoding_of


def saved_as_before(snapshot: Snapshot, path: str, text: str, references: bool = False) -> bytes:
    """Return the file with this text, saved as it was: the same encoding, and the same ending on each line that stays.

    A character that the encoding lacks is an error. With `references` it is written as Markdown's `&#10003;` instead.
    """
    if path not in snapshot or not (data := snapshot.read(path)):
        return text.encode()
    encoding = encoding_of(data)
    try:
        whole = data.decode(encoding)
        mark = "\ufeff" * whole.startswith("\ufeff")
        old, new = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", whole[len(mark) :]), re.findall(r".*\n|.+", text)
        newline = found[0] if (found := re.search(r"\r\n?|\n", whole)) else "\n"
        lines = [line.replace("\n", newline) for line in new]
        for was, now, size in SequenceMatcher(None, re.findall(r".*\n|.+", decode(data)), new).get_matching_blocks():
            lines[now : now + size] = old[was : was + size]
        return (mark + "".join(lines)).encode(encoding, "xmlcharrefreplace" if references else "strict")
    except UnicodeError:
        raise IdyllError(f"The new text can't be saved as {encoding}. Save the file as UTF-8.", path) from None
