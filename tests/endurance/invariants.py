"""What must hold whenever the bot has had a quiet moment."""

import re
from collections import Counter

from tests.endurance import goal, steward

KEY = re.compile(r"<!-- idyll:1 key=(\S+)")
# For example: - 2027-01-10 Change 7 (PR 4) -> worked. Merged by owner. (for `c2`, `pr-4`)
GRADE = re.compile(r" -> (.*) \(.*`(pr-\d+)`\)$", re.M)


def _keys(posts):
    """Return each post that has a marker, with the marker's key. A stranger's marker is only a copy."""
    return [(post, match[1]) for post in posts if post.user != "stranger" and (match := KEY.match(post.body))]


def no_duplicate(life):
    github = life.github
    keys = Counter(key for item, key in _keys([*github.issues, *github.pulls]) if item.state == "open")
    keys.update((comment.number, key) for comment, key in _keys(github.comments))
    assert max(keys.values()) == 1, keys.most_common(1)


def issues_outlast_new_names(life):
    """The status, each thread and the task of the criterion that is retitled keep the issue that they began with."""
    keys = [key for _, key in _keys(life.github.issues)]
    for kind, expected in (("status:", 1), ("thread:", len(goal.NOTES)), (f":{goal.FIRST_TITLE.lower()}", 1)):
        assert sum(kind in key for key in keys) == expected, keys


def every_pull_is_gated(life):
    gated = {status.sha for status in life.github.statuses}
    assert [pull for pull in life.github.pulls if pull.state == "open" and pull.sha not in gated] == []


def _all_records(life):
    """Return the texts of the records on the default branch and of those that wait in the inbox."""
    records = goal.records(life.github)
    for pull in life.bot.pulls("idyll/inbox"):
        records |= goal.records(life.github, pull.sha)
    return list(records.values())


def each_command_is_heard_once(life):
    records = _all_records(life)
    for command in life.commands:
        is_writers = command.user == "owner"
        reply = life.bot.reply_to(command)
        assert (reply is not None) == is_writers, command
        if command.mark:
            kept = [record for record in records if command.mark in record]
            if "older than the ledger" in (reply or ""):  # It went unanswered for a day, and the ledger was deleted.
                assert life.lost_ledger and (life.github.now - command.posted).days >= 1 and len(kept) <= 1, command
            else:
                assert len(kept) == (is_writers and not command.refused), (command, reply)
            assert all(command.below in record for record in kept), command


def each_reaction_fires_once(life):
    assert sum("drafted: " in record for record in _all_records(life)) == life.drafted


def no_lost_attempt(life):
    github = life.github
    merged = goal.text_of(github, "ATTEMPTS.md")
    assert merged.startswith(life.attempts), "ATTEMPTS.md got shorter"
    life.attempts = merged
    text = _proposed_attempts(life)
    keys = Counter(re.findall(r"`([\w-]+)`\)$", text, re.M))
    assert max(keys.values(), default=1) == 1, keys.most_common(1)

    latest = life.bot.pulls(state="all")[-1]
    if latest.state == "closed" and not latest.merged_at:
        return  # A person has turned these entries down for now.
    for name, record in goal.records(github).items():
        if "-try-" in name:
            mark = re.search(r"mark\w+", record)[0]
            assert f"{mark} -> unclear. Open" in text
    for pull in life.attempted:
        if pull.closed_at and not (life.lost_ledger and (github.now - pull.closed_at).days > 25):
            assert f"pr-{pull.number}" in keys, pull


def _proposed_attempts(life):
    latest = life.bot.pulls(state="all")[-1]
    if latest.merged_at:
        return goal.text_of(life.github, "ATTEMPTS.md")
    return goal.text_of(life.github, "ATTEMPTS.md", latest.sha)


def no_changed_grade(life):
    for grade, key in GRADE.findall(_proposed_attempts(life)):
        assert life.grades.setdefault(key, grade) == grade, (key, life.grades[key], grade)


def no_erased_edit(life):
    refs = ["main", *(pull.sha for pull in life.bot.pulls())]
    texts = "".join(goal.text_of(life.github, "STATE.md", ref) for ref in refs)
    assert [edit for edit in life.edits if edit not in texts] == []


def no_edit_of_a_persons_words(life):
    for number, words in life.peoples_words.items():
        item = life.github.item(number)
        assert (item.title, item.body, item.labels) == words, item
        assert item.state == "open" or not item.closed_by.endswith("[bot]"), item


def no_false_verdict(life):
    """The default branch, and each branch that was pushed to since the last rest, has checks that tell the truth."""
    for branch in ["main", *sorted(life.pushed_branches)]:
        checks = life.bot.checks(life.github.tip(branch))
        for name, truth in goal.true_verdicts(life.github, branch).items():
            assert name in checks, (branch, name, checks)
            assert (checks[name] == "success") == truth, (branch, name, checks)
    life.pushed_branches.clear()
    assert all(check.annotations for check in life.github.checks if check.conclusion == "success")


def the_steward_keeps_its_limits(life):
    records = _all_records(life)
    steward.words_are_kept_once_and_read_at_most_once(life, records)
    steward.limits_hold(life, records)


INVARIANTS = [
    no_duplicate,
    issues_outlast_new_names,
    every_pull_is_gated,
    each_command_is_heard_once,
    each_reaction_fires_once,
    no_lost_attempt,
    no_changed_grade,
    no_erased_edit,
    no_edit_of_a_persons_words,
    no_false_verdict,
    the_steward_keeps_its_limits,
]
