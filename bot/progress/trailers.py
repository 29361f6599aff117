"""The lines that end a worker's commit, and tell whose it is and what became of it. A stored format."""

import re
from collections.abc import Iterator, Sequence

from bot.core import paths
from bot.core.repository import Interrupted, Repository, Revision
from bot.progress.aim import Aim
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
FOR = "Idyll-For"
"""The id of the task, on a commit for a step or an item, and on each that the steward asked for."""
TURN = "Idyll-Turn"
"""On a commit that the steward asked for: how many attempts had been made at its task by then."""
LOCK = "Idyll-Lock"
"""On the bot's own commit after the worker's, which proposes a lock."""
MOST_TURNS_TOLD = 4
"""An attempt's line tells of so many of a candidate's latest turns."""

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


def tasks_of_commits(commits: Sequence[Revision]) -> list[Aim]:
    """Return the tasks that a candidate's commits name, in the order in which they were begun."""
    tasks = []
    for commit in reversed(commits):
        author = author_of(commit)
        if author and (task_id := read_trailer(commit, FOR)):
            tasks.append(Aim(author[0], task_id))
    return list(dict.fromkeys(tasks))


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
    if not first or first[0].message.partition("\n")[0] != title:
        return title
    deeds = [
        read_trailer(commit, DID).removeprefix(f"{branch} ") for commit in _standing_work(repository, branch, head)
    ]
    return ", then ".join(filter(None, deeds)) or title


def _standing_work(repository: Repository, branch: str, head: str) -> list[Revision]:
    """Return the commits that tell what a candidate does, oldest first.

    A revision replaces what came before it, and one of the steward's turns adds to that.
    """
    commits: list[Revision] = []
    for commit in repository.log(head, grep=f"{DID}: {branch} ", limit=MOST_TURNS_TOLD):
        commits.insert(0, commit)
        if not read_trailer(commit, TURN):
            break
    return commits


def dropped_tries(repository: Repository, head: str) -> str:
    """Return what the loops that made this candidate dropped, if any did."""
    try:
        repository.fetch(commits=[head])
    except Interrupted:  # the attempt is worth recording without it
        return ""
    commits = repository.log(head, grep=f"{JOB}: ", limit=1)
    if commits and (branch := read_trailer(commits[0], DID).partition(" ")[0]):
        commits = _standing_work(repository, branch, head)
    return " ".join(filter(None, (read_trailer(commit, DROPPED) for commit in commits)))
