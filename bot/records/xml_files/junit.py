"""Read a JUnit report as one record of totals, and a table of its test cases."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import IO

from bot.core.text import listing, plural
from bot.core.xml_stream import XmlStream
from bot.records.exact import exact_number
from bot.records.table import File, Table
from bot.records.xml_files.rows import MAX_DEPTH, table_of, too_deep

ROOTS = ("testsuites", "testsuite")
COUNTS = ("tests", "failures", "errors", "skipped")
_OUTCOMES = {"failure": "failed", "error": "error", "skipped": "skipped"}
"""A case's status by the element in it. If it has several, the first here wins."""
_COUNT_OF = {"failed": "failures", "error": "errors", "skipped": "skipped"}
_NUMBER = re.compile(r"\d{1,15}(?:\.\d{1,30})?(?:[eE]-?\d\d?)?")

Totals = dict[str, Decimal]


@dataclass
class _Suite:
    """A suite that is open. It may state its totals, which then include all that is inside it."""

    stated: Totals
    inside: Totals = field(default_factory=lambda: dict.fromkeys((*COUNTS, "time"), Decimal(0)))

    def totals(self) -> Totals:
        totals = {name: max(self.stated.get(name, count), count) for name, count in self.inside.items()}
        totals["time"] = self.stated.get("time", self.inside["time"])  # Tests may run side by side.
        return totals

    def add(self, totals: Totals) -> None:
        for name, amount in totals.items():
            self.inside[name] += amount


class Run(Table):
    """The totals of one run of tests, as a table of one row."""

    def __init__(self, file: File, line: int, totals: Totals, started: str, tests: frozenset[object]) -> None:
        self.totals = totals
        self.started = started
        self.tests = tests
        """What was run: the cases, or the suites of a report that lists none."""
        passed = max(totals["tests"] - sum(totals[name] for name in COUNTS[1:]), Decimal(0))
        cells = {name: exact_number(totals[name]) for name in COUNTS}
        cells |= {"passed": exact_number(passed), "time (s)": exact_number(totals["time"])}
        if started:
            cells["timestamp"] = started
        super().__init__(file, list(cells), [[cell] for cell in cells.values()], [line])
        if totals["errors"] and not totals["failures"]:
            errors = plural(int(totals["errors"]), "error")
            self.warnings.append(f"{file.path} has no failures, but it has {errors}. The field `errors` counts those.")


def read_report(data: IO[bytes], file: File) -> list[Table]:
    reader = _Reader(XmlStream(file.path))
    reader.stream.read(data, reader.start, reader.end)
    started = min(reader.timestamps, default="")
    cases = [(case["classname"], case["name"]) for case in reader.cases]
    tests = frozenset[object](cases or reader.suite_names or [""])
    run = Run(file, reader.first_line, reader.suites[0].totals(), started, tests)
    if not reader.cases:
        return [run]
    run.counted = False
    if started:
        for case in reader.cases:
            case["timestamp"] = started
    return [run, table_of(file, reader.cases, reader.case_lines)]


def join_runs(tables: Sequence[Table]) -> list[Table]:
    """Add up the reports that are parts of one run, as when each class has its own. Those that share a test aren't."""
    reports = [table for table in tables if isinstance(table, Run)]
    reports.sort(key=lambda report: (report.started or report.when, report.file.path), reverse=True)
    runs: list[list[Run]] = []
    times_seen: Counter[object] = Counter()
    for report in reports:
        age = max((times_seen[test] for test in report.tests), default=0)
        if age == len(runs):
            runs.append([])
        runs[age].append(report)
        for test in report.tests:
            times_seen[test] = age + 1
    return [*(table for table in tables if not isinstance(table, Run)), *map(_joined, reversed(runs))]


def _joined(reports: list[Run]) -> Run:
    """Return the sum of some reports, the newest of which is first. It cites the one with the most failures."""
    if len(reports) == 1:
        return reports[0]
    totals = {name: sum((report.totals[name] for report in reports), Decimal(0)) for name in reports[0].totals}
    worst = max(reports, key=lambda report: (report.totals["failures"], report.totals["errors"]))
    run = Run(worst.file, worst.lines[0], totals, reports[0].started, frozenset())
    run.when = reports[0].when
    run.counted = all(report.counted for report in reports)
    names = listing(sorted(report.file.path for report in reports), most=3)
    run.warnings.append(f"Added up {names} as one run, since they share no test.")
    return run


class _Reader:
    """Adds up the suites from the inside out, so that each test counts once however they are nested."""

    def __init__(self, stream: XmlStream) -> None:
        self.stream = stream
        self.suites = [_Suite({})]
        self.suite_names: list[str] = []
        self.timestamps: list[str] = []
        self.cases: list[dict[str, str]] = []
        self.case_lines: list[int] = []
        self.first_line = 0
        self._open: list[str] = []
        self._outcomes: set[str] = set()

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        line = self.stream.parser.CurrentLineNumber
        self.first_line = self.first_line or line
        if len(self._open) == MAX_DEPTH:
            raise too_deep(self.stream)
        if "testcase" in self._open:
            self._outcomes.add(tag)
        elif tag in ROOTS:
            self._start_suite(tag, attributes)
        elif tag == "testcase":
            self._outcomes = set()
            case = {name: attributes.get(name, "") for name in ("name", "classname")}
            self.cases.append(case | {"status": "passed", "testcase.time (s)": _seconds(attributes)})
            self.case_lines.append(line)
        self._open.append(tag)

    def end(self, tag: str) -> None:
        self._open.pop()
        if "testcase" in self._open:
            return
        if tag in ROOTS:
            totals = self.suites.pop().totals()
            self.suites[-1].add(totals)
        elif tag == "testcase":
            self._end_case(self.cases[-1])

    def _start_suite(self, tag: str, attributes: dict[str, str]) -> None:
        stated = {}
        for name in COUNTS:
            text = attributes.get(name, "").strip()
            if _NUMBER.fullmatch(text):
                stated[name] = Decimal(text)
            elif text:
                raise self.stream.error(f"This suite's `{name}` is no count. Run the tests again.")
        if seconds := _seconds(attributes):
            stated["time"] = Decimal(seconds)
        self.suites.append(_Suite(stated))
        if tag == "testsuite":
            self.suite_names.append(attributes.get("name", ""))
        if timestamp := attributes.get("timestamp"):
            self.timestamps.append(timestamp)

    def _end_case(self, case: dict[str, str]) -> None:
        totals = {"tests": Decimal(1), "time": Decimal(case["testcase.time (s)"] or 0)}
        if statuses := [status for tag, status in _OUTCOMES.items() if tag in self._outcomes]:
            case["status"] = statuses[0]
            totals[_COUNT_OF[statuses[0]]] = Decimal(1)
        self.suites[-1].add(totals)


def _seconds(attributes: dict[str, str]) -> str:
    """Return an element's time. Maven groups its thousands, and in some countries writes a decimal comma."""
    text = attributes.get("time", "").strip()
    if "." in text:
        text = text.replace(",", "")
    text = text.replace(",", ".")
    if _NUMBER.fullmatch(text):
        return exact_number(Decimal(text))
    return ""
