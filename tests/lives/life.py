"""A goal's life on the fake GitHub, as its owner lives it: they write, they talk and they merge."""

import json
import os
import re
from contextlib import contextmanager
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from unittest.mock import patch

from tests.conversation import Bot
from tests.fakes.github import FakeGitHub
from tests.fakes.model import FakeModel
from tests.lives.replay import Replay

MORNING = time(5, 17)
"""When the daily schedule runs."""


class Life:
    def __init__(self, bot, replay, show):
        self.bot, self.github, self.replay = bot, bot.github, replay
        self.story = []
        """All that the owner saw, in order."""
        self.merges = 0
        self.values = {}
        """Each criterion's value after the last round, by id."""
        self.verdicts = {}
        self._show = show
        self._seen = set()
        self._day = None

    @property
    def today(self):
        return self.github.now.date()

    @property
    def status(self):
        return self.bot.read(self.bot.status)

    @property
    def notifications(self):
        everything = [*self.github.issues, *self.github.pulls, *self.github.comments]
        return sum(item.user == "github-actions[bot]" for item in everything)

    def push(self, files, what):
        self._tell("You push", what)
        self.github.push(files)
        self._run(self.github.events.push())

    def until(self, day):
        """Let the days pass, each with its scheduled round."""
        while self.today < date.fromisoformat(day):
            self.github.now = datetime.combine(self.today + timedelta(days=1), MORNING, UTC)
            self._run(self.github.events.schedule())

    def say(self, *remarks, on=None, by="owner", hour=9):
        """Comment once or more. A run waits for the one before it, so quick comments share a round."""
        for minute, remark in enumerate(remarks):
            self.github.now = datetime.combine(self.today, time(hour, minute), UTC)
            comment = self.github.comment(on or self.bot.status, remark, by=by)
            self._tell("You" if by == "owner" else by, remark)
        self._run(self.github.events.issue_comment(comment))

    def merge(self, *pulls):
        for pull in pulls:
            self._tell("You merge", f"#{pull.number}, {pull.title}")
            self.github.merge(pull)
            self.merges += 1
        self._run(self.github.events.push())

    def passing(self, branch="idyll/work"):
        states = {status.sha: status.state for status in self.github.statuses}
        return [pull for pull in self.bot.pulls(branch) if states.get(pull.sha) == "success"]

    def look(self):
        self._tell("The status issue", self.status.partition("\n### Criteria")[0].strip())

    def _run(self, event):
        job = self.bot.run(event)
        assert job.code == 0, job.log
        [idyll] = json.loads(Path(job.outputs["report"]).read_text())["idylls"]
        self.values = {criterion["id"]: criterion["value"] for criterion in idyll["criteria"]}
        self.verdicts = {criterion["id"]: criterion["verdict"] for criterion in idyll["criteria"]}
        for item in sorted([*self.github.issues, *self.github.pulls], key=lambda item: item.number):
            if self._is_news(item.user, f"#{item.number}"):
                self._tell("Idyll opens", f"#{item.number}, {item.title}")
        for comment in self.github.comments:
            if self._is_news(comment.user, comment.id):
                self._tell(f"Idyll, on #{comment.number}", self.bot.read(comment).strip())

    def _is_news(self, user, name):
        is_new = name not in self._seen
        self._seen.add(name)
        return is_new and user == "github-actions[bot]"

    def _tell(self, who, text):
        text = re.sub(r"\[([^\]]+)\]\(/[^)]*\)", r"\1", text)
        text = re.sub(r"\\(\W)", r"\1", text)  # Markdown's escapes
        self.story.append((self.today, who, text))
        if self._day != self.today:
            self._day = self.today
            self._show(f"\n── {self.today:%a} {self.today.day} {self.today:%B} ──")
        self._show(f"{who}: " + re.sub(r"\n+", "\n    ", text))


@contextmanager
def lived(name, directory, folder=None, show=lambda line: None):
    """Give a life with a model that replays `answers/NAME.jsonl`. With a folder, it records what is missing."""
    environment = {key: value for key, value in os.environ.items() if not key.startswith(("ANTHROPIC_", "GITHUB_"))}
    with FakeGitHub(directory / "github") as github, FakeModel() as model:
        replay = Replay(name, lambda: github.now.date(), folder)
        model.always(replay)
        patience = patch.multiple("bot.adapters.model", LONGEST_SILENCE=7200, LONGEST_STREAM=7200)
        with patch.dict(os.environ, environment | model.environment, clear=True), patience:
            yield Life(Bot(github, directory / "runner"), replay, show)
    assert not replay.missing, f"No answer was recorded for {replay.missing}. See tests/lives/replay.py."
