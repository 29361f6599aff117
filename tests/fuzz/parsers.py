"""Each parser that we wrote, with well-formed inputs to start from. Any of them may raise IdyllError, and nothing else."""

import zipfile
from io import BytesIO

import msgspec

from bot.core.documents import text_of
from bot.core.scope import Scope
from bot.core.snapshot import Blob, Snapshot
from bot.core.text import decode
from bot.gate import forks
from bot.goal.parse import parse_idyll
from bot.records.library import Library
from bot.records.summary import summarize
from bot.sync.comments import commands_in
from bot.sync.orders import job_key, read_outcomes
from bot.verify.command import check_command
from bot.verify.measure import figures, measure
from bot.work.collect import read_job_results
from bot.work.job import JobResult, PatchFile, Try
from tests import documents, spreadsheets
from tests.folder import ideal
from tests.records import health
from tests.records.measuring import TODAY

GOALS = [
    ideal("run: `make test`; timeout: 30s; protect: tests/", "ask: Is it?; from: a.md#B; by: 1 June 2027", "idyll: x", head="timezone: UTC\nbudget: 2M\ndeadline: 2027-06-01"),
    "# T\n\n**Key Results**:\n- [x] #1 Ten users\n  - measure: count\n  - target: >= 10\n- run:\n  ```sh\n  true\n  ```\n<!-- a -->\n",
    "---\ncriteria: Aims\n---\n# T\n## Aims\n\n| Id | Criterion | Run | Target |\n|---|---|---|---|\n| a | **Up** [x](y) | `a | b` | ≥99% |\n",
    "# T\n<details>\n\n## 1. Success criteria (all)\n\nScenario: one\nGiven a\nThen b\n\n> - quoted\n>   - hidden: true\n",
]  # fmt: skip
TARGETS = ["<= 78 kg", "between 7 and 9 hours", "at least $1,500.5k a month", "3+ (roughly)", "> 5'11\", < 2 m", "= 7:30 h"]  # fmt: skip
COMPUTATIONS = [
    "sum of weight; treat: 8.12 as 81.2, negatives as spending, copies as missing; once-per: date, type",
    "mean of daily sum of weight over 2 weeks; fresh: 3 days; unit: lb; missing: 0, x; decimal: comma",
    "count over 7 days; where: type in Run, Walk; where: date older than 14 days; empty: zero",
    "rate of Weight[1]; where: weight >= 5 kg; date: date; dates: day-first; from: contact/*.csv",
    "streak of weight; where: date < 2027-01-09; where: type contains u; by: 2027-06-01",
    'sum of (weight - 2.5 kg) * -weight / (1 + "Weight") x 3% this month; empty: zero',
    "p90 of weight/weight-weight*2 since 5 Dec 2026; skip: Sat-Sun, 2026-12-20 to 2026-12-24 (away)",
    "longest streak of weekly mean of daily sum of weight >= 80 kg over 9 weeks; skip: weekends; fresh: 30 days",
    "distinct of type this year",
]
LOG = "date,weight,type\n" + "".join(f"2026-12-{day:02},{90 - day / 4},Run\n" for day in range(1, 32, 3))
TABLES = [
    LOG + "2027-01-09,80 kg,Walk\nTotal,900,\n",
    "Suivi\r\nDate;Time;Weight (lb);unit;type\r\n28-déc.-26;7:30;1 918,5;kg;Run\r\n5-janv.-27;8:00 PM; - ;;\r\n",
    'Start time,Weight,Weight\n"Jan 5, 2027, 2:57:37 PM",7:30,1\n13/01/2026,"1,234",(5.00)\n1799000000,yes,12 st 4\n',
]
NOTES = [
    "---\ndate: 2027-01-09\nweight: 77,5\ntype: [Run, b]\nbody: {fat: 20%}\n---\n- [x] walk\nweight:: 6h45m [a:: 1]\n",
    "# 2027\n### January 9\n- weight: 80 kgs\nweight: 81\n\n08.01.2027\ntype: Run\n2027-01-07 weight: 82\n",
    "## Log\n\n| Date | Weight | type |\n|---|---|---|\n| 2027-01-05 | **2.06** | [[a|Run]] |\n\n| 2027-01-06 | no | |\n",
]
DOCUMENTS = [
    '{"unit": "kg", "data": [{"date": "2027-01-09", "weight": {"value": 80.125, "unit": "kg"}, "type": ["Run"]}]}',
    '{"2027-01-08": {"weight": 80},\n"2027-01-09": 81}\n{"date": ["2027-01-05"], "weight": [1e2]}\n',
    '[["date", "weight"], [46396, true], ["2027-01-09T07:00:00Z", null]]',
]
EXPORT = health.export(
    health.record("BodyMass", 80.125, "kg"),
    health.record("BodyFatPercentage", 0.2, "%"),
    health.record("SleepAnalysis", "HKCategoryValueSleepAnalysisAsleepCore", end="2027-01-09 08:00"),
    '<Workout duration="3" durationUnit="min" startDate="2027-01-09"><WorkoutStatistics type="Distance" sum="1"/></Workout>',
)
MARKUP = [
    EXPORT,
    '<testsuites tests="2"><testsuite time="1,5" timestamp="2027-01-09T07:00:00">\n<testcase name="a"><failure/></testcase></testsuite></testsuites>',
    '<log>\n<day date="2027-01-09"><weight unit="kg">80</weight><type>Run</type><type>a</type></day>\n<day weight="3"><s n="1"/><s/></day></log>',
]
DAY = spreadsheets.cell("", "date", "2027-01-09")
CALC = spreadsheets.ods_content(Log=[
    spreadsheets.row(*map(spreadsheets.cell, ("date", "weight", "pace"))),
    spreadsheets.row(DAY, spreadsheets.cell("80 kg", "float", 80), spreadsheets.cell("", "time", "PT5M30S"), times=2),
])  # fmt: skip
BOOK = spreadsheets.xlsx(
    Log=[["date", "weight", "pace"], [TODAY, (80.5, '0.0 "kg"'), (0.004, "mm:ss")], [TODAY, "=B2"]]
)
BOOK_PARTS = {name: zipfile.ZipFile(BytesIO(BOOK)).read(name) for name in zipfile.ZipFile(BytesIO(BOOK)).namelist()}
SHEET = "xl/worksheets/sheet1.xml"
COMMENTS = ['/idyll log weight=81.2 —on yesterday “a b”\n> /idyll no\n\n```\n/idyll no\n```\n`a\n/idyll b`\n<!-- c -->\n/idyll try \'x y\' k="v w"']  # fmt: skip
OUTCOME = '{"exit_code": 0, "stdout": "\\u001b[1mok\\r\\n1,234.5 ms\\n", "stderr": "sh: x: not found"}'
MEASURED = parse_idyll(
    ideal(
        "measure: mean of weight over 7 days; target: <= 78 kg; fresh: 9 days",
        "measure: latest of weight; target: > 1",
        "measure: days of weight over 4 weeks; where: type = Run; target: >= 30",
        "measure: count; where: weight > 5; where: date newer than 9 days; target: = 0",
    ),
    ".",
)


