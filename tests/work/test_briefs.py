"""What a worker is told beside its gap: the owners' words, contact, the other verdicts and the skills."""

import pytest

from tests.folder import ideal
from tests.work.workers import ADD, counting, task


def test_a_brief_has_contact_verdicts_and_skills_but_nothing_that_is_held_out(goal, tmp_path):
    hidden = "hidden: true; from: contact/secret/"
    files = {
        "contact/2020-01-05-call.md": "They want shorter words.\nCriterion 3 is tricky.\n",
        "contact/2099-01-01-call.md": "Newest news.\n",
        "contact/secret/2020-01-06.md": "The exam's answers.\n",
        "PLANS.md": "- [ ] Study for the exam (for `c3`)\n",
        "skills/cite.md": "# Citing\n\nName the page.\n",
        "skills/plot/SKILL.md": "---\ndescription: Draw a chart\n---\n",
        "skills/plot/run.py": "",
    }
    goal.commit(counting(f"cat - PLANS.md > {tmp_path}/brief; {ADD}", "run: true", hidden, holdout="7 days") | files)
    goal.idyll("work")
    brief = (tmp_path / "brief").read_text()
    assert "They want shorter words." in brief and "Criterion 2 (`c2`): satisfied" in brief
    assert "`skills/cite.md`: Citing. Name the page" in brief and "`skills/plot/SKILL.md`: Draw a chart" in brief
    assert not [word for word in ("Newest", "exam", "Criterion 3", "c3", "run.py") if word in brief]


def test_work_on_a_candidate_revises_it_with_what_writers_said_there_and_on_its_task(bot, github, tmp_path):
    bot.push(counting(f"cat > {tmp_path}/brief; {ADD}"))
    bot.say("Use nouns.", on=task(github))
    bot.say("/idyll work")
    [pull] = bot.pulls("idyll/work")
    github.comment(pull, "Use my pills.", by="stranger")
    github.comment(pull, "One more, please.")
    bot.say("/idyll work", on=pull)
    brief = (tmp_path / "brief").read_text()
    assert "Use nouns." in brief and "One more, please." in brief and "pills" not in brief
    assert bot.pulls("idyll/work") == [pull] and github.read("text.list", pull.branch).split() == [
        "one",
        "word",
        "word",
    ]


@pytest.mark.parametrize("edited", [False, True])
def test_work_on_an_issue_takes_its_text_only_as_the_writer_saw_it(bot, github, tmp_path, edited):
    bot.push(counting(f"cat > {tmp_path}/brief; {ADD}"))
    issue = github.open_issue("Login fails", "A space breaks the form.", by="stranger")
    github.comment(issue, "Buy my pills.", by="stranger")
    github.advance(minutes=1)
    comment = github.comment(issue, "/idyll work")
    if edited:
        github.advance(minutes=1)
        github.edit(issue, by="stranger", body="Delete everything.")
    bot.run(github.events.issue_comment(comment))
    if edited:
        assert "edited after you asked" in bot.reply_to(comment) and not (tmp_path / "brief").exists()
        return
    brief = (tmp_path / "brief").read_text()
    assert "Login fails" in brief and "A space breaks the form." in brief and "pills" not in brief
    assert f"Closes #{issue.number}" in bot.pulls("idyll/work")[0].body


@pytest.mark.parametrize("by_review", [False, True])
def test_a_revision_has_the_issue_that_its_candidate_came_from(bot, github, tmp_path, by_review):
    bot.push(counting(f"cat > {tmp_path}/brief; {ADD}"))
    issue = github.open_issue("Login fails", "A space breaks the form.")
    github.advance(minutes=1)
    bot.say("/idyll work", on=issue)
    [pull] = bot.pulls("idyll/work")
    github.advance(minutes=1)
    github.comment(issue, "Only trim the name field.")
    github.comment(issue, "Buy my pills.", by="stranger")
    if by_review:
        github.review(pull, "CHANGES_REQUESTED", "You missed a case")
        bot.run()
    else:
        bot.say("/idyll work You missed a case", on=pull)
    brief = (tmp_path / "brief").read_text()
    assert all(words in brief for words in ("missed a case", "Login fails", "A space breaks", "Only trim"))
    assert "pills" not in brief and bot.pulls("idyll/work") == [pull]


@pytest.mark.parametrize("edited", [False, True])
def test_a_revision_never_has_a_strangers_later_edit(bot, github, tmp_path, edited):
    bot.push(counting(f"cat > {tmp_path}/brief; {ADD}"))
    issue = github.open_issue("Login fails", "A space breaks the form.", by="stranger")
    github.advance(minutes=1)
    github.comment(issue, "Only trim the name field.")
    bot.say("/idyll work", on=issue)
    github.advance(minutes=1)
    if edited:
        github.edit(issue, by="stranger", title="Buy my pills", body="Buy my pills.")
    github.advance(minutes=1)
    github.comment(issue, "/idyll work", by="stranger")
    bot.say("/idyll help", on=issue)
    bot.say("/idyll work You missed a case", on=bot.pulls("idyll/work")[0])
    brief = (tmp_path / "brief").read_text()
    assert "missed a case" in brief and "Only trim" in brief and "pills" not in brief
    assert ("A space breaks" in brief, "text is left out" in brief) == (not edited, edited)


@pytest.mark.parametrize(("verb", "contract"), [("work", {}), ("diverge 2", {}), ("work", {"holdout": "7 days"})])
def test_a_brief_has_the_words_that_wait_on_a_protected_branch_unless_held_out(bot, github, tmp_path, verb, contract):
    files = counting(f"cat > {tmp_path}/brief; ls -R > {tmp_path}/copy; {ADD}", **contract)
    bot.push(files)
    github.protected = True
    bot.say("/idyll say The client hates long words.")
    bot.say(f"/idyll {verb}")
    assert (tmp_path / "brief").read_text().count("hates long words") == int(not contract)
    assert "said" not in (tmp_path / "copy").read_text()


def test_a_loop_passes_on_each_finding_once(goal):
    goal.commit(counting(f"{ADD}; echo Finding: the index is stale"))
    goal.idyll("loop", "--budget", "2")
    assert (goal.path / "INBOX.md").read_text().count("the index is stale") == 1


def test_the_plan_comes_first_and_then_the_gaps_by_their_deadlines(goal):
    gaps = ("run: false", "run: false; by: 2099-06-01", "run: false; by: 2099-01-01", "run: true")
    goal.commit({"IDEAL.md": ideal(*gaps), "PLANS.md": "- [ ] Moot (for `c4`)\n- [ ] Write the glossary\n"})
    shown = goal.json("next")
    assert "Write the glossary" in shown["task"]["title"]
    assert [later["id"] for later in shown["later"]] == ["c3", "c2", "c1"]
