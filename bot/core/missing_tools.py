"""Recognises what shells and launchers say, in English, when the program that they should start isn't there."""

import re

_LAST_LINES = 6
_COMPLAINTS = [
    r"\S*sh: (?:line )?(?:\d+: )?(\S+): (?:command )?not found$",
    r"\S*sh: (?:line )?(?:\d+: )?(\.*/\S+|\S*bin/\S+|\S+\.sh|(?:scripts?|tools)/[\w-]+): "
    r"(?:No such file|Permission denied|cannot execute)",
    r"\S*sh: \d+: cannot open (\S+\.sh)",
    r"(?:xargs|env|/usr/bin/env|timeout|nice|nohup|make(?:\[\d+\])?): (?:failed to run command )?(\S+): No such file",
    r"\S*python[\d.]*: (?:No module named|can't open file|Error while finding module specification for) ([^\s:;]+)",
    r"(?:ModuleNotFoundError: No module named|Error: Cannot find module) (\S+)",
    r"git: (\S+) is not a git command",
    r"error: (?:no such (?:sub)?command:|Failed to spawn:) (\S+)",
    r"npm (?:ERR!|error) (?:Missing script: |could not determine executable to |npx canceled due to missing )(\S+)",
    r"make: \*\*\* No rule to make target (\S+)\. ",
]
_COMPLAINT = re.compile("|".join(_COMPLAINTS))
_RUN_BY_FIND = re.compile(r"-exec(?:dir)? +([\w./-]+)")
"""`find` says the same of a missing program as of a missing folder, which may only mean that nothing is there."""


def complaints(errors: str, command: str, unnamed: bool = True) -> list[str]:
    """Return the lines that say a program is missing.

    A test suite may print such a line and go on. So one counts if the command names that program or, with `unnamed`,
    if it is among the last.
    """
    lines = errors.splitlines()
    of_find = [rf"find: \W?{re.escape(name)}\W?: No such file" for name in _RUN_BY_FIND.findall(command)]
    found = [line for line in lines if any(re.match(pattern, line) for pattern in of_find)]
    for number, line in enumerate(lines):
        if match := _COMPLAINT.match(line[:1_000]):
            name = "".join(match.groups("")).strip("'\"`‘’").rpartition("/")[2]
            is_last = unnamed and number >= len(lines) - _LAST_LINES
            if is_last or re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", command):
                found.append(match.string)
    return list(dict.fromkeys(found))
