"""Rewrites a script so that the errors which it discards, or sends down a pipe, are also kept in a file.

`linter 2>/dev/null | wc -l` prints 0 and succeeds whether the code is clean or the linter is missing. Only those
errors tell the two apart. What the script prints, and its exit code, stay as they were.
"""

import re

VARIABLE = "IDYLL_HIDDEN_ERRORS"
_FILE = f'"${VARIABLE}"'
# Bash calls this for an unknown name, wherever its errors go.
_HANDLER = f'command_not_found_handle() {{ echo "bash: $1: command not found" | tee -a {_FILE} >&2; return 127; }}; '
_HIDES_ERRORS = re.compile(r"2>|&>|>&|\|&")
_NULL = r"\ */dev/null(?![\w./-])"
_IN_CODE = re.compile(
    rf"""\\.|\$'(?:\\.|[^'\\])*'|'[^']*'|(?<!\S)\#[^\n]*|["()]
    |(?P<both>(?:&>>?|(?<!\d)>&){_NULL}|(?<![\d>])1?>>?{_NULL}\ +2>(?:&1|>?{_NULL}))
    |(?P<errors>(?<![^\s;)}}])2>(?:>?{_NULL}|&-))
    |(?P<piped>(?<!\S)2>&1(?:\ *>{_NULL})?\ *\|(?![|&])|\|&)""",
    re.X | re.S,
)
_IN_QUOTES = re.compile(r'\\.|"|\$\(', re.S)


def keeping_errors(script: str) -> str | None:
    """Return the rewritten script, or None if it hides no errors. A here-document's text is never touched."""
    if not _HIDES_ERRORS.search(script):
        return None
    if "<<" in script.replace("<<<", "") or "PIPESTATUS" in script:
        return _HANDLER + script
    parts = [_HANDLER]
    opened: list[str] = []
    position = 0
    while match := _pattern_within(opened).search(script, position):
        parts += [script[position : match.start()], _replacement(match)]
        position = match.end()
        if opened and opened[-1] + match[0] in ('""', "()"):
            opened.pop()
        elif match[0] in ('"', "(", "$("):
            opened.append(match[0][-1])
    return "".join([*parts, script[position:]])


def _pattern_within(opened: list[str]) -> re.Pattern[str]:
    if opened[-1:] == ['"']:
        return _IN_QUOTES
    return _IN_CODE


def _replacement(found: re.Match[str]) -> str:
    match found.lastgroup:
        case "both":
            return f" >/dev/null 2>>{_FILE}"
        case "errors":
            return f"2>>{_FILE}"
        case "piped":
            return f"{found[0]} {{ tee -a {_FILE} || true; }} |"
    return found[0]
