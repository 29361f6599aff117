"""Records that wait on the inbox branch are neither lost nor doubled, and undo nothing."""

import pytest

from tests.rounds.goals import weight_goal
from tests.rounds.test_renames import move

NOTE = "registers/pieces/tides.md"
PIECES = {"registers/pieces/README.md": "---\nstages: [idea, draft, final]\n---\n"}


def note(stage="idea", ending=""):
    return {NOTE: f"---\nstage: {stage}\n---\n# Tides\n\nOne.\n\nTwo.\n{ending}"}


def logged(github, folder="contact/"):
    texts = [github.read(path) for path in github.files() if path.startswith(f"{folder}2027")]
    return sorted(text.split("weight: ")[1][:2] for text in texts)


def protect(bot, github, files):
    bot.push(files)
    github.protected = True


def merge_inbox(bot, github, how="merge"):
    [inbox] = bot.pulls("idyll/inbox")
    github.merge(inbox, how)


def test_a_squash_before_the_reply_doubles_nothing(bot, github):
    protect(bot, github, weight_goal())
    comment = github.comment(bot.status, "/idyll log weight=79")
    github.fail(lambda request: request.method == "POST" and request.path.endswith("/comments"))
    bot.job()
    github.recover()
    github.merge(*bot.pulls("idyll/inbox"), "squash", delete_branch=True)
    bot.run()
    assert (logged(github), bot.pulls("idyll/inbox")) == (["79"], [])
    assert "Committed" in bot.reply_to(comment)


@pytest.mark.parametrize(("ending", "kept"), [("squash", ["77", "79"]), ("close", ["77"])])
def test_a_record_that_just_misses_the_pull_request_gets_the_next(bot, github, ending, kept):
    protect(bot, github, weight_goal())
    bot.say("/idyll log weight=79")
    [first] = bot.pulls("idyll/inbox")
    end = {"squash": lambda: github.merge(first, "squash"), "close": lambda: github.close(first)}[ending]
    github.before(lambda request: str(request) == "PUSH refs/heads/idyll/inbox", end)
    bot.say("/idyll log weight=77")
    bot.run()
    merge_inbox(bot, github)
    assert logged(github) == kept


def test_the_pull_request_comes_once_it_is_allowed_and_stays_closed_if_turned_down(bot, github):
    github.actions_may_open_pulls = False
    protect(bot, github, weight_goal())
    bot.say("/idyll log weight=77")
    github.actions_may_open_pulls = True
    bot.run()
    github.close(*bot.pulls("idyll/inbox"))
    bot.run()
    assert [pull.state for pull in bot.pulls("idyll/inbox", "all")] == ["closed"]


def test_a_conflict_costs_neither_the_owner_s_edit_nor_the_record(bot, github):
    protect(bot, github, weight_goal() | PIECES | note())
    bot.say("/idyll set pieces/tides stage=draft")
    bot.push(note("final", "\nThree.\n"))
    assert f"both changed `{NOTE}`" in bot.status.body
    assert "Resolve that" in bot.say("/idyll set pieces/tides due=soon")
    github.protected = False
    bot.say("/idyll set pieces/tides due=soon")
    assert [text in github.read(NOTE) for text in ("stage: final", "due: soon", "Three.")] == [True] * 3
    assert "stage: draft" in github.read(NOTE, "idyll/inbox")


def test_waiting_records_follow_their_idyll_to_another_folder(bot, github):
    files = weight_goal() | PIECES | note()
    protect(bot, github, files)
    bot.say("/idyll log weight=79\n/idyll set pieces/tides stage=draft")
    moved = {f"b/{path}": text for path, text in (files | note(ending="\nThree.\n")).items()}
    bot.push(dict.fromkeys(files) | moved)
    github.forget()
    bot.run()
    assert [str(write) for write in github.writes if "inbox" in write.path] == []
    merge_inbox(bot, github)
    assert (logged(github), logged(github, "b/contact/")) == ([], ["79"])
    assert github.read(f"b/{NOTE}") == note("draft\nsince: 2027-01-10", "\nThree.\n")[NOTE]


def test_after_all_history_is_rewritten_the_inbox_brings_its_records_and_no_old_file(bot, github):
    files = weight_goal()
    protect(bot, github, files | {"diary.txt": "private"})
    bot.say("/idyll log weight=79")
    moved = {f"b/{path}": text for path, text in files.items()}
    github.move_branch("main", github._commit(None, moved, "owner", "Start again"), "owner")
    bot.run()
    merge_inbox(bot, github, "squash")
    assert logged(github, "b/contact/") == ["79"]
    assert [path for path in github.files() if not path.startswith("b/")] == []


@pytest.mark.parametrize("goes_on", [False, True])
def test_a_commit_that_was_dropped_from_history_does_not_come_back_with_the_inbox(bot, github, goes_on):
    bot.push(weight_goal())
    kept = github.tip()
    protect(bot, github, {"diary.txt": "private"})
    bot.say("/idyll log weight=79")
    if goes_on:
        kept = github._commit(kept, {"other.txt": "x"}, "owner", "Go on")
    github.move_branch("main", kept, "owner")
    bot.run()
    merge_inbox(bot, github, "squash")
    assert logged(github) == ["79"]
    assert "diary.txt" not in github.files()


def test_a_record_goes_where_the_goal_is_after_its_move_was_dropped_from_history(bot, github):
    files = {f"a/{path}": text for path, text in weight_goal().items()}
    bot.push(files)
    kept = github.tip()
    protect(bot, github, move(github, "a", "b"))
    bot.say("/idyll log weight=79")
    github.move_branch("main", github._commit(kept, {"other.txt": "x"}, "owner", "Go on"), "owner")
    bot.run()
    [status] = [issue for issue in github.issues if issue.state == "open" and "key=status:" in issue.body]
    bot.say("/idyll log weight=77", on=status)
    merge_inbox(bot, github, "squash")
    assert logged(github, "a/contact/") == ["77", "79"]
    assert [path for path in github.files() if path.startswith("b/")] == []
