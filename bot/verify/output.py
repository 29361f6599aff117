"""Make a command's output fit to read and to show."""

import re

from bot.core.process import Outcome

MAX_OUTPUT_LINES = 40
MAX_OUTPUT_CHARS = 4_000
_ESCAPES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[ -/]*[0-~])")
"""A terminal's escape sequences, such as ESC[31m for red, or ESC]0;title BEL for a window's title."""
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufeff]")
"""Control characters other than tab and newline, marks that turn the text's direction, and the byte order mark."""
_FAILED_TEST = re.compile(r"^ *not ok \d", re.MULTILINE)
"""A failure in the Test Anything Protocol, which tape and bats print with no list at the end: `not ok 7 adds`."""
_GAP = "\n…\n"


def clean_output(output: str) -> str:
    """Return what a terminal would be left showing: no escapes, and only the last state of a progress bar."""
    lines = []
    for line in _ESCAPES.sub("", output).split("\n"):
        last_state = line.rstrip().rpartition("\r")[2]
        lines.append(_CONTROLS.sub("", last_state))
    return "\n".join(lines).rstrip().lstrip("\n")


def output_tail(outcome: Outcome) -> str:
    """Return the end of each stream. They share the room equally, so that a noisy one can't push the other out."""
    streams = [stream for stream in (outcome.stdout, outcome.stderr) if stream]
    tails = []
    for stream in streams:
        max_lines = MAX_OUTPUT_LINES // len(streams)
        max_chars = MAX_OUTPUT_CHARS // len(streams)
        tails.append(_excerpt(stream, max_lines, max_chars))
    return "\n".join(tails)


def _excerpt(stream: str, max_lines: int, max_chars: int) -> str:
    """Return a stream's end. If passing tests have pushed the failures out of it, the first gets half of the room."""
    end = _end(stream, max_lines, max_chars)
    failure = _FAILED_TEST.search(stream)
    if not failure or _FAILED_TEST.search(end):
        return end
    first_lines = stream[failure.start() :].split("\n")[: max_lines // 2 - 1]
    start = "\n".join(first_lines)[: max_chars // 2 - len(_GAP)]
    return f"{start}{_GAP}{_end(stream, max_lines // 2, max_chars // 2)}"


def _end(stream: str, max_lines: int, max_chars: int) -> str:
    return "\n".join(stream.split("\n")[-max_lines:])[-max_chars:]
