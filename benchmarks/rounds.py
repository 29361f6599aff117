"""A round on five years of history, 100 open pull requests and 20 idylls, beside one on a tenth of each."""

import os
import sys
import tempfile
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from unittest.mock import patch

from benchmarks import timing
from bot.adapters.git import LocalRepository
from bot.core.result import Reason
from bot.progress.history import PastVerdict
from bot.sync.ledger import Ledger
from tests.conversation import Bot
from tests.fakes.github import FakeGitHub
from tests.folder import ideal

DAYS, PULLS, IDYLLS = 1826, 100, 20
GOAL = ideal(
    "measure: mean of weight over 7 days; target: <= 78 kg",
    "measure: days of walk over 7 days; target: >= 3",
    "measure: latest of weight; target: <= 90 kg",
)


@dataclass(frozen=True)
class Cost:
    time: timing.Timing
    requests: int
    writes: int


def history(github: FakeGitHub, folders: list[str], days: int) -> None:
    """A commit a day, which adds a note to one idyll, and the ledger that those days would have left."""
    today = github.now.date()
    github.now -= timedelta(days)
    github.push({f"{folder}/IDEAL.md": GOAL for folder in folders})
    for n in range(days):
        github.advance(days=1)
        note = f"weight: {79 + n % 17 / 10:.1f}\nwalk: {'yes' if n % 3 else 'no'}\n"
        github.push({f"{folders[n % len(folders)]}/contact/{github.now.date()}.md": note})
    repository = LocalRepository(github.repository.path)
    ledger = Ledger(repository)
    for day in (today - timedelta(back) for back in range(days, 0, -1)):
        ledger.add_verdicts(_entry(day, folder, id) for folder in folders for id in ("c1", "c2", "c3"))
        if (day + timedelta(1)).day == 1 or day == today - timedelta(1):
            ledger.save(datetime.combine(day, github.now.timetz()))
    repository.close()


def _entry(day: date, folder: str, id: str) -> PastVerdict:
    value = Decimal(790 + day.toordinal() % 17) / 10
    return PastVerdict(day, folder, id, "wording", Reason.GAP, value, "kg", value - 78, explanation="A sentence. " * 12)


def measure(scale: int) -> dict[str, Cost]:
    with tempfile.TemporaryDirectory() as scratch, FakeGitHub(Path(scratch, "github")) as github:
        folders, bot = [f"goal-{n}" for n in range(IDYLLS // scale)], Bot(github, Path(scratch))
        history(github, folders, DAYS // scale)
        pulls = [github.open_pull({f"docs/{n}.md": "Unrelated.\n"}) for n in range(PULLS // scale)]

        def settle() -> None:
            while True:
                github.advance(minutes=12)
                github.forget()
                bot.run()
                if not github.writes:
                    return

        def one_round() -> Cost:
            github.advance(minutes=12)
            github.forget()
            done = timing.run([timing.IDYLL, "action"], bot.checkout(), github.env(token=bot.token))
            if done.exit_code:
                sys.exit("The round failed, so its cost means nothing.")
            return Cost(done, len(github.requests), len(github.writes))

        settle()
        costs = {"nothing changed": min((one_round() for _ in range(3)), key=lambda cost: cost.time.seconds)}
        github.push_to(pulls[0], {"docs/more.md": "More.\n"})
        costs["a push to one pull request"] = one_round()
        github.comment(github.issues[0], "/idyll log weight=77")
        costs["one `log`, which moves the base"] = one_round()
        return costs


def main() -> int:
    clean = {name: value for name, value in os.environ.items() if not name.startswith(("ANTHROPIC_", "GITHUB_"))}
    with patch.dict(os.environ, clean, clear=True):
        small, large = measure(10), measure(1)
    rows = []
    for what in small:
        a, b, grows = small[what], large[what], "log" in what  # a new commit needs a check for every criterion
        most = 10 if grows else 3
        slower, bigger = b.time.seconds / a.time.seconds, b.time.megabytes / a.time.megabytes
        requests = a.requests * 10 if grows else a.requests + 2
        rows += [
            (what, "a tenth, then the whole", "", True),
            ("  time", f"{a.time.seconds:.2f} s, {b.time.seconds:.2f} s: {slower:.1f}x", f"{most}x", slower <= most),
            ("  memory", f"{a.time.megabytes:.0f} MB, {b.time.megabytes:.0f} MB: {bigger:.1f}x", "2x", bigger <= 2),
            ("  requests", f"{a.requests}, {b.requests}", str(requests), b.requests <= requests),
            ("  writes", f"{a.writes}, {b.writes}", "", True),
        ]
    return timing.report(rows)


if __name__ == "__main__":
    sys.exit(main())
