"""The text below a command is kept, or the reply says that it wasn't."""

from bot.sync.comments import commands_in
from tests.folder import ideal
from tests.rounds.goals import weight_goal

MAIL = '    Dear “you”,  \n--on monday weight=1\n\n---\n\n```\n/idyll status\n```\n> It\'s "late"'


def new_files(github, before):
    return [github.read(path) for path in github.files() if path not in before]


def test_each_command_has_the_text_up_to_the_next():
    commands = commands_in("Hello\r\n/idyll log `a\r\nb`\r\none\r\n\r\ntwo\r\n/idyll status\r\n\r\n/idyll log\rthree")
    assert [command.below for command in commands] == ["one\n\ntwo", "", "three"]


def test_a_long_line_loses_no_word():
    [command] = commands_in("/idyll log " + "word " * 5000)
    assert len(command.arguments) == 5000


def test_log_keeps_it_as_typed(bot, github):
    bot.push(weight_goal())
    before = github.files()
    bot.say(f"/idyll log\n\n{MAIL}\n\n/idyll log weight=79 a mail:\n\n{MAIL}\n")
    assert new_files(github, before) == [
        f"---\ndate: 2027-01-10\n---\n{MAIL}\n",
        f"---\ndate: 2027-01-10\nweight: 79\n---\na mail:\n\n{MAIL}\n",
    ]


def test_verbs_that_end_in_a_note_add_it_to_the_note(bot, github):
    bot.push({"IDEAL.md": ideal("ask: Did a friend read it?", "from: essay.md"), "essay.md": "The river rises.\n"})
    pull = github.open_pull({"a.md": "a\n"})
    before = github.files()
    commands = ["attest c1 yes", "dispute c2 not satisfied", f"override {pull.sha}", "send ."]
    reply = bot.say("".join(f"/idyll {command}\nShe read it twice.\n" for command in commands))
    assert sum("She read it twice." in text for text in new_files(github, before)) == len(commands)
    assert "wasn't used or kept" not in reply


def test_other_verbs_that_record_say_that_it_was_not_kept(bot):
    bot.push(weight_goal() | {"registers/actions/weigh.md": '---\ndo: ["log weight=79"]\n---\n'})
    reply = bot.say("/idyll try walks --for c1 --until 3w\nDaily.\n/idyll weigh\nEarly.\n/idyll status\nThanks.")
    assert reply.count("The text below the command wasn't used or kept.") == 2
