"""A source's file, the checks of its output, and what `doctor` and `audit` say of it."""

from pathlib import Path

import pytest

from bot.core.snapshot import Snapshot
from bot.goal.source import Source, files_run_by
from tests.folder import ideal
from tests.work.test_sources import APPEND, FILE, OLD, PRINT, SOURCE, weighing

RELEASED = Path(__file__).parents[1] / "frozen/1/workflows/idyll.yml"


@pytest.mark.parametrize(
    ("script", "records"),
    [
        (PRINT, 2),
        (f"{APPEND}; echo Added a row", 2),
        (f"printf '{OLD}' > {FILE}; echo Nothing new", 1),
        ("echo date,weight; yes 2026-01-02,77 | head -n 9000", 9000),
    ],
    ids=["prints", "appends", "rewrites", "long"],
)
def test_the_output_is_the_file_if_the_command_writes_it_and_else_what_it_prints(goal, script, records):
    goal.commit(weighing(script))
    tried = goal.json("records", "--source", "scale")
    assert (tried["failure"], tried["records"], tried["changed"]) == ("", records, records > 1)
    assert goal.read(FILE) == OLD


def test_a_command_with_a_header_needs_no_quotes(goal):
    goal.commit(weighing() | {SOURCE: f'---\nrun: sh fetch.sh -H "Accept: text/csv"\nfile: {FILE}\n---\n'})
    assert goal.json("records", "--source", "scale")["records"] == 2


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("echo", "is empty"),
        (f"rm {FILE}", "is empty"),
        ("echo date,weight", "has no records"),
        ("echo '<!DOCTYPE html><p>Sign in'", "error page"),
        ("""echo '{"message": "Bad credentials"}'""", "error page"),
        ("echo 429 Too Many Requests", "error page"),
        ("printf 'date,notice\\n2026-01-02,Try later\\n'", "has no `weight`"),
        ("printf 'a\\0b'", "can't be read as records"),
        ("yes", "over the limit of 10 MB"),
        (f"{PRINT}; echo 2026-01-03,$SCALE", "the secret `SCALE`"),
        ("echo refused $SCALE >&2; exit 3", "It exited with 3: `refused ***`"),
        (f"{PRINT}; touch cookies", "also changed `cookies`"),
        (f"ln -sf ../fetch.sh {FILE}", "symlink"),
    ],
)
def test_an_unfit_output_is_refused(goal, monkeypatch, script, cause):
    monkeypatch.setenv("SCALE", "scale-value")
    goal.commit(weighing(script, "keys: SCALE\n"))
    done = goal.idyll("records", "--source", "scale")
    assert done.code == 1 and cause in done.out and "scale-value" not in done.out + done.err


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ("file: weight.csv", "Did you mean `contact/weight.csv`?"),
        ("file: contact/../fetch.sh", "is outside `contact/`"),
        ("file: contact/idyll/override.md", "people's own words"),
        ("file: contact/a/IDEAL.md", "can't hold a source's records"),
        ("output: contact/a.csv", "Did you mean `file`?"),
        ("file: contact/a.csv\nshedule: daily", "Did you mean `schedule`?"),
        ("schedule: daily", "has no file"),
        ("file: contact/a.csv\nkeys: ANTHROPIC_API_KEY", "is for the workers"),
        ("file: contact/a.csv\nkeys: SCALE", "Add `SCALE: ${{ secrets.SCALE }}`"),
        ("file: a: b", "isn't valid YAML"),
    ],
)
def test_doctor_and_audit_name_a_sources_problem(goal, settings, problem):
    files = {SOURCE: f"---\nrun: sh fetch.sh\n{settings}\n---\n", ".github/workflows/idyll.yml": RELEASED.read_text()}
    goal.write(weighing() | files)
    assert problem in goal.idyll("audit").out
    assert any(problem in each for each in goal.json("doctor")["problems"])


def test_other_files_of_the_register_stay_entries_and_no_verb_makes_one_a_source(goal):
    counted = {"IDEAL.md": ideal("measure: count; from: registers/sources/; target: >= 1")}
    book = {"registers/sources/book.md": "---\nfile: book.pdf\n---\nrun: a verb\n"}
    goal.commit(weighing() | counted | book | {"registers/sources/README.md": "---\nstages: [new, read]\n---\n"})
    assert goal.criteria()[0]["value"] == 1 and goal.idyll("audit").code == 0
    assert goal.idyll("set", "sources/book", "year=1999").code == 0
    assert "no verb may write" in goal.idyll("set", "sources/book", "run=id").err


@pytest.mark.parametrize(
    ("run", "script"),
    [
        ("./fetch.sh|tail", "goal/fetch.sh"),
        ("python -m tools.fetch", "goal/tools/fetch.py"),
        ("sh '../my scripts/a.sh'", "my scripts/a.sh"),
        ("make weight", "goal/Makefile"),
    ],
)
def test_the_script_that_a_command_names_is_found(run, script):
    assert script in files_run_by(Source("goal", "scale", run, "goal/contact/a.csv"), Snapshot())
