"""Sets values in a note's frontmatter. Its other lines, comments and order stay as they were written."""

import re
from collections.abc import Mapping

from bot.core.errors import IdyllError
from bot.core.markdown import read_page, write_page
from bot.records.names import key


def with_values(text: str, values: Mapping[str, str], path: str) -> str:
    for name, value in values.items():
        text = _with_value(text, name, value, path)
    return text


def _with_value(text: str, name: str, value: str, path: str) -> str:
    page = read_page(text, path)
    name = next((written for written in page.meta if key(written) == key(name)), name)
    if page.meta.get(name) == value:
        return text
    line = write_page({name: value}).split("\n")[1]
    if not page.head:
        return f"---\n{line}\n---\n{text}"
    lines = text.split("\n")
    opening, closing = [at for at, each in enumerate(lines) if re.fullmatch(r"\s*-{3,}\s*", each)][:2]
    start = end = closing
    if name in page.meta:
        pattern = re.compile(rf"['\"]?{re.escape(name)}['\"]?\s*:")
        start = next((at for at in range(opening, closing) if pattern.match(lines[at])), closing)
        more = (at for at in range(start + 1, closing) if not re.match(r"[ \t]|- |$", lines[at]))
        end = next(more, closing)
        while end > start + 1 and re.fullmatch(r"\s*(#.*)?", lines[end - 1]):
            end -= 1
        remark = re.fullmatch(r"""[^:]*:(?:\s*"[^"]*"|\s*'[^']*'|[^#'"]*?)(\s+#.*)""", lines[start])
        line += remark[1] if remark else ""
    edited = "\n".join([*lines[:start], line, *lines[end:]])
    if not _reads_as(edited, {**page.meta, name: value}, path):
        fix = "Write it as one `key: value` line for each field, each at the left margin."
        raise IdyllError(f"`{name}` can't be set without changing the rest of this frontmatter. {fix}", path, start + 1)
    return edited


def _reads_as(text: str, meta: Mapping[str, object], path: str) -> bool:
    try:
        return read_page(text, path).meta == meta
    except IdyllError:
        return False
