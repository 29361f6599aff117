"""Goals that have grown, and ways to talk to their threads."""

from bot.adapters.install import Installation
from tests.folder import ideal
from tests.install.tools import ROOT


def starter(name):
    return {path: blob.read().decode() for path, blob in Installation(ROOT).starters()[name].files.items()}


def action(*steps, args="", about=""):
    lines = "".join(f"  - {step}\n" for step in steps)
    return f"---\n{f'args: {args}' if args else ''}\ndo:\n{lines}---\n{about}\n"


def typed(more="", stages="[idea, draft, final]"):
    return {
        "IDEAL.md": ideal("measure: count; from: registers/pieces/; where: stage = final; target: >= 1"),
        "registers/pieces/README.md": f"---\nstages: {stages}\n{more}\n---\n",
    }


def issue(github, title):
    [found] = [issue for issue in github.issues if issue.title.startswith(title)]
    return found


def posts(bot, issue):
    """What the bot has said on an issue."""
    return [bot.read(comment) for comment in issue.comments if comment.body.startswith("<!-- idyll")]


def records(github, folder="contact/"):
    return [github.read(path) for path in github.files() if path.startswith(folder) and "/idyll/" not in path]


def settle(bot, github):
    """Rounds until the cursor has passed everything, and then empty logs."""
    for _ in range(2):
        github.advance(hours=3)
        bot.run()
    github.forget()
