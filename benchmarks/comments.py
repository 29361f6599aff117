"""The readers of text that anyone can post, on the longest and most awkward bodies that GitHub takes."""

import sys
import time
from collections.abc import Callable

from benchmarks import timing
from bot.progress.aim import issues_named, read_aims
from bot.sync.comments import commands_in
from bot.sync.markers import marker_of

LONGEST_BODY = 65_536
MOST_SECONDS = 1.0
OPENINGS = ("/idyll status\na ", "/idyll log ", "/idyll log\n\n", "Criterion: ", "Task", "Fixes", "<!-- idyll:1 key=")
REPEATED = ("<!--", "`", "` ", "'a ", "x='a ", '""\'a ', "« ", "«a»", "*", "_ ", " ", "#1", ",", ">", "- ", "[", "[a\n")
READERS: dict[str, Callable[[str], object]] = {
    "commands": commands_in,
    "aims": lambda body: read_aims(body, [], {}),
    "issues named": issues_named,
    "marker": marker_of,
}


def seconds_for(read: Callable[[str], object], body: str) -> float:
    start = time.process_time()
    read(body)
    return time.process_time() - start


def bodies() -> list[str]:
    texts = []
    for opening in OPENINGS:
        texts += [(opening + piece * LONGEST_BODY)[: LONGEST_BODY - 1] + "\n" for piece in REPEATED]
    return texts


def main() -> int:
    rows = []
    for name, read in READERS.items():
        seconds, body = max((seconds_for(read, body), body) for body in bodies())
        rows.append(
            (f"{name}, worst on {body[:28]!r}", f"{seconds:.2f} s", f"{MOST_SECONDS} s", seconds <= MOST_SECONDS)
        )
    return timing.report(rows)


if __name__ == "__main__":
    sys.exit(main())
