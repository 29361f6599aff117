"""The lines that end a worker's commit, and tell whose it is and what became of it. A stored format."""

import re
from collections.abc import Iterator

from bot.core import paths
from bot.core.repository import Interrupted, Repository, Revision
from bot.progress.attempts import Attempt, read_attempts

WORKER = "Idyll-Worker"
"""The path of the worker's file. By this the gate knows whose contract applies."""
JOB = "Idyll-Job"
BATCH = "Idyll-Batch"
"""The same on all the candidates of one `diverge`. A selection has one for each `diverge` that it draws on."""
DROPPED = "Idyll-Dropped"
"""What a loop tried and didn't keep, as a sentence."""
DID = "Idyll-Did"
"""The candidate's branch and then what it does, where its title doesn't say: after a revision, or a loop."""
ATTEMPT = "Idyll-Attempt"
"""The line for ATTEMPTS.md, on a candidate that was made in a shell and may never be a pull request."""
LOCK = "Idyll-Lock"
"""On the bot's own commit after the worker's, which proposes a lock."""

# The idyll's folder, if any, and the worker's name, as in "health/workers/coach.md".
_WORKER_FILE = re.compile(rf"(?:(.+)/)?{paths.WORKERS}/([^/]+)\.md")


def read_trailer(revision: Revision, name: str) -> str:
    """Return the last value of a trailer, or nothing."""
    values = _trailer_values(revision, name)
    if not values:
        return ""
    return values[-1]


def _trailer_values(revision: Revision, name: str) -> list[str]:
    """Return every value of a trailer.

    The subject is the worker's own words, so it never counts. Indented lines do, as `git merge --squash` indents.
    """
    body = revision.message.partition("\n")[2]
    return re.findall(rf"(?m)^ *{name}: (.*)$", body)


def author_of(revision: Revision) -> tuple[str, str] | None:
    """Return the folder and the name of the worker that made a commit."""
    if match := _WORKER_FILE.fullmatch(read_trailer(revision, WORKER)):
        return match[1] or ".", match[2]
    return None


def merged_attempts(repository: Repository, head: str) -> Iterator[tuple[str, Attempt]]:
    """Yield the attempt of each merged candidate from a shell, oldest first, with its idyll's folder."""
    for revision in reversed(repository.log(head, grep=f"{ATTEMPT}: ")):
        if author := author_of(revision):
            for attempt in read_attempts(f"- {read_trailer(revision, ATTEMPT)}"):
                yield author[0], attempt


def batches_of(repository: Repository, head: str, base: str) -> set[str]:
    """Return the batches that a candidate comes from. Only its commits that `base` lacks count."""
    commits = repository.log(head, exclude=base, grep=f"{BATCH}: ")
    return {batch for revision in commits for batch in _trailer_values(revision, BATCH)}


def finally_did(repository: Repository, branch: str, head: str, title: str) -> str:
    """Return what a worker's candidate does in the end. That is its title, if a person has given it another."""
    try:
        repository.fetch(commits=[head])
    except Interrupted:  # the title will do
        return title
    job_key = branch.rpartition("-")[2]
    first = repository.log(head, grep=f"{JOB}: {job_key}", limit=1)
    last = repository.log(head, grep=f"{DID}: {branch} ", limit=1)
    if not first or not last or first[0].message.partition("\n")[0] != title:
        return title
    return read_trailer(last[0], DID).removeprefix(f"{branch} ") or title


def dropped_tries(repository: Repository, head: str) -> str:
    """Return what the loop that made this candidate dropped, if a loop did."""
    try:
        repository.fetch(commits=[head])
    except Interrupted:  # the attempt is worth recording without it
        return ""
    return "".join(read_trailer(revision, DROPPED) for revision in repository.log(head, grep=f"{JOB}: ", limit=1))
