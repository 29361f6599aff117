"""Markdown within a line: plain text, code spans and table cells."""

import html
import re

# Text between two equal runs of backticks: `make test` or ``a ` b``.
CODE_SPAN = r"(?<![`\\])(?P<ticks>`++)(?P<code>[^\n]+?)(?<!`)(?P=ticks)(?!`)"
# A backslash before ASCII punctuation: \*
_ESCAPE = r"\\(?P<escaped>[!-/:-@\[-`{-~])"
_LITERAL = re.compile(f"{CODE_SPAN}|{_ESCAPE}")
_TAGS = "a|b|i|u|s|p|em|strong|span|font|mark|sub|sup|kbd|code|img|div|ul|li|details|summary|aside"
_MARKUP_REPLACEMENTS = [
    (re.compile(r"<br ?/?>", re.I), " "),
    # <b>, {#anchor} and zero-width characters
    (re.compile(rf"</?(?:{_TAGS})(?: [^<>]*)?/?>|\{{#[^{{}}]*\}}|[\u200b\ufeff]", re.I), ""),
    (re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]]+)\]\]"), r"\1"),  # [[page|text]]
    (re.compile(r"!?\[([^\[\]]*)\]\((?:[^()]|\([^()]*\))*+\)"), r"\1"),  # [text](address)
    (re.compile(r"<(https?://[^<>\s]+)>"), r"\1"),  # <https://example.com>
    (re.compile(r"\*\*(?![\s/])([^*]+(?:\*[^*]+\*[^*]*)?)\*\*"), r"\1"),  # **bold**, but not docs/**/a/**
    (re.compile(r"(?<!\w)__(?!\s)([^_]+)__(?!\w|\.\w)"), r"\1"),  # __bold__, but not __init__.py
    (re.compile(r"(?<![\w*/])\*(?![\s.])([^*]+)(?<![\s/])\*(?![\w*])"), r"\1"),  # *italic*, but not *.csv
    (re.compile(r"(?<!\w)_(?!\s)([^_]+)(?<!\s)_(?!\w)"), r"\1"),  # _italic_, but not snake_case_name
]
_LINE_BREAK = re.compile(r"\\?\n[ \t]*")
_HTML_ENTITY = re.compile(r"&#?\w{1,8};")
_PLACEHOLDER = re.compile(r"\x00(\d+)\x00")

# [ ], [x] or ✅, but not the link [x](address).
_CHECKBOX = r"\[[ xX/~✓✔-]?\](?![(\[])|[☐☑☒✅⬜✔✓❌]\ufe0f?"
# #1, 1.2. or (1), before a space.
_NUMBER = r"#\d+[.:]?(?= )|\d{1,3}(?:\.\d{1,3})*[.)](?= )|\(\d{1,3}\)(?= )"
_TITLE_PREFIX = re.compile(rf"(?:(?:{_CHECKBOX}|{_NUMBER}) *)*+")


def plain(markdown: str) -> str:
    """Return the text on one line, without emphasis, links or escapes. Code spans stay as they are."""
    literals: list[str] = []

    def set_aside(match: re.Match[str]) -> str:
        """Swap a code span or an escaped character for a placeholder, so that it isn't taken for markup."""
        index = len(literals)
        literals.append(match["escaped"] or match[0])
        return f"\0{index}\0"

    text = _LINE_BREAK.sub(" ", markdown.replace("\0", ""))
    text = _LITERAL.sub(set_aside, text)
    for pattern, replacement in _MARKUP_REPLACEMENTS:
        text = pattern.sub(replacement, text)
    text = _HTML_ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    text = " ".join(text.split())
    return _PLACEHOLDER.sub(lambda placeholder: literals[int(placeholder[1])], text)


def title_of(markdown: str) -> str:
    """Return the plain text without the checkbox and the number in front."""
    return _TITLE_PREFIX.sub("", plain(markdown), count=1)


def literal(markdown: str) -> str:
    """Return a value without the backticks round it or its parts, and without escapes."""
    text = " ".join(markdown.split())
    return _LITERAL.sub(lambda match: match["escaped"] or match["code"].strip(), text)


def split_outside_code(text: str, separator: str) -> list[str]:
    """Split the text at the pattern `separator`, except in a code span or after a backslash."""
    parts = []
    start = 0
    for match in re.finditer(rf"{CODE_SPAN}|\\.|(?P<separator>{separator})", text):
        if match["separator"] is not None:
            parts.append(text[start : match.start()].strip())
            start = match.end()
    parts.append(text[start:].strip())
    return parts


def column_keys(header: str) -> list[str]:
    """Return a table's column names, spelled like the keys of procedure lines."""
    return [plain(cell).lower().strip("`: ") for cell in cells(header)]


def cells(row: str) -> list[str]:
    """Return a table row's cells. A pipe in a code span is kept, escaped or not, so that no command is cut short."""
    parts = split_outside_code(row.strip().removeprefix("|"), r"\|")
    if not parts[-1]:
        parts.pop()  # The closing pipe starts no cell.
    return [part.replace("\\|", "|") for part in parts]
