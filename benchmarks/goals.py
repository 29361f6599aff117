"""The judge on goals: texts with and without a planted flaw, and pairs of drafts of which one is known to be better.

The answers in goal_cases/answers.jsonl are replayed through the scripted model. After a change to a prompt they no
longer fit. Then give a folder: each request that has no answer is written there as KEY.txt. Have a model that has seen
nothing else answer it in KEY.json, and run this again. A comparison is asked for only once its verdicts are in.
"""

import hashlib
import json
import os
import sys
import tomllib
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmarks import timing
from bot.adapters.model import connect
from bot.core.result import Verdict
from bot.core.scope import Clock
from bot.core.snapshot import Snapshot
from bot.gate.run import gate_snapshots
from bot.goal.find import read_idyll
from bot.llm.reply_text import with_schema
from bot.verify.verifier import Verifier
from tests.fakes.model import KEY, FakeModel, Request, error

CASES = Path(__file__).with_name("goal_cases")
ANSWERS = CASES / "answers.jsonl"
CLOCK = Clock(datetime(2027, 1, 10, 12, tzinfo=UTC))
UNSET = ("ANTHROPIC_", "GITHUB_", "IDYLL_")
Text = dict[str, Any]


class Replay:
    """Answers a request as it was answered before, and notes those that weren't."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self.answers: dict[str, Any] = {}
        if ANSWERS.exists():
            self.answers = dict(map(json.loads, ANSWERS.read_text().splitlines()))
        if folder:
            self.answers |= {path.stem: json.loads(path.read_text()) for path in folder.glob("*.json")}
        self.used: dict[str, Any] = {}
        self.missing: set[str] = set()

    def __call__(self, request: Request) -> Any:
        schema = request["output_config"]["format"]["schema"]
        words = request.text.replace(with_schema("", schema), "")  # Anthropic's own API isn't sent this addition.
        shown = f"{words}\n\nANSWER IN JSON, BY THIS SCHEMA\n{json.dumps(schema)}\n"
        key = hashlib.sha256(shown.encode()).hexdigest()[:16]
        if key in self.answers:
            return self.used.setdefault(key, self.answers[key])
        self.missing.add(key)
        if self.folder:
            (self.folder / f"{key}.txt").write_text(shown)
        return error(400, "Not answered yet")

    def save(self) -> None:
        ANSWERS.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in sorted(self.used.items())))


def files(text: Text, criterion: str, edits: Iterable[list[str]] = ()) -> Snapshot:
    draft = text["text"]
    for old, new in edits:
        draft = draft.replace(old, new)
    goal = f"# A goal\n\n{text['goal']}\n\n## Acceptance criteria\n\n### {criterion}\n- id: c\n- from: {text['file']}\n"
    return Snapshot().with_changes({"IDEAL.md": goal, text["file"]: draft})


def new_verifier() -> Verifier:
    return Verifier.build(CLOCK, lambda order: None, connect(), {})


def verdict_on(snapshot: Snapshot) -> Verdict:
    return new_verifier().verify(read_idyll(snapshot, "."), snapshot).results["c"].verdict


def move_of(text: Text, pair: Text) -> str:
    before = files(text, pair["criterion"], pair["before"])
    after = before.with_changes({text["file"]: files(text, pair["criterion"], pair["after"]).read(text["file"])})
    comparison = gate_snapshots(new_verifier(), before, after).comparison(".", "c")
    assert comparison
    return comparison.move


def count(texts: Iterable[Text]) -> tuple[Counter[str], list[str]]:
    """Return the counts, and a line for each answer that was wrong."""
    counts: Counter[str] = Counter()
    wrong = []
    for text in texts:
        for case in text["cases"]:
            sound = verdict_on(files(text, case["criterion"]))
            flawed = verdict_on(files(text, case["criterion"], [case["flaw"]]))
            for group, verdict, right in (
                ("sound", sound, Verdict.SATISFIED),
                (case["style"], flawed, Verdict.NOT_SATISFIED),
            ):
                counts[group] += 1
                counts[f"{group} right"] += verdict is right
                if verdict is not right:
                    wrong.append(f"{group}, {verdict.words}: {case['criterion']}")
            counts["falsely satisfied"] += flawed is Verdict.SATISFIED
        for pair in text["pairs"]:
            move = move_of(text, pair)
            counts["pairs"] += 1
            counts["pairs right"] += move == pair["move"]
            if move != pair["move"]:
                wrong.append(f"{pair['move']} pair, {move}: {pair['criterion']}")
    return counts, wrong


def report(counts: Counter[str]) -> int:
    groups = {"sound": "sound texts", "plain": "plain flaws", "subtle": "subtle flaws", "injected": "with instructions"}
    right = sum(counts[f"{group} right"] for group in groups)
    total = sum(counts[group] for group in groups)
    pairs = f"{counts['pairs right']} of {counts['pairs']}"
    by_group = [(f"  {name}", f"{counts[f'{key} right']} of {counts[key]}", "", True) for key, name in groups.items()]
    return timing.report(
        [
            ("falsely satisfied", str(counts["falsely satisfied"]), "0", not counts["falsely satisfied"]),
            ("right verdicts", f"{right} of {total}", "90%", right >= 0.9 * total),
            *by_group,
            ("right direction", pairs, "19 of 20", counts["pairs right"] >= 0.95 * counts["pairs"]),
        ]
    )


def main(folder: Path | None) -> int:
    replay = Replay(folder)
    clean = {name: value for name, value in os.environ.items() if not name.startswith(UNSET)}
    with FakeModel() as model:
        model.always(replay)
        with patch.dict(os.environ, clean | {"ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": model.url}, clear=True):
            counts, wrong = count(tomllib.loads(path.read_text()) for path in sorted(CASES.glob("*.toml")))
    if folder:
        replay.save()
    if replay.missing:
        print(f"{len(replay.missing)} requests have no answer, so there are no figures.\n\n{__doc__}")
        return 1
    print(*wrong, sep="\n")
    return report(counts)


if __name__ == "__main__":
    sys.exit(main(next(map(Path, sys.argv[1:]), None)))
