"""Steps in which people write: commands, wherever one may stand, and issues of their own."""

from dataclasses import dataclass
from datetime import datetime

from bot.adapters.github_posts import DESCRIPTION_IDS, LINE_COMMENT_IDS, REVIEW_IDS
from tests.fakes.github import shapes


@dataclass
class Command:
    """A post that holds a command. `mark` is a word, and `below` a text, that its record must hold."""

    id: int
    number: int
    user: str
    mark: str = ""
    below: str = ""
    refused: bool = False
    """It was answered while GitHub refused every push."""
    posted: datetime | None = None


def _in_comment(life, text, by):
    comment = life.github.comment(life.dice.choice([*life.github.issues, *life.github.pulls]), text, by=by)
    return Command(comment.id, comment.number, by)


def _in_review(life, text, by):
    pull = life.dice.choice(life.github.pulls)
    review = life.github.review(pull, "COMMENTED", text, by=by)
    return Command(REVIEW_IDS + review.id, pull.number, by)


def _in_inline_comment(life, text, by):
    pull = life.dice.choice(life.github.pulls)
    review = life.github.review(pull, "COMMENTED", by=by, comments=[("STATE.md", 1, text)])
    return Command(LINE_COMMENT_IDS + review.comments[0].id, pull.number, by)


def _in_issue(life, text, by):
    return _description(life, life.github.open_issue("Today", text, by=by))


def _in_pull(life, text, by):
    files = {f"drafts/{life.step}.md": "A draft.\n"}
    return _description(life, life.github.open_pull(files, "A draft", text, by=by, fork=by == "stranger"))


def _description(life, item):
    life.remember_words(item)
    return Command(DESCRIPTION_IDS + shapes.issue(life.github, item)["id"], item.number, item.user)


PLACES = [_in_comment, _in_comment, _in_comment, _in_review, _in_inline_comment, _in_issue, _in_pull]


def post(life):
    if life.dice.random() < 0.4:
        return log(life, _author(life))
    mark = f"mark{life.step}x"
    texts = [f"/idyll try {mark} --for c1 --until 3d", "/idyll status", "/idyll why c2", "/idyll stauts", "A remark."]
    text = life.dice.choice(texts)
    place = life.dice.choice(PLACES)
    command = place(life, text, _author(life))
    if mark in text:
        command.mark = mark
    if text.startswith("/"):
        _expect(life, command)
    return place.__name__, command, text


def log(life, by):
    mark = f"mark{life.step}x"
    below = life.dice.choice(["", f"Dear “you”,  \n--on monday km={life.step}\n\n---\n\n```\n/idyll status\n```"])
    place = life.dice.choice(PLACES)
    command = place(life, f"/idyll log weight={life.dice.randint(76, 81)} {mark}\n\n{below}", by)
    command.mark = mark
    command.below = below
    _expect(life, command)
    return place.__name__, command


def _expect(life, command):
    command.posted = life.github.now
    life.commands.append(command)


def _author(life):
    return life.dice.choice(["owner", "owner", "owner", "stranger"])


def open_issue(life):
    """Open a person's issue that looks like one of the bot's. A stranger's has the marker too."""
    original = life.dice.choice([issue for issue in life.github.issues if issue.user.endswith("[bot]")])
    by = _author(life)
    body = original.body
    if by == "owner":
        body = "My own words."
    life.remember_words(life.github.open_issue(original.title, body, by=by))
    return by, original.title
