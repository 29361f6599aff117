"""What the releases from 0.2.0 on stored opens whole, and the newest sample lacks nothing that is stored today."""

import json

import msgspec
import pytest

from bot.core.paths import LEDGER_BRANCH
from tests.folder import Folder
from tests.frozen import surface
from tests.frozen.freeze import SAMPLES, thaw, usual_cache_keys
from tests.frozen.stories import STORIES, UNANSWERED, answer
from tests.frozen.test_samples import holds
from tests.steward.replies import new_words

RELEASES = sorted(SAMPLES.glob("*.*.*/"), key=lambda path: [int(part) for part in path.name.split(".")])
FREEZE = "Use it in stories.py, and run `python -m tests.frozen.freeze VERSION` for the coming release."


def name(path):
    return str(path.relative_to(SAMPLES))


def each(pattern):
    """Run a test on each folder that has such a file."""
    return pytest.mark.parametrize("folder", [path.parent for path in sorted(SAMPLES.glob(pattern))], ids=name)


def read(path):
    return json.loads(path.read_text())


@pytest.fixture(params=RELEASES, ids=name)
def release(request, model):
    model.always(answer)
    with usual_cache_keys():
        yield request.param


@pytest.fixture(params=["with its ledger", "without its ledger"])
def has_ledger(request):
    return request.param == "with its ledger"


def opened(folder, github, has_ledger):
    thaw(folder, github)
    if not has_ledger:
        github.delete_branch(LEDGER_BRANCH)
    return traces(github)


def traces(github):
    """What would show that something was done again. The standing branch is drawn anew, so it isn't among them."""
    branches = set(github.branches) - {LEDGER_BRANCH, "idyll/state"}
    items = {number: (item.state, len(item.comments)) for number, item in github.items.items()}
    return {branch: github.tip(branch) for branch in branches} | items


def drafts(github):
    """The standing pull request's changes, but for the two files that follow the readings."""
    paths = set(github.files("idyll/state")) - {"STATE.md", "ATTEMPTS.md"}
    texts = {path: github.read(path, "idyll/state") for path in paths}
    return {path: text for path, text in texts.items() if text != github.read(path)}


def test_a_round_repeats_nothing_of_the_gate(release, has_ledger, bot, github, model):
    before = opened(release, github, has_ledger)
    if has_ledger:
        assert bot.job(event=github.events.workflow_dispatch()).orders("measure") == []
    assert bot.run().code == 0
    assert traces(github) == before
    assert not (has_ledger and model.requests)


def test_a_saved_reply_is_carried_out_once_and_nothing_else_is(release, has_ledger, bot, github, model):
    before = opened(release / "steward", github, has_ledger)
    waiting = drafts(github)
    words = bot.status.comments[-1]
    for _ in range(2):
        assert bot.run().code == 0

    assert "Logged `weight=79.2`" in bot.reply_to(words)
    assert len(github.repository.log(f"{before['main']}..main")) == 1
    assert traces(github) == before | {"main": github.tip(), words.number: ("open", before[words.number][1] + 1)}
    assert "PLANS.md" in waiting and drafts(github) == waiting
    if has_ledger:
        assert model.requests == []
    else:
        assert [request.files[path] for request in model.requests for path in new_words(request)] == [UNANSWERED]


def test_only_the_job_that_was_queued_is_ordered(release, bot, github, model):
    before = opened(release / "work", github, has_ledger=True)
    [order] = bot.job(event=github.events.workflow_dispatch()).orders("work")
    assert order["job"]["loop"]["tries"] == 2
    assert traces(github) == before and model.requests == []


def test_no_work_is_done_again_without_the_ledger(release, bot, github):
    before = opened(release / "work", github, has_ledger=False)
    assert bot.run().code == 0
    assert traces(github) == before


def test_readings_and_what_was_taken_back_keep_their_meaning(release, bot, github):
    thaw(release / "steward", github)
    clone = Folder(bot.checkout())
    today = str(github.now.date())

    def weight():
        [criterion] = clone.criteria(today=today)
        return criterion["value"]

    assert weight() == 79.5
    assert clone.idyll("undo", "weight", "97", today=today).code == 2
    assert "Took back “Log weight=79.5”" in clone.idyll("undo", "79.5", today=today).out
    assert weight() == 80
    assert "read_from: " in clone.read("registers/investors/ana.md")
    assert clone.json("undo", "investors/ana", today=today)["undone"] == ["registers/investors/ana.md"]
    assert clone.idyll("set", "walks/river", "stage=done", "km=5", today=today).code == 0


def test_grades_approvals_and_locks_keep_their_meaning(release, bot, github):
    thaw(release, github)
    clone = Folder(bot.checkout())
    today = str(github.now.date())
    attempts = clone.json("status", today=today)["attempts"]
    assert {attempt["for"]: attempt["outcome"] for attempt in attempts} == {"c1": "worked", "c2": "did not work"}

    def blocking(head):
        findings = clone.json("gate", "--base", "main", "--head", head, today=today)["findings"]
        return [finding["kind"] for finding in findings if finding["blocking"]]

    assert blocking("origin/rewrite") == []
    clone.git("switch", "-qc", "shorter")
    clone.commit({"essay.md": "# Essay\n"})
    assert "lock" in blocking("shorter")


def test_every_row_is_read_and_written_back_under_the_same_names(release, github):
    """This fails for a field that is renamed or removed, and for a new one that has no default."""
    stored = list(read(release / "rows.json").items())
    for folder in STORIES:
        github.repository.run("fast-import", "--quiet", "--force", stdin=(release / folder / "git.txt").read_bytes())
        for path in github.files(LEDGER_BRANCH):
            if path.startswith("tables/"):
                rows = json.loads(github.read(path, LEDGER_BRANCH)).values()
                stored.append((path.removeprefix("tables/").removesuffix(".json"), list(rows)))
    kinds = surface.tables()
    for table, rows in stored:
        for kind in kinds[table]:
            assert holds(json.loads(msgspec.json.encode(msgspec.convert(rows, list[kind]))), rows), table


def test_the_newest_sample_has_a_row_of_every_table():
    frozen = {table for table, rows in read(RELEASES[-1] / "rows.json").items() if rows}
    assert surface.tables().keys() - frozen == set(), FREEZE


def test_the_newest_sample_has_every_trailer():
    exported = "".join(path.read_text() for path in RELEASES[-1].rglob("git.txt"))
    assert surface.trailers() - set(surface.TRAILER.findall(exported)) == set(), FREEZE


@each("**/keys.json")
def test_no_json_key_is_gone(folder, bot, github, model):
    model.always(answer)
    thaw(folder, github)
    assert set(read(folder / "keys.json")) - surface.json_keys(bot) == set()


@each("*/interface.json")
def test_no_verb_flag_input_or_output_is_gone(folder):
    assert set(read(folder / "interface.json")) - set(surface.interface()) == set()
