import pytest

from bot.core.markdown import write_page
from tests.records.measuring import LATEST, WEEK, check, measured, table


def note(text, name="2027-01-09.md"):
    return {f"contact/{name}": text}


def logged(name, body="", **fields):
    return note(write_page(fields, body), f"{name}.md")


COUNT = "measure: count; from: registers/jobs/; target: >= 5"
JOBS = {
    "registers/jobs/README.md": "---\nstages: [active, rejected]\n---\nstatus: active\n",
    "registers/jobs/a (remote).md": "---\nStatus: Active\nDate Last Interaction: 2026-12-01\n---\n## 2026-11-01\nNote: call\n## 2026-12-01\nNote: mail\n",
    "registers/jobs/b.md": "---\nStatus: active\nDate Last Interaction: 2027-01-08\n---\nNote: one\nNote: two\n\n| who | when |\n|-|-|\n| x | 2027-01-02 |\n",
    "registers/jobs/c.md": "**Status:** Rejected\n",
    "registers/jobs/d.md": "Only words.\n",
    "registers/jobs/cv.pdf": b"%PDF\0",
}
JOURNAL = "# 2027\n\nweight: in kg\n\n## Jan 8 - Friday\n### Morning\n- weight: 81\n\n## Saturday, January 9th, 2027\n```\n# not a heading\nweight: 80 kgs\n```\n\n## Goals\nweight: 70\n"
RUNS = "## Log\n\n| Date | Dist |\n|---|---|\n| 2027-01-05 | **2.06 mi** |\n| 2027-01-06 | SKIPPED |\n| [[2027-01-08]] | 1.5 mi |\n| **Total** | 3.56 mi |\n\n## Best\n\n| Date | Dist |\n|---|---|\n| 2027-01-05 | 2.06 mi |\n"

