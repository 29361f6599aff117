"""What release 0.1.0 stored opens whole."""

import json

import msgspec
import pytest

from bot.adapters.git import LocalRepository
from bot.core.process import Outcome
from bot.core.result import Reason
from bot.core.text import digest
from bot.gate.schedule import GateRow
from bot.progress.history import PastVerdict
from bot.sync.issues import ClosedIssue
from bot.sync.ledger import Ledger
from bot.sync.verified import PendingAttempt
from bot.work.rows import JobRow
from tests.folder import Folder, ideal
from tests.frozen.freeze import SAMPLES, thaw


@pytest.fixture
def sample(github, model):
    thaw(SAMPLES / "1", github)


def everything_said(github):
    items = github.items.items()
    return github.tip(), {n: (i.state, i.title, i.body, [c.body for c in i.comments]) for n, i in items}


def keep_only_marker(status):
    """The status issue is a view that each version draws anew. Only its marker is stored."""
    status.body = status.body.partition("\n")[0]


def tasks(github):
    return [(issue.state, issue.body) for issue in github.issues if "key=task:" in issue.body]


def test_a_round_finds_all_its_earlier_work_and_repeats_none(sample, bot, github, model):
    drawn = bot.status.body
    keep_only_marker(bot.status)
    before = everything_said(github)
    bot.status.body = drawn
    job = bot.run()
    assert "**2 satisfied, 3 not satisfied.**" in bot.status.body
    keep_only_marker(bot.status)
    assert everything_said(github) == before
    assert model.requests == []
    assert job.code == 0
    assert bot.checks() == {
        "idyll: c1": "neutral",
        "idyll: c2": "neutral",
        "idyll: c3": "success",
        "idyll: c4": "neutral",
        "idyll: c5": "success",
    }


def test_a_gate_that_is_looked_at_again_posts_nothing_new(sample, bot, github):
    [pull] = bot.pulls("rewrite")

    def posted():
        on_it = [one for one in [*github.statuses, *github.checks] if one.sha == pull.sha]
        return [comment.body for comment in pull.comments], len(on_it)

    comments, _ = posted()
    bot.push({"unrelated.bin": "1"})
    once = posted()
    bot.push({"unrelated.bin": "2"})
    assert posted() == once
    reworded = [comment.replace(" and merge what that proposes", "").replace("” It ", "”. It ") for comment in comments]
    assert once[0] == reworded


def test_task_issues_stay_as_they_are_and_a_queued_job_is_ordered(bot, github, model):
    thaw(SAMPLES / "1" / "work", github)
    before = tasks(github)
    [order] = bot.job().orders("work")
    assert tasks(github) == before
    assert order["job"]["loop"]["tries"] == 2


def test_a_task_issue_is_rewritten_when_its_brief_changes(bot, github, model):
    thaw(SAMPLES / "1" / "work", github)
    github.push({"registers/rules/short.md": "Keep it very short.\n"})
    bot.run()
    assert ["very short" in body for state, body in tasks(github) if state == "open"] == [True] * 3


def holds(new, old):
    """Whether every value of `old` is in `new`, under the same name."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


STORED_ROWS = {
    "jobs": JobRow,
    "gates": GateRow,
    "attempts": PendingAttempt,
    "closed": ClosedIssue,
    "commands": Outcome,
    "verdicts": PastVerdict,
}


@pytest.mark.parametrize("table", STORED_ROWS)
def test_every_field_of_a_stored_row_is_read_and_written_under_its_old_name(table):
    """This fails for a field that is renamed or removed, and for a new one that has no default."""
    stored = json.loads((SAMPLES / "1" / "rows.json").read_text())[table]
    assert holds(json.loads(msgspec.json.encode(msgspec.convert(stored, STORED_ROWS[table]))), stored)


def test_a_job_that_cant_be_read_is_named(bot, github):
    bot.push({"IDEAL.md": ideal("ask: Done?")})
    github.push({"tables/jobs.json": '{"k": {"job": 1}}'}, branch="idyll/ledger")
    assert "1 queued job in `tables/jobs.json`" in bot.run().summary


@pytest.mark.parametrize("value", [Reason.GAP, Outcome(0), [1], ("a", Reason.GAP)])
def test_a_digest_refuses_what_a_rename_would_change(value):
    with pytest.raises(TypeError):
        digest(value)


def test_the_markers_alone_are_enough(sample, bot, github):
    before = (github.tip(), {number: (item.state, len(item.comments)) for number, item in github.items.items()})
    github.delete_branch("idyll/ledger")
    bot.run()
    assert (github.tip(), {number: (item.state, len(item.comments)) for number, item in github.items.items()}) == before


def test_every_line_of_the_ledger_is_read(sample, github):
    stored = [
        line
        for path in github.files("idyll/ledger")
        if path.startswith("verdicts/")
        for line in github.read(path, "idyll/ledger").splitlines()
    ]
    entries = Ledger(repository := LocalRepository(github.repository.path)).past_verdicts()
    repository.close()
    assert len(entries) == len([line for line in stored if "carried" not in json.loads(line)]) > 5


def test_the_folder_keeps_its_meaning(sample, bot, github):
    clone, today = Folder(bot.checkout()), str(github.now.date())
    attempts = clone.json("status", today=today)["attempts"]
    assert [(a["for"], a["outcome"]) for a in attempts] == [
        ("c1", "unclear"),
        ("c2", "unclear"),
        ("c1", "did not work"),
    ]
    assert "lock" in [
        f["kind"]
        for f in clone.json("gate", "--base", "main", "--head", "origin/rewrite", today=today)["findings"]
        if f["blocking"]
    ]
    assert "Check the sources" in clone.idyll("triage", today=today).out
    assert "checked=yes" in bot.say("/idyll resume")
    bot.push({"contact/2027-02-04.md": "weight: 77\n"})
    assert github.read("STATE.md", "idyll/state").count("## On ") == 1
