"""Sources on GitHub: contact that arrives by itself."""

import json
from itertools import count

import pytest

from tests.conversation import Bot
from tests.fakes.github import FakeGitHub
from tests.folder import ideal
from tests.work.test_on_github import file, publish
from tests.work.workers import counting, reports, task

FILE = "contact/weight.csv"
SOURCE = "registers/sources/scale.md"
OLD = "date,weight\n2026-01-01,80\n"
NEW = OLD + "2026-01-02,77\n"
PRINT = f"printf '{NEW}'"
APPEND = f"echo 2026-01-02,77 >> {FILE}"


def source(script=PRINT, settings=""):
    return {SOURCE: f"---\nrun: sh fetch.sh\nfile: {FILE}\n{settings}---\n", "fetch.sh": script + "\n"}


def weighing(script=PRINT, settings=""):
    return {"IDEAL.md": ideal("measure: latest of weight; target: <= 78"), FILE: OLD} | source(script, settings)


def refreshes(github, ref=None):
    return [commit for commit in github.commits(ref) if commit.message.startswith("Refresh ")]


def next_day(bot, days=1):
    bot.github.advance(days=days)
    bot.run()


@pytest.mark.quick
@pytest.mark.parametrize("workers", ["apart", "here"])
def test_a_source_is_run_on_its_schedule_and_only_a_change_is_committed(bot, github, tmp_path, workers):
    bot.inputs = {"IDYLL_WORKERS": workers}
    runs = tmp_path / "runs"
    bot.push(weighing(f"echo >> {runs}; {PRINT}", "schedule: weekly\n"))
    assert github.read(FILE) == NEW and bot.checks() == {"idyll: c1": "success"}
    next_day(bot, 6)
    assert runs.read_text() == "\n"
    next_day(bot)
    assert runs.read_text() == "\n\n" and len(refreshes(github)) == 1 and not bot.status.comments

    github.forget()
    assert bot.job().orders("work") == []
    assert not github.writes and len(github.requests) <= 10


def test_a_failure_keeps_the_file_is_said_once_and_shows_until_it_mends(bot, github):
    bot.push(weighing("echo 'no route' >&2; exit 7", "schedule: monthly\n"))
    next_day(bot)
    [comment] = bot.status.comments
    assert "It exited with 7: `no route`." in comment.body and "`no route`" in bot.status.body
    bot.push(source("true", "schedule: monthly\n"))
    assert "Its output is empty" in bot.status.body and len(bot.status.comments) == 1 and github.read(FILE) == OLD
    bot.push(source(PRINT, "schedule: monthly\n"))
    assert github.read(FILE) == NEW and "The source" not in bot.status.body
    github.advance(days=1)
    bot.push({SOURCE: f"---\nrun: exit 1\nfile: {FILE}\n---\n"})
    assert len(bot.status.comments) == 2


def test_a_source_and_a_worker_each_get_only_their_own_secrets(bot, github):
    bot.inputs = {"SCALE": "scale-value", "BANK": "bank-value", "AGENT": "agent-value", "OPENAI_API_KEY": "key-value"}
    seen = "echo ${SCALE:+scale}${BANK:+bank}${AGENT:+agent}${OPENAI_API_KEY:+model}${GITHUB_TOKEN:+token}"
    bank = {"registers/sources/bank.md": "---\nrun: echo fine\nsecrets: BANK, UNSET\nto: contact/bank.txt\n---\n"}
    scale = {SOURCE: "---\nrun: sh fetch.sh\nkeys: [SCALE]\nwrites: contact/seen.txt\n---\n", "fetch.sh": seen}
    bot.push(counting(f"{seen} >> text.list", keys="[AGENT]") | scale | bank)
    assert github.read("contact/seen.txt") == "scale\n"
    assert "`UNSET: ${{ secrets.UNSET }}`" in bot.status.body
    bot.say("/idyll work", on=task(github))
    assert github.read("text.list", bot.pulls("idyll/work/")[0].branch) == "one\nagent\n"


def test_on_a_protected_branch_each_run_adds_to_what_waits_in_the_inbox(bot, github):
    github.push(weighing(APPEND))
    github.protected = True
    bot.run()
    next_day(bot)
    assert github.read(FILE) == OLD and len(bot.pulls("idyll/inbox")) == 1
    assert github.read(FILE, "idyll/inbox") == NEW + "2026-01-02,77\n"


@pytest.mark.parametrize("fork", [False, True])
def test_a_pull_requests_source_is_never_run(bot, github, tmp_path, fork):
    bot.push(weighing())
    changed = source(f"touch {tmp_path}/ran; {PRINT}")
    changed["registers/sources/new.md"] = "---\nrun: sh fetch.sh\nfile: contact/new.csv\n---\n"
    github.open_pull(changed, fork=fork)
    next_day(bot)
    assert not (tmp_path / "ran").exists()


def test_a_persons_edit_while_the_source_runs_is_kept(bot, github, tmp_path):
    github.push(weighing(APPEND))
    [order] = bot.job().orders("work")
    github.push({FILE: OLD.replace("80", "81")})
    publish(bot, tmp_path, order["key"], {"patch": [file(FILE, NEW)]})
    bot.run()
    assert github.read(FILE) == NEW.replace("80", "81")


@pytest.mark.parametrize("patch", [[(FILE, NEW), ("IDEAL.md", "x")], [(FILE, "<html>")], []])
def test_the_round_checks_again_what_a_job_hands_back(bot, github, tmp_path, patch):
    github.push(weighing())
    tip = github.tip()
    [order] = bot.job().orders("work")
    publish(bot, tmp_path, order["key"], {"patch": [file(*each) for each in patch]})
    assert github.tip() == tip and "The source `scale`" in bot.status.body


def test_without_its_ledger_a_source_is_not_run_again(bot, github):
    bot.push(weighing(APPEND, "schedule: weekly\n"))
    github.delete_branch("idyll/ledger")
    next_day(bot)
    assert github.read(FILE) == NEW


@pytest.mark.slow
@pytest.mark.parametrize(("branch", "after"), [("main", False), ("idyll/inbox", True)])
def test_a_crash_at_any_push_runs_and_commits_nothing_twice(tmp_path, branch, after):
    for nth in count(1):
        folder = tmp_path / str(nth)
        folder.mkdir()
        with FakeGitHub(folder / "github") as github:
            bot = Bot(github, folder / "runner")
            runs = folder / "runs"
            runs.touch()
            github.push(weighing(f"echo >> {runs}; {APPEND}"))
            github.protected = branch != "main"
            pushes = count(1)
            fault = github.fail(lambda r: r.method == "PUSH" and next(pushes) == nth, after=after, crash=True)  # noqa: B023
            bot.run()
            github.recover()
            bot.run()
            if not runs.read_text():  # The order was saved, and the round was cut off before its job could start.
                assert after and "idyll/ledger" in fault.hits[0].path
                next_day(bot)
            assert runs.read_text() == "\n" and len(refreshes(github, branch)) == 1
            if not fault.hits:
                break


@pytest.mark.parametrize("path", [SOURCE, "fetch.sh", "registers/sources/new.md"])
def test_no_worker_may_write_a_source_or_its_script(bot, github, path):
    text = json.dumps("---\nrun: id\nfile: contact/id.txt\n---\n")
    bot.push(counting(f"printf -- {text} > {path}", may_edit="[.]") | source())
    bot.say("/idyll work", on=task(github))
    [report] = reports(bot, task(github))
    assert f"`{path}` is" in report and not bot.pulls("idyll/work/")