CASES = {
    **{
        f"line {line}": (LATEST, note(f"Some words.\n{line}\n"), 80)
        for line in (
            "weight:: 80",
            "- **Weight:** 80 kg",
            "\t- weight:: 80",
            "> Weight (kg): 80",
            "⚖️ Weight: 80",
            "Felt fine [weight:: 80] today (mood:: 3)",
            "weight：80",
            "weight: 80 <!-- weight: 70 -->",
        )
    },
    **{
        f"name {name}": (WEEK, note("weight: 80\n", name), 80)
        for name in (
            "2027_01_09.md",
            "02_20270109.md",
            "2027/01/09.md",
            "2027-01-09/index.md",
            "Jan 9th, 2027.md",
            "09.01.2027.md",
            "202701090930 idea.md",
            "2027-01-09 Saturday.txt",
        )
    },
    "name beats frontmatter": (
        WEEK,
        note("\ufeff---\r\ndate: 2026-05-11\r\ncontent: x\r\nweight: 77,5\r\n---\r\n"),
        77.5,
    ),
    "name beats a template's title": (WEEK, note("# 2026-05-11\nweight: 80\n"), 80),
    "dated by frontmatter": (WEEK, note("---\ncreated: 2027-01-09T08:00\nbody:\n  weight: 80\n---\n", "monday.md"), 80),
    "dated under another name": (WEEK, note("---\nweighed on: 2027-01-09\nweight: 80\n---\n", "monday.md"), 80),
    "ambiguous names": (WEEK, note("weight: 80\n", "01-08-2027.md"), "day-first"),
    "blank frontmatter, filled text": (LATEST, note("---\nweight:\n---\nweight:: 80\n"), 80),
    "YAML guesses nothing": ("measure: mean of sleep; target: >= 7 h", note("---\nsleep: 7:30\n---\n"), 7.5),
    "a list in frontmatter": (
        "measure: count; where: tags = run; target: >= 1",
        note("---\ntags: [easy, '#run']\n---\n"),
        1,
    ),
    "ticked boxes": (
        "measure: days of meditate over 7 days; target: >= 3",
        note("- [x] Meditate\n") | note("- [ ] Meditate\n", "2027-01-08.md"),
        1,
    ),
    "a field written twice": (
        "measure: sum of km; where: type = run; target: >= 1",
        note("---\ntype: run\n---\nkm: 5\nkm: 3\n"),
        8,
    ),
    "blocks of fields": (
        "measure: sum of km; where: type = run; target: >= 1",
        note("type: ride\nkm: 30\n\ntype: run\nkm: 3\n"),
        3,
    ),
    "blocks of unlike fields": (
        "measure: sum of km; where: type = run; target: >= 1",
        note("type: yoga\n\ntype: run\nkm: 3\n"),
        3,
    ),
    "journal": (WEEK, note(JOURNAL, "journal.md"), 80.5),
    "journal days are counted": ("measure: count; target: >= 1", note(JOURNAL, "journal.md"), 2),
    "journal in German": (
        WEEK,
        note("## Samstag, 9. Januar 2027\nweight: 80\n## 1. März 2026\nweight: 90\n", "journal.md"),
        80,
    ),
    "journal of bare dates": (
        WEEK,
        note("**2026-12-01**\nweight: 90\n\nSat 9 Jan 2027\n---\nweight: 80\n", "journal.txt"),
        80,
    ),
    "journal with no year": (
        LATEST,
        note("## Jan 9\nweight: 80\n## Jan 8\nweight: 70\n", "journal.md"),
        80,
    ),
    "a year isn't carried over from another day": (
        LATEST,
        note("## Dec 30, 2026\nweight: 70\n## Jan 2\nweight: 80\n## Jan 3\nweight: 81\n", "journal.md"),
        81,
    ),
    "a note that mentions dates": (
        WEEK,
        note("date: 2027-01-09\nweight: 80\n\n- 2027-02-01 dentist\n", "monday.md"),
        80,
    ),
    "journal of short numeric dates": (
        LATEST,
        note("## 1/9\nweight: 80\n## 1/8\nweight: 70\n", "journal.md"),
        80,
    ),
    "journal of single lines": (WEEK, note("- 2026-12-01: weight: 90\n- 2027-01-09 weight:: 80\n", "journal.md"), 80),
    "a week's note": (
        "measure: latest of weight; fresh: 1 day; target: <= 78",
        note("## 2027-01-04\nweight: 81\n## 2027-01-09\nweight: 80\n", "2027-01-04.md"),
        80,
    ),
    "table in a section": (
        "measure: sum of dist; from: contact/runs.md#Log; target: >= 3 mi",
        note(RUNS, "runs.md"),
        3.56,
    ),
    "rows added after a blank line": (
        LATEST,
        note("| date | weight |\n|-|-|\n| 2027-01-08 | 70 |\n\n| 2027-01-09 | 80 |\n", "log.md"),
        80,
    ),
    "a link's bar in a table": (LATEST, note("| date | weight |\n|-|-|\n| [[2027-01-09|Sat]] | 80 |\n", "log.md"), 80),
    "a table with a wrong rule": (
        LATEST,
        note("weight: 70\n", "2027-01-01.md") | note("| date | weight |\n|-|\n| 2027-01-09 | 80 |\n", "log.md"),
        "aren't a table",
    ),
    "misspelt section": (
        "measure: sum of dist; from: contact/runs.md#Logg; target: >= 3 mi",
        note(RUNS, "runs.md"),
        "`Log`",
    ),
    "table in a daily note": (
        "measure: mean of daily sum of kcal over 7 days; target: <= 2000",
        note("| meal | kcal |\n|-|-|\n| a | 900 |\n| b | 800 |\n| Total | 1700 |\n"),
        1700,
    ),
    "logged beside an export": (
        WEEK,
        table("Date,Weight (kg)", "2027-01-08,80") | logged("2027-01-10-093012", weight="81"),
        80.5,
    ),
    "logged later that day": (
        LATEST,
        table("Date,Weight (lb)", "2027-01-10,180")
        | logged("2027-01-10-093012", weight="81")
        | logged("2027-01-10-093012_02", weight="80.5"),
        80.5,
    ),
    "a logged note's words": (LATEST, logged("2027-01-10-093012", "weight: 70 is the dream", weight="81"), 81),
    "a logged note's words date nothing": (
        WEEK,
        logged("2027-01-10-093012", "## 2027-01-09\nweight: 70", weight="81"),
        81,
    ),
    "register": (COUNT, JOBS, 4),
    "register, filtered": (COUNT + "; where: status = active", JOBS, 2),
    "register, negated": (COUNT + "; where: status != rejected", JOBS, 3),
    "waiting too long": (COUNT + "; where: status = active; where: date last interaction older than 14 days", JOBS, 1),
    "an interview next month is still a job": (
        COUNT,
        {"registers/jobs/a.md": "interview: 2027-02-01\n", "registers/jobs/b.md": "status: new\n"},
        2,
    ),
    "register as one table": (
        COUNT,
        {"registers/jobs/all.md": "# Jobs\n\n| Company | Status |\n|-|-|\n| a | open |\n| b | open |\n"},
        2,
    ),
}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_notes(case):
    check(*case)


def test_a_name_that_conflicts_with_its_frontmatter_is_a_warning():
    result = measured(WEEK, note("---\ndate: 2026-05-11\nweight: 77\n---\n"))
    assert result.warnings == ("contact/2027-01-09.md is dated by its name, though its `date` says `2026-05-11`.",)
    assert [(c.line, c.quote) for c in result.citations] == [(3, "weight: 77")]


def test_an_empty_register_counts_as_zero():
    assert measured(COUNT + "; where: status = active", {"registers/jobs/README.md": "# Jobs\n"}).value == 0
