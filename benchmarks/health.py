"""Verifies a made-up Apple Health export of 500 MB: on the disk, zipped and from a commit. An argument sets the MB."""

import json
import random
import subprocess
import sys
import tempfile
import zipfile
from datetime import date, datetime, timedelta
from pathlib import Path

from benchmarks import timing
from tests.records.health import HEAD, TAIL, record

TODAY = date(2027, 1, 10)
DAYS = 3650
MEGABYTES = 500
DEVICE = ' sourceVersion="11.2" device="&lt;&lt;HKDevice: 0x30&gt;, name:Apple Watch, model:Watch, software:11.2&gt;"'
TYPES = {
    # Each type's share of the file, its unit, its range and its decimals.
    "HeartRate": (0.4, "count/min", 50, 180, 0),
    "ActiveEnergyBurned": (0.3, "kcal", 0, 9, 3),
    "StepCount": (0.149, "count", 1, 900, 0),
    "DistanceWalkingRunning": (0.149, "km", 0, 0.7, 6),
    "BodyMass": (0.002, "kg", 78, 82, 1),
}
CRITERIA = (
    "measure: mean of BodyMass over 90 days; target: <= 85 kg",
    "measure: mean of daily sum of StepCount over 28 days; target: >= 1",
    "measure: sum of DistanceWalkingRunning over 7 days; target: >= 0.1 km",
    "measure: max of value over 28 days; where: type = HeartRate; target: <= 190 bpm",
)
FROM_A_COMMIT = """
from datetime import date
from pathlib import Path
from bot.adapters.git import LocalRepository
from bot.core.scope import Scope
from bot.goal.parse import parse_idyll
from bot.records.library import Library
from bot.verify.measure import measure

snapshot = LocalRepository(Path.cwd()).snapshot("HEAD")
idyll = parse_idyll(snapshot.text("IDEAL.md"), ".")
scope = Scope(idyll, snapshot, date.fromisoformat("%s"))
library = Library()
print(*(measure(criterion, scope, library).verdict for criterion in idyll.criteria))
"""


def build(root: Path, megabytes: int) -> None:
    rng = random.Random(1)
    (root / "contact").mkdir()
    criteria = ("- " + lines.replace("; ", "\n- ") for lines in CRITERIA)
    sections = "".join(f"### Criterion {number}\n{lines}\n\n" for number, lines in enumerate(criteria, 1))
    (root / "IDEAL.md").write_text(f"# Health\n\n## Acceptance criteria\n\n{sections}")
    end = datetime.combine(TODAY, datetime.min.time())
    with (root / "contact/export.xml").open("w") as file:
        file.write(HEAD)
        for kind, (share, unit, low, high, decimals) in TYPES.items():
            length = len(record(kind, f"{high:.{decimals}f}", unit, source="Watch", more=DEVICE))
            count = int(megabytes * 2**20 * share / length)
            for number in reversed(range(count)):
                start = (end - timedelta(DAYS * number / count)).isoformat(" ", "minutes")
                value = f"{rng.uniform(low, high):.{decimals}f}"
                source = ("Watch", "Phone")[number % 2]
                file.write(record(kind, value, unit, start, source=source, more=DEVICE))
        file.write(TAIL)


def verify(root: Path) -> timing.Timing:
    done = timing.run([timing.IDYLL, "verify", "--json", "--today", str(TODAY)], root)
    require_verdicts([criterion["verdict"] for criterion in json.loads(done.stdout)["idylls"][0]["criteria"]])
    return done


def verify_commit(root: Path) -> timing.Timing:
    """The peak is that of Git too, which unpacks the file from a pack, as after a clone."""
    git = ["git", "-c", "user.name=a", "-c", "user.email=a@example.com", "-c", "commit.gpgSign=false"]
    for command in ("init -q", "-c core.bigFileThreshold=1m add .", "commit -qm Export"):
        subprocess.run([*git, *command.split()], cwd=root, check=True)
    done = timing.run([sys.executable, "-c", FROM_A_COMMIT % TODAY], root)
    require_verdicts(done.stdout.split())
    return done


def verify_zipped(root: Path) -> timing.Timing:
    with zipfile.ZipFile(root / "contact/export.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.write(root / "contact/export.xml", "apple_health_export/export.xml")
    (root / "contact/export.xml").unlink()
    return verify(root)


def require_verdicts(verdicts: list[str]) -> None:
    if verdicts != ["satisfied"] * len(CRITERIA):
        sys.exit(f"The verdicts are {verdicts}, so the figures mean nothing.")


def main(megabytes: int) -> int:
    with tempfile.TemporaryDirectory() as folder:
        build(Path(folder), megabytes // 10)
        tenth = verify(Path(folder))
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        build(root, megabytes)
        runs = {"on the disk": verify(root), "from a commit": verify_commit(root), "zipped": verify_zipped(root)}
    rows = [(f"an export of {megabytes // 10} MB", f"{tenth.cpu:.1f} s of CPU, {tenth.megabytes:.0f} MB", "", True)]
    for where, done in runs.items():
        measured = f"{done.cpu:.1f} s of CPU, {done.megabytes:.0f} MB"
        rows.append((f"{megabytes} MB, {where}", measured, f"{MEGABYTES} MB", done.megabytes < MEGABYTES))
    growth = runs["on the disk"].cpu / tenth.cpu
    return timing.report([*rows, ("ten times the data", f"{growth:.1f}x", "10x", growth <= 10)])


if __name__ == "__main__":
    sys.exit(main(int([*sys.argv, MEGABYTES][1])))