def check(idyll, files):
    """Bad records never raise, and every citation is true."""
    scope, library = Scope(idyll, Snapshot({path: Blob.of(data) for path, data in files.items()}), TODAY), Library()
    for criterion in idyll.criteria:
        if criterion.procedure.method == "measure":
            for cited in measure(criterion, scope, library).citations:
                if cited.quote and not cited.part and not is_rewritten(cited.path, files):
                    assert cited.quote in scope.snapshot.text(cited.path).split("\n")[cited.line - 1]
    return scope, library


def is_rewritten(path, files):
    """A health export is quoted from its parsed attributes, which odd spacing or escapes make differ from the line."""
    return path.endswith(".xml") and b"HealthData" in files[path]


def goal(data):
    criteria = parse_idyll(decode(data), ".").criteria
    assert len({criterion.id for criterion in criteria} - {""}) == len(criteria)


def target(data):
    check(parse_idyll(ideal(f"measure: latest of weight; target: {decode(data)}"), "."), {"contact/a.csv": LOG})


def computation(data):
    check(parse_idyll(ideal(f"target: <= 78; measure: {decode(data)}"), "."), {"contact/a.csv": LOG})


def records(path):
    def read(data):
        scope, library = check(MEASURED, {path: data})
        summarize(scope, [path], library)
        figures(scope, [path], library)

    return read


def document(path):
    return lambda data: text_of(Snapshot({path: Blob.of(data)}), path)


def comment(data):
    commands_in(decode(data))


def outcome(data):
    idyll = parse_idyll(text := ideal("run: x; target: < 2 s"), ".")
    scope = Scope(idyll, Snapshot({"IDEAL.md": Blob.of(text)}), TODAY)
    files = {job_key(["key"]): b'{"key": %b}' % data}
    check_command(idyll.criteria[0], scope, lambda order: read_outcomes(files).get("key"))


def zipped(data):
    with zipfile.ZipFile(archive := BytesIO(), "w") as packed:
        packed.writestr(zipfile.ZipInfo(forks.OUTCOMES_FILE), data, zipfile.ZIP_DEFLATED)
    return archive.getvalue()


HANDED = msgspec.json.encode(
    JobResult("key", "# Done", (PatchFile("a.md", b"text"), PatchFile("b", None)), tries=(Try(1, True, "a", "b"),))
)
PARSERS = {
    "goal": (goal, GOALS),
    "target": (target, TARGETS),
    "computation": (computation, COMPUTATIONS),
    "csv": (records("contact/a.csv"), TABLES),
    "note": (records("contact/a.md"), NOTES),
    "json": (records("contact/a.json"), DOCUMENTS),
    "xml": (records("contact/a.xml"), MARKUP),
    "health archive": (records("contact/export.zip"), [documents.zipped({"a/export.xml": EXPORT})]),
    "ods": (lambda data: records("contact/a.ods")(spreadsheets.ods_of(data)), [CALC]),
    "xlsx": (lambda data: records("contact/a.xlsx")(documents.zipped(BOOK_PARTS | {SHEET: data})), [BOOK_PARTS[SHEET]]),
    "pdf": (document("a.pdf"), [documents.pdf("One", "")]),
    "docx": (document("a.docx"), [documents.docx(documents.paragraph("One", "Heading1"))]),
    "eml": (document("a.eml"), [documents.eml("<h1>A</h1><table><tr><td>b<td>c", "html"), "Subject: a\nTo: b@c\n\nd"]),
    "comment": (comment, COMMENTS),
    "outcome": (outcome, [OUTCOME]),
    "fork's archive": (forks.read_artifact, [zipped(f'{{"key": {OUTCOME}}}')]),
    "fork's outcomes": (lambda data: forks.read_artifact(zipped(data)), [f'{{"key": {OUTCOME}}}']),
    "worker's result": (lambda data: read_job_results({"key": data}), [HANDED]),
}
