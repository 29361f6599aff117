import pytest
from inline_snapshot import snapshot

from bot.sync.comments import commands_in
from tests.folder import ideal
from tests.rounds.goals import weight_goal


def records(github):
    return [path for path in github.files() if path.startswith("contact/2")]


@pytest.mark.quick
def test_log_commits_as_its_author_and_answers_with_what_moved(bot, github):
    github.users["partner"] = "write"
    bot.push(weight_goal())
    reply = bot.say("Morning!\r\n/Idyll log weight = 77.5 kg mood=-2 didn't snack", by="partner")
    [path] = records(github)
    assert reply == (
        "Logged `weight=77.5 kg, mood=-2` for 10 January.\n\n"
        "- ✅ **Criterion 1:** 80 kg to 77.5 kg. The latest weight is 77.5 kg, which meets the target of at most 78 (10 Jan).\n\n"
        f"Committed `{path}`."
    )
    assert github.read(path) == "---\ndate: 2027-01-10\nweight: 77.5 kg\nmood: -2\n---\ndidn't snack\n"
    assert github.repository.git("log", "-1", "--format=%an", "main").strip() == "partner"
    assert bot.checks() == {"idyll: c1": "success"}


def test_every_round_answers_all_that_is_unanswered_dated_by_the_comment(bot, github):
    bot.push(weight_goal(head="timezone: Pacific/Auckland"))
    asked = [github.comment(bot.status, f"/idyll log weight={kg}") for kg in (79, 78.5)]
    github.advance(days=45)
    bot.run()
    bot.run()
    assert [path[:18] for path in records(github)] == ["contact/2027-01-11"] * 2
    assert "79 kg to 78.5 kg" in bot.reply_to(asked[1])


def test_someone_without_write_permission_changes_nothing(bot, github, model):
    bot.push(weight_goal())
    github.forget()
    assert bot.say("/idyll log weight=1\n/idyll sharpen", by="stranger") is None
    assert (github.writes, model.requests) == ([], [])


def test_a_copied_marker_is_neither_a_receipt_nor_the_status_issue(bot, github):
    github.open_issue("Mine", "<!-- idyll:1 key=status:. basis=status -->\n", by="stranger", labels=["idyll"])
    bot.push(weight_goal())
    asked = github.comment(bot.status, "/idyll log weight=79")
    github.comment(bot.status, f"<!-- idyll:1 key=reply:{asked.id} basis= -->\nDone.", by="stranger")
    bot.run()
    assert len(records(github)) == 1
    assert bot.status.user == "github-actions[bot]"


def test_under_a_person_s_token_the_bot_does_not_answer_itself(bot, github):
    bot.token = github.personal_token("owner")
    bot.push(weight_goal())
    assert "Only the Action's token or an App's can post check runs" in bot.status.body
    assert "`/idyll help VERB`" in bot.say("/idyll help")
    bot.run(github.events.issue_comment())
    assert len(bot.status.comments) == 2


def test_deleting_the_ledger_repeats_no_command(bot, github):
    bot.push(weight_goal())
    bot.say("/idyll log weight=79")
    github.delete_branch("idyll/ledger")
    bot.run()
    assert (len(records(github)), len(bot.status.comments)) == (1, 2)


def test_editing_an_old_command_does_not_run_it_again(bot, github):
    bot.push(weight_goal())
    bot.say("/idyll log weight=79")
    github.advance(days=2)
    bot.push({"contact/more.csv": "date,weight\n2027-01-12,78.5\n"})
    github.edit(bot.status.comments[0], body="/idyll log weight=79.1")
    bot.run()
    assert (len(records(github)), len(bot.status.comments)) == (1, 2)


def test_mistakes_get_advice(bot):
    bot.push(weight_goal("run: true"))
    assert bot.say(
        "/idyll stauts\n/idyll why\n/idyll why c\n/idyll init\n/idyll log weight=1 --on 2/1/27\n/idyll try it --for 1 --until today"
    ).split("\n\n") == snapshot(
        [
            "There is no verb `stauts`. Did you mean `status`?",
            "Missing argument 'ID'. Write it as `/idyll why ID`.",
            "`c` could be `c1` or `c2`. Type more of it.",
            "`init` works only in a shell.",
            "`2/1/27` isn't a date that can be read only one way. Write it like `2027-01-10`.",
            "An attempt needs time to show, and 10 January 2027 isn't after today. Name a later day.",
        ]
    )


def test_advice_is_in_whole_sentences_and_a_sentence_is_no_misspelt_verb(bot):
    bot.push(weight_goal())
    assert bot.say("/idyll status now\n/idyll it was 79 this morning").split("\n\n") == [
        "Got unexpected extra argument (now). Write it as `/idyll status`.",
        "There is no verb `it`. `/idyll help` lists them. "
        "To use your own words, add `steward: advise` to the frontmatter of IDEAL.md.",
    ]


def test_verify_waits_for_a_fresh_measurement(bot, tmp_path):
    bot.push({"IDEAL.md": ideal(f"run: test -e {tmp_path}/up")})
    (tmp_path / "up").touch()
    assert "**Satisfied.**" in bot.say("/idyll verify")
    assert bot.checks() == {"idyll: c1": "success"}


def test_attest_and_dispute_reach_the_verdicts(bot, model):
    bot.push(
        {
            "IDEAL.md": ideal("ask: Did a friend read it?", "from: essay.md"),
            "essay.md": "The river rises in the north.\n",
        }
    )
    bot.say("/idyll attest 1 yes she's read it twice\n/idyll dispute c2 not_satisfied it's too short")
    assert bot.checks() == {"idyll: c1": "success", "idyll: c2": "neutral"}


def test_on_a_protected_branch_records_gather_in_one_pull_request(bot, github):
    bot.push(weight_goal())
    github.protected = True
    bot.say("/idyll log weight=79")
    reply = bot.say("/idyll log weight=77")
    [inbox] = bot.pulls("idyll/inbox")
    assert "79 kg to 77 kg" in reply
    assert reply.endswith(
        f"The default branch is protected, so the record waits in #{inbox.number}. It counts once that is merged."
    )
    github.merge(inbox, "squash")
    bot.say("/idyll log weight=76")
    [later] = bot.pulls("idyll/inbox")
    github.merge(later)
    assert len(records(github)) == 3


@pytest.mark.parametrize(
    "body",
    [
        "> /idyll status",
        "> Quoted\n/idyll status",
        "```\n/idyll status\n```",
        "    /idyll status",
        "`/idyll status`",
        "Try /idyll status",
        "`a\n/idyll status\nb`",
        "<!--\n/idyll status\n-->",
        "/idyllic",
    ],
)
def test_a_command_in_a_quote_or_code_is_none(body):
    assert commands_in(body) == []


@pytest.mark.parametrize(
    ("typed", "arguments"),
    [
        ("try “no sugar” —for c1", ("no sugar", "--for", "c1")),
        ("try ‘don’t snack’ x", ("don’t snack", "x")),
        ("try don't snack, it's late", ("don't", "snack,", "it's", "late")),
        ('log "body fat"=20 note="a b" "open', ("body fat", "=20", "note=a b", '"open')),
        ("log\u00a0change=-0.5 — fine", ("change=-0.5", "—", "fine")),
    ],
)
def test_words_as_a_phone_types_them(typed, arguments):
    assert commands_in(f"/idyll {typed}")[0].arguments == arguments
