"""IDYLL_ENDURANCE=FIRST_SEED:MINUTES keeps it going with further seeds: see `make endurance`."""

import os
import shutil
import time
from itertools import count

import pytest

from tests.conversation import Bot
from tests.endurance.life import Life
from tests.fakes.github import FakeGitHub


@pytest.mark.slow
def test_whatever_happens_a_quiet_round_mends_it(tmp_path, model, monkeypatch):
    monkeypatch.setattr("urllib3.util.retry.Retry.get_backoff_time", lambda self: 0)
    first, minutes = map(int, os.environ.get("IDYLL_ENDURANCE", "1:0").split(":"))
    end, steps = time.monotonic() + 60 * minutes, 80 if minutes else 40
    for lives, seed in enumerate(count(first), 1):
        with FakeGitHub(tmp_path / str(seed) / "github") as github:
            life = Life(Bot(github, tmp_path / str(seed)), model, seed)
            try:
                life.live(steps)
            except Exception as error:
                error.add_note(f"Seed {seed}, after:\n" + "\n".join(life.log))
                raise
        shutil.rmtree(tmp_path / str(seed))
        if time.monotonic() >= end:
            print(f"\n{lives * steps:,} steps in {lives} lives, from seed {first}")
            return
