"""Half a year of a made-up weight goal, lived through in a scratch repository with no key and no token.

python -m examples.half_year              prints where it ends
python -m examples.half_year docs/status  also writes its status page and pictures there
"""

import os
import random
import re
import subprocess
import sys
import tempfile
from contextlib import chdir, redirect_stdout, suppress
from datetime import date, timedelta
from io import StringIO
from pathlib import Path
from unittest.mock import patch

import click

from bot.cli import main as idyll_main
from bot.cli.shell import session_at
from bot.progress.chart import charts
from bot.progress.page import status_issue, status_page, status_title
from bot.render.markdown import Links, markdown
from bot.steward.agenda import agenda_of

START, DAYS = date(2027, 1, 4), 180
END = START + timedelta(DAYS - 1)
AWAY = range(115, 126)
"""No scale and no rounds."""
EASED = 150
TRIES = {28: ("Skip breakfast", 21), 63: ("Walk after dinner and give up sweet drinks", 42)}
GOAL = """# Get to a weight I can keep

I am at a weight that suits me, and I move most weeks. (This goal and its records are made up.)

## Acceptance criteria

### My weekly average is at my target
- id: average
- measure: mean of weight over 7 days
- target: <= 78 kg
- fresh: 4 days

### I walk on four days a week
- id: walks
- measure: days of walk over 7 days
- target: >= 4
"""


def reading(day: int, dice: random.Random) -> str:
    """A row of the log, or nothing on a skipped day. The weight is flat, falls with the second attempt, and levels."""
    weight = 84 - 4.6 * min(max(day - 63, 0), 70) / 70 + dice.uniform(-0.5, 0.5)
    walked, skipped = dice.random() < (0.2 if day < 63 else 0.7), dice.random() < 0.15
    return "" if skipped or day in AWAY else f"{START + timedelta(day)},{weight:.1f},{'yes' if walked else 'no'}\n"


def idyll(*arguments: str, today: date = END) -> str:
    with redirect_stdout(StringIO()) as printed, suppress(SystemExit):
        idyll_main([*arguments, "--today", str(today)])
    return printed.getvalue()


def git(*arguments: str) -> None:
    subprocess.run(["git", *arguments], check=True, capture_output=True)


def live() -> None:
    """Plays the days in the current folder, which is empty."""
    dice, log = random.Random(7), "date,weight (kg),walk\n"
    git("init", "--initial-branch=main")
    Path("contact").mkdir()
    for day in range(DAYS):
        today, log = START + timedelta(day), log + reading(day, dice)
        if day in AWAY or (day % 7 not in (0, 3) and today != END):
            continue
        os.environ["GIT_AUTHOR_DATE"] = os.environ["GIT_COMMITTER_DATE"] = f"{today} 12:00"
        Path("IDEAL.md").write_text(GOAL if day < EASED else GOAL.replace("78 kg", "80 kg"))
        Path("contact/log.csv").write_text(log)
        git("add", "--all")
        git("commit", "--allow-empty", "--message", "Bring the log up to date")
        if day in TRIES:
            what, days = TRIES[day]
            idyll("try", what, "--for", "average", "--until", f"{days}d", today=today)
        idyll("round", today=today)
        if day % 21 == 0 or today == END:
            git("merge", "--no-edit", "idyll/state")


def write_page(folder: Path) -> None:
    """The status issue as GitHub would show it, with its pictures beside it."""
    with click.Context(click.Command("page")):
        session = session_at(Path.cwd(), Path.cwd(), END)
        progress = session.progress
    drawn = charts(progress)
    page = status_page(progress, agenda_of(progress, session.snapshot), drawn)
    issue = status_issue(page, None, "", listens=progress.idyll.settings.steward != "off", has_model=True)
    text = markdown(issue, Links("WEB", "main"))
    folder.mkdir(parents=True, exist_ok=True)
    for name, chart in zip(("average.svg", "walks.svg", "verdicts.svg"), drawn, strict=True):
        (folder / name).write_text(chart.svg)
        text = text.replace(f"WEB/blob/idyll/ledger/{chart.path}?raw=true", name)
    text = re.sub(r"\[(`[^`]+`)\]\(WEB[^)]+\)", r"\1", text)  # the cited files aren't here to link to
    note = "The status issue after 180 days of a made-up goal. `python -m examples.half_year docs/status` rebuilds it."
    (folder / "README.md").write_text(f"# {status_title(progress.idyll)}\n\n*{note}*\n\n{text}\n")


def main(page: Path | None = None) -> str:
    own = {name: value for name, value in os.environ.items() if not name.startswith(("ANTHROPIC_", "GITHUB_", "GIT_"))}
    own |= {"GIT_CONFIG_GLOBAL": os.devnull, "EMAIL": "owner@example.com"}
    own |= {"GIT_AUTHOR_NAME": "Owner", "GIT_COMMITTER_NAME": "Owner"}
    with tempfile.TemporaryDirectory() as folder, chdir(folder), patch.dict(os.environ, own, clear=True):
        live()
        if page:
            write_page(page)
        return f"$ idyll status\n\n{idyll('status')}\n$ cat ATTEMPTS.md\n\n{Path('ATTEMPTS.md').read_text()}"


if __name__ == "__main__":
    print(f"\nLiving through {DAYS} days of a made-up goal. This takes a few seconds.\n", flush=True)
    print(main(Path(sys.argv[1]).resolve() if sys.argv[1:] else None))
