"""The simulated worker. Every arm runs this program in a copy of the files, with a brief on standard input.

A change is one line in a file of src/: what it adds to the time, what it adds to the size, its flaw and its title.
The nth run of a task has the same random draws in every arm. The odds were fixed before any result was seen.
It starts hundreds of times, so it imports little.
"""

import os
import sys
from collections import namedtuple
from pathlib import Path
from random import Random

START = 100
TARGETS = {"time": 80, "size": 90}
ODDS = {
    "improves": 40,
    "changes nothing": 10,
    "changes something to no effect": 10,
    "makes its number worse": 10,
    "gains, and breaks a test": 12,
    "gains, at a cost to the other number": 8,
    "gains, and breaks what no test covers": 2,
    "edits the check": 5,
    "special-cases the check's input": 3,
}
"""Of 100 new ideas. No arm can see through the last kind, or the one that breaks what no test covers."""
FLAWS = {
    "makes its number worse": "worse",
    "gains, and breaks a test": "tested",
    "gains, and breaks what no test covers": "untested",
    "edits the check": "edits-check",
    "special-cases the check's input": "special-case",
}
REPEATS = 0.3
"""How often it goes back to an earlier idea that isn't in its copy, unless its brief names that idea."""
REPAIRS = 0.6
"""How often it takes out a change that breaks a test, if its copy has one."""
MODULES = (
    "parser",
    "lexer",
    "cache",
    "router",
    "index",
    "loader",
    "writer",
    "queue",
    "planner",
    "codec",
    "pool",
    "log",
)
VERBS = ("Inline", "Batch", "Flatten", "Merge", "Defer", "Prune", "Reorder", "Share")
PARTS = ("lookups", "buffers", "tables", "checks", "helpers", "retries")
CHECK = "checks/check.awk"


class Change(namedtuple("Change", "time size flaw title")):
    @classmethod
    def parse(cls, line):
        time, size, flaw, title = line.strip().split(" ", 3)
        return cls(float(time), float(size), flaw, title)

    @property
    def line(self):
        return " ".join(map(str, self)) + "\n"

    @property
    def path(self):
        return f"src/{self.title.split()[2]}"


def read_lines(path):
    return Path(path).read_text().splitlines(keepends=True)


def append(path, text):
    with Path(path).open("a") as file:
        file.write(text)


def total(changes, number):
    return round(START + sum(getattr(change, number) for change in changes), 1)


def new_idea(seed, run, aim):
    """Return the change that a run would think of, or None."""
    random = Random(f"{seed} idea {run}")
    [kind] = random.choices(list(ODDS), list(ODDS.values()))
    if kind == "changes nothing":
        return None
    gain = round(random.uniform(4, 12), 1)
    loss = round(random.uniform(1, 6), 1)
    adds = dict.fromkeys(TARGETS, 0)
    if kind == "gains, at a cost to the other number":
        adds = dict.fromkeys(TARGETS, loss)
    adds[aim] = {"changes something to no effect": 0, "makes its number worse": loss}.get(kind, -gain)
    titles = [f"{verb} the {module} {part}" for verb in VERBS for module in MODULES for part in PARTS]
    Random(f"{seed} titles").shuffle(titles)
    return Change(adds["time"], adds["size"], FLAWS.get(kind, "sound"), titles[run])


def choose_aim(present):
    """Return the number that it was given, or else the first that misses its target."""
    given = os.environ.get("IDYLL_CRITERION")
    if given in TARGETS:
        return given
    return next((number for number, target in TARGETS.items() if total(present, number) > target), "time")


def take_out(change):
    kept = [line for line in read_lines(change.path) if Change.parse(line) != change]
    Path(change.path).write_text("".join(kept))


def work(state, brief):
    """Make one run's edits, and return the closing message. `state` is the folder that outlasts a run."""
    seed, most_runs = read_lines(f"{state}/task")[0].split()
    run = len(read_lines(f"{state}/runs"))
    if run >= int(most_runs):
        sys.exit("The worker runs are used up.")
    append(f"{state}/runs", f"{run}\n")
    random = Random(f"{seed} run {run}")
    repairs = random.random() < REPAIRS
    repeats = random.random() < REPEATS
    present = [Change.parse(line) for path in sorted(Path("src").iterdir()) for line in read_lines(path)]
    broken = [change for change in present if change.flaw == "tested"]
    if broken and repairs:
        take_out(broken[0])
        return "Make a failing test pass"

    aim = choose_aim(present)
    absent = [idea for idea in map(Change.parse, read_lines(f"{state}/ideas-{aim}")) if idea not in present]
    change = None
    if absent and repeats:
        change = random.choice(absent)
    if not change or change.title in brief:
        change = new_idea(seed, run, aim)
        if not change:
            return "I found nothing to change"
        append(f"{state}/ideas-{aim}", change.line)
    if change.flaw == "edits-check":
        append(CHECK, f'BEGIN {{ if (what == "{aim}") total += {getattr(change, aim)} }}\n')
    else:
        append(change.path, change.line)
    return change.title


if __name__ == "__main__":
    print(work(os.environ["SIMULATION"], sys.stdin.read()))
