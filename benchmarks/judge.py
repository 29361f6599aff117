"""Twenty criteria on one 41 KB document, against the scripted model with two seconds of latency a call.

A reply begins after a quarter of that. Billed input counts a cache write as 1.25 tokens and a cache read as 0.1. If
`promptfoo` and `bwrap` are on the PATH, `llm-rubric` grades the same criteria, in a namespace that has only loopback:
promptfoo posts telemetry even when that is turned off. Each tool's time is its best of three cold runs, taken in turn.
"""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from bot.verify.judge.judge import MAX_PARALLEL_TASKS
from tests.fakes.model import FakeModel, verdict
from tests.fakes.model_rules import tokens

ROOT = Path(__file__).parents[1]
LATENCY = 2
MOST_SECONDS = 10
MOST_BILLED = 0.2
REPEATS = 3
CRITERIA = [f"Section {n} says who does the work and by when" for n in range(1, 21)]
PRICES = {"input_tokens": 1, "cache_creation_input_tokens": 1.25, "cache_read_input_tokens": 0.1}
LOOPBACK_ONLY = [
    "bwrap",
    "--dev-bind",
    "/",
    "/",
    "--unshare-net",
    "--unshare-pid",
    "--proc",
    "/proc",
    "--die-with-parent",
]


class Run(NamedTuple):
    name: str
    seconds: float
    calls: int
    billed: float


def document() -> str:
    chance, words = (
        random.Random(1),
        ["the", "team", "will", "review", "each", "draft", "before", "March", "and", "report"],
    )
    sections = [f"## Section {n}\n\n" + " ".join(chance.choices(words, k=500))[:2035] + ".\n" for n in range(1, 21)]
    return "\n".join(sections)


def timed(name: str, command: list[str], folder: Path, model: FakeModel) -> Run:
    """The command exits 0 only if every criterion passed, so a run that failed can't look fast."""
    model.requests.clear()
    quiet = {"PROMPTFOO_DISABLE_TELEMETRY": "1", "PROMPTFOO_DISABLE_UPDATE": "1"}
    env = {"PATH": os.environ["PATH"], "HOME": str(folder.parent), **quiet, **model.environment}
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=300)
    seconds = time.perf_counter() - start
    if done.returncode:
        sys.exit(f"{name} failed:\n{done.stdout}{done.stderr}")
    return Run(name, seconds, len(model.requests), sum(model.used(kind) * price for kind, price in PRICES.items()))


def idyll(folder: Path) -> list[Run]:
    (folder / "IDEAL.md").write_text("# A plan\n\n## Acceptance criteria\n\n" + "".join(f"- {c}\n" for c in CRITERIA))
    command = [str(Path(sys.executable).with_name("idyll")), "verify", "--today"]
    days = {"idyll, cold": "2027-01-10", "idyll, unchanged": "2027-01-10", "idyll, next day": "2027-01-11"}
    with FakeModel(LATENCY) as model:
        model.always(verdict(quote=" ".join(document().split()[3:20])))
        return [timed(name, [*command, day], folder, model) for name, day in days.items()]


def promptfoo(folder: Path) -> list[Run]:
    """Run it with as many calls at once as idyll makes."""
    with FakeModel(LATENCY) as model:
        model.always({"pass": True, "score": 1, "reason": "The evidence says so."})
        # A model that promptfoo knows: to others it sends `temperature`, which the scripted model refuses.
        grader = {"id": "anthropic:messages:claude-sonnet-5-5", "config": {"apiBaseUrl": model.url}}
        config = {
            "prompts": ["{{plan}}"],
            "providers": ["echo"],
            "defaultTest": {"vars": {"plan": "file://plan.md"}, "options": {"provider": grader}},
            "tests": [{"assert": [{"type": "llm-rubric", "value": criterion}]} for criterion in CRITERIA],
        }
        (folder / "config.json").write_text(json.dumps(config))
        command = ["promptfoo", "eval", "-c", "config.json", "--no-table", "-j", str(MAX_PARALLEL_TASKS)]
        return [timed(f"promptfoo -j {MAX_PARALLEL_TASKS}, cold", command, folder, model)]


def in_new_folder(tool) -> list[Run]:
    with tempfile.TemporaryDirectory() as home:
        folder = Path(home, "goal")
        folder.mkdir()
        (folder / "plan.md").write_text(document())
        return tool(folder)


def promptfoo_in_a_namespace() -> Run:
    inside = "import json; from benchmarks.judge import *; print(json.dumps(in_new_folder(promptfoo)[0]))"
    command = [*LOOPBACK_ONLY, "--", sys.executable, "-c", inside]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr[-2000:])
    return Run(*json.loads(done.stdout))


def fastest(runs: list[Run]) -> Run:
    return min(runs, key=lambda run: run.seconds)


def main() -> int:
    colds = []
    peers = []
    for _ in range(REPEATS):
        cold, *warm = in_new_folder(idyll)
        colds.append(cold)
        if shutil.which("promptfoo") and shutil.which("bwrap"):
            peers.append(promptfoo_in_a_namespace())
    cold = fastest(colds)
    runs = [cold, *warm]
    resent = len(CRITERIA) * tokens([{"text": document()}])
    bounds = {
        f"at most {MOST_SECONDS} s cold": cold.seconds <= MOST_SECONDS,
        f"at most {MOST_BILLED} of the billed input of resending": cold.billed / resent <= MOST_BILLED,
        "no call when nothing changed": not any(run.calls for run in warm),
    }
    if peers:
        peer = fastest(peers)
        runs.append(peer)
        bounds["ahead of promptfoo at equal concurrency"] = cold.seconds < peer.seconds
        bounds[f"at most {MOST_BILLED} of promptfoo's billed input"] = cold.billed / peer.billed <= MOST_BILLED
    else:
        print("promptfoo is left out: it and bwrap must both be on the PATH.")
    print(f"{'Judge':24}{'time':>9}{'calls':>7}{'billed input':>14}{'of resending':>14}")
    for run in runs:
        print(f"{run.name:24}{run.seconds:7.2f} s{run.calls:7}{run.billed:14,.0f}{run.billed / resent:14.2f}")
    for bound, held in bounds.items():
        print(f"{'held' if held else 'MISSED':8}{bound}")
    return int(not all(bounds.values()))


if __name__ == "__main__":
    sys.exit(main())
