"""A merge locks the sentences that made a prose criterion hold, and nothing else."""

import pytest

from bot.core.snapshot import Snapshot
from bot.locks.lock import read_lock
from bot.locks.sentences import new_sentences
from tests.fakes.model import verdict
from tests.folder import ideal
from tests.gate.goals import gated
from tests.work.workers import counting, reports, task, worker

LOCK = "registers/locks/c1.md"
SCENE = "At dawn the road is mine."
ESSAY = "I walk a lot. Studies show\nthat it helps.\n"
SETTLE = f"sed -i 's/I walk a lot./{SCENE}/' essay.md; echo Open with a scene"


@pytest.fixture(autouse=True)
def judge(model):
    def answer(request):
        if "At dawn" in request.files.get("essay.md", ""):
            return verdict("satisfied")
        return verdict("not_satisfied")

    model.always(answer)


def essay(script=SETTLE, *criteria):
    return {"IDEAL.md": ideal("from: essay.md", *criteria), "essay.md": ESSAY} | worker(script, may_edit="['*.md']")


def locked_words(text):
    return [passage.text for passage in read_lock(Snapshot().with_changes({LOCK: text}), ".", LOCK).passages]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Old\nwords. New “words.” More old.", ["New “words.”"]),
        ("Ask Dr. Who, e.g. at 3.5 past. Old words.", ["Ask Dr. Who, e.g. at 3.5 past."]),
        ("---\ntitle: New\n---\n# New\n\n```\nnew()\n```\n\n<!-- New. -->\n", []),
        ("- Old words.\n- A new\n  item\n\n> A new\n> quotation.", ["A new item", "A new quotation."]),
        ("新しい。古い。", ["新しい。", "古い。"]),
    ],
)
def test_which_sentences_are_new(text, expected):
    base = Snapshot().with_changes({"e.md": "Old words. More old.\n"})
    assert new_sentences(base, base.with_changes({"e.md": text}), "e.md", text) == expected


def test_a_shell_locks_the_changed_sentence_of_the_evidence(goal):
    goal.commit(essay(f"echo Aside. > other.md; {SETTLE}"))
    branch = goal.json("work")["branch"]
    assert locked_words(goal.git("show", f"{branch}:{LOCK}")) == [SCENE]


def test_partial_progress_locks_nothing(goal):
    goal.commit(essay("echo Still dull. >> essay.md; echo Add"))
    assert goal.git("diff", "--name-only", "main", goal.json("work")["branch"]) == "essay.md"


def test_the_pull_request_opens_with_its_lock_and_is_measured_once(bot, github):
    bot.push(essay(SETTLE, "run: true"))
    bot.say("/idyll work")
    [pull] = bot.pulls("idyll/work/")
    assert locked_words(github.read(LOCK, pull.branch)) == [SCENE]
    assert SCENE in pull.body and "/idyll unlock" in pull.body
    assert {status.sha for status in github.statuses if status.sha != bot.standing.sha} == {pull.sha}


def test_a_revision_that_unsettles_it_withdraws_the_lock(bot, github):
    bot.push(essay(f"if grep -q dawn essay.md; then sed -i s/dawn/noon/ essay.md; else {SETTLE}; fi"))
    bot.say("/idyll work")
    [pull] = bot.pulls("idyll/work/")
    github.review(pull, "CHANGES_REQUESTED", "Later in the day")
    bot.run()
    assert "noon" in github.read("essay.md", pull.branch)
    assert LOCK not in github.files(pull.branch)


def test_a_worker_may_not_change_the_soul(goal):
    goal.commit(counting("echo Anything goes. > SOUL.md", may_edit="['**']") | {"SOUL.md": "Never lie.\n"})
    assert "`SOUL.md` holds the principles" in goal.json("work")["failure"]


def test_a_persons_change_to_the_soul_is_shown(goal):
    [finding] = gated(goal, {"IDEAL.md": ideal("run: true")}, {"SOUL.md": "Be brief.\n"})["findings"]
    assert (finding["path"], finding["blocking"]) == ("SOUL.md", False)


def test_a_comment_takes_the_lock_off_for_good(bot, github):
    bot.push(essay())
    bot.say("/idyll work")
    [pull] = bot.pulls("idyll/work/")
    assert bot.say("/idyll unlock", on=pull).startswith("**Merging this locks nothing.**")
    github.merge(pull)
    bot.run()
    assert LOCK not in [*github.files(), *github.files("idyll/state")]


def merge_a_persons_scene(bot, github):
    bot.push(essay())
    pull = github.open_pull({"essay.md": ESSAY.replace("I walk a lot.", SCENE)})
    bot.run()
    github.merge(pull)
    bot.run()


def test_the_lock_of_a_persons_merge_is_offered_in_the_standing_pull_request(bot, github):
    merge_a_persons_scene(bot, github)
    assert SCENE in bot.standing.body and LOCK not in github.files()
    github.forget()
    bot.run()
    assert github.writes == []
    github.merge(bot.standing)
    assert locked_words(github.read(LOCK)) == [SCENE]


def test_an_offer_that_is_taken_off_is_not_made_again(bot, github):
    merge_a_persons_scene(bot, github)
    bot.say("/idyll unlock", on=bot.standing)
    assert LOCK not in github.files("idyll/state") and "/idyll unlock" not in bot.standing.body
    github.merge(bot.standing)
    bot.run()
    assert bot.pulls() == []


def test_diverge_shows_the_rival_passages_and_a_line_that_selects(bot, github):
    bot.push(essay(f"if [ $IDYLL_TRY = 2 ]; then {SETTLE}; else printf 'Dull.\\n\\nDuller.\\n' > essay.md; fi"))
    bot.say("/idyll diverge 2")
    dull, vivid = bot.pulls("idyll/work/")
    [table] = reports(bot, task(github))
    assert f"| 1 | Dull. `{dull.number}:essay.md:L1` | {SCENE}" in table
    assert "| Findings | " in table and "| **None: it holds.** |" in table
    line = table.rpartition("\n")[2].strip("`")
    assert line == f"/idyll select {vivid.number}:essay.md:L1-2"
    bot.say(f"{line} {dull.number}:essay.md:L3")
    [selection] = bot.pulls("idyll/select/")
    assert github.read("essay.md", selection.branch) == ESSAY.replace("I walk a lot.", SCENE) + "\nDuller.\n"


def test_a_brief_quotes_the_locked_words(goal):
    goal.commit(essay() | {LOCK: "---\npassage: I walk a lot.\n---\nIt stays.\n"})
    assert "It stays. Keep these words as they are: “I walk a lot.”" in " ".join(goal.idyll("next").out.split())
