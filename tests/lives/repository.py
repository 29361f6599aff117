"""A code repository left alone for a week under `steward: work`. Its worker is a script, and fails a third of the time."""

GOAL = """\
---
steward: work
---
# Release the slug tool

## Acceptance criteria

### The tests pass
- id: tests
- run: `python3 -B check/test_slug.py`
- protect: check/

### No TODO is left
- id: todos
- run: `grep -r TODO src | wc -l`
- target: = 0

### The README shows how to use it
- id: readme
- run: `grep -q '^## Usage' README.md`
"""
WORKER = '''\
"""Makes the first try at its task that the brief doesn't tell of. Of its six tries, two are wrong."""

import sys
from pathlib import Path

TRIES = {
    "changelog": [("Start a changelog", "CHANGELOG.md", "# Changelog\\n\\n- First release\\n")],
    "readme": [("Add a usage section", "README.md", "# slug\\n\\n## Usage\\n\\nCall `slug(text)`.\\n")],
    "todo": [
        ("Reword the reminder", "src/limits.py", "LONGEST = 60  # TODO soon: say why\\n"),
        ("Explain the limit", "src/limits.py", "LONGEST = 60  # fits a file name\\n"),
    ],
    "test": [
        ("Strip the spaces out", "src/slug.py", "def slug(text):\\n    return text.lower().replace(' ', '')\\n"),
        ("Join the words with hyphens", "src/slug.py", "def slug(text):\\n    return '-'.join(text.lower().split())\\n"),
    ],
}
brief = sys.stdin.read()
opening = brief.lower()
task = min((word for word in TRIES if word in opening), key=opening.index)
what, path, text = next((each for each in TRIES[task] if each[0] not in brief), TRIES[task][-1])
Path(path).write_text(text)
with open(sys.argv[1], "a") as log:
    log.write(what + "\\n")
print(what)
'''
FILES = {
    "IDEAL.md": GOAL,
    "INBOX.md": "# Inbox\n\n1. There is no changelog. People will want one before we release.\n",
    "README.md": "# slug\n",
    "src/slug.py": "def slug(text):\n    return text.lower()\n",
    "src/limits.py": "LONGEST = 60  # TODO: say why\n",
    "check/test_slug.py": "import sys\n\nsys.path.insert(0, 'src')\nfrom slug import slug\n\nassert slug('Two  Words') == 'two-words', slug('Two  Words')\n",
    "tools/worker.py": WORKER,
}  # fmt: skip


def play(life):
    """Return the worker's tries."""
    log = life.bot.directory.parent / "tries"
    worker = f"---\nrun: python3 -B tools/worker.py {log}\nmay_edit: [src/, README.md, CHANGELOG.md]\nbudget: 1\n---\n"
    life.push(FILES | {"registers/workers/coder.md": worker}, "a repository with three gaps and an inbox item")
    life.until("2027-01-17")
    life.look()
    life.merge(*life.passing())
    life.merge(life.bot.standing)
    life.look()
    return log.read_text().splitlines()
