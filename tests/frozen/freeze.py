"""Lives through a short story that uses every stored format, and saves what it leaves: Git, the site and the JSON.

Run `python -m tests.frozen.freeze NAME` when a format gains a version. Never rewrite a sample that was released.
"""

import json
import os
import sys
import tempfile
from pathlib import Path

import click
import msgspec
import yaml

from bot.cli import idyll
from tests.conversation import Bot
from tests.fakes.github import FakeGitHub
from tests.fakes.github.state import Issue, Pull
from tests.fakes.model import KEY, FakeModel
from tests.folder import Folder, ideal

SAMPLES = Path(__file__).parent
VERBS = [
    ["verify"],
    ["status"],
    ["why", "c1"],
    ["next"],
    ["records"],
    ["help"],
    ["audit"],
    ["done"],
    ["round", "--dry-run"],
    ["gate", "--base", "main", "--head", "origin/rewrite"],
]
FOLDER = {
    "IDEAL.md": ideal(
        "measure: latest of weight; target: <= 78 kg",
        "run: grep -q ready app.txt",
        "from: essay.md",
        "from: notes.md",
        "ask: Did a friend read it?; from: essay.md",
        head="timezone: Europe/Paris",
    ),
    "app.txt": "soon\n",
    "essay.md": "# Essay\n\n## Opening\n\nThe river rises in the north.\n",
    "notes.md": "The notes say enough to be quoted.\n",
    "contact/scale.csv": "date,weight (kg)\n2027-01-08,81\n2027-01-09,80\n",
    "registers/actions/weigh.md": "---\nargs: {kg: number}\ndo: ['log weight={kg}', 'wait: review', 'log checked=yes']\n---\nRecord a weight.\n",
    "registers/jobs/README.md": "---\nstages: [applied, interview, closed]\n---\n",
    "registers/workers/fixer.md": "---\nrun: echo ready > app.txt && echo Make it ready\nmay_edit: [app.txt]\n---\n",
}


def story(bot, github):
    bot.push(FOLDER)
    bot.say(
        '/idyll attest c5 yes\n/idyll dispute c4 not_satisfied too thin\n/idyll try Walk --for c1 --until 3w\n/idyll open jobs/acme\n/idyll send . "Check the sources"'
    )
    bot.say('/idyll lock "The opening is settled" --pin essay.md#Opening')
    github.merge(bot.pulls("idyll/lock")[0], "squash")
    github.close(github.open_pull({"app.txt": "nearly\n"}, "A first try", "Criterion: c2"))
    bot.run()
    github.merge(bot.standing)
    github.advance(days=25)
    bot.say("/idyll weigh 79\n/idyll work --for c2")
    github.open_pull(
        {"essay.md": "# Essay\n\n## Opening\n\nThe river has been rewritten.\n"}, "Rewrite", branch="rewrite"
    )
    github.close(next(issue for issue in github.issues if "key=task:.:c4 " in issue.body))
    for _ in range(3):
        bot.run()


def story_of_work(bot, github):
    """Leaves task issues whose briefs have every part, and a job that is queued and not yet ordered."""
    more = {
        "SOUL.md": "Be 'plain', and \"true\". Café ☕\n",
        "INBOX.md": "# Inbox\n\n1. Check the sources\n",
        "ATTEMPTS.md": "- 2027-01-02 Waited -> did not work. No change. (for `c2`, `pr-90`)\n- 2027-01-03 Asked -> unclear\n",
        "registers/rules/short.md": "Keep it short.\n",
        "registers/locks/opening.md": "---\npin: [essay.md#Opening]\n---\nThe opening is settled.\n",
    }
    bot.push(FOLDER | more)
    bot.say("/idyll triage 1 plan It matters")
    github.comment(bot.status, "/idyll loop --for c2 --budget 2")
    bot.job(IDYLL_RESULTS=str(bot.directory))  # a publish job orders nothing


def freeze(sample, story):
    with tempfile.TemporaryDirectory() as scratch, FakeGitHub(Path(scratch, "github")) as github, FakeModel() as model:
        kept = {"PATH": os.environ["PATH"], "HOME": scratch, "ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": model.url}
        os.environ.clear()
        os.environ.update(kept)
        story(bot := Bot(github, Path(scratch)), github)
        sample.mkdir()
        (sample / "git.txt").write_bytes(github.repository.run("fast-export", "--all"))
        site = {"now": github.now, "web": github.server_url, "issues": github.issues, "pulls": github.pulls}
        (sample / "site.json").write_bytes(msgspec.json.format(msgspec.json.encode(site), indent=1))
        if story is not story_of_work:
            (sample / "interface.json").write_text(json.dumps(interface(), indent=1) + "\n")
            (sample / "keys.json").write_text(json.dumps(json_keys(bot), indent=1) + "\n")


def thaw(sample, github):
    site = json.loads((sample / "site.json").read_text())
    site = json.loads(json.dumps(site).replace(site["web"], github.server_url))
    github.repository.run("fast-import", "--quiet", stdin=(sample / "git.txt").read_bytes())
    github.now = msgspec.convert(site["now"], type(github.now))
    github.issues, github.pulls = (
        msgspec.convert(site["issues"], list[Issue]),
        msgspec.convert(site["pulls"], list[Pull]),
    )
    github.items = {item.number: item for item in [*github.issues, *github.pulls]}
    github.comments = sorted(
        (comment for item in github.items.values() for comment in item.comments), key=lambda comment: comment.id
    )
    github.ids = iter(range(6_000_000_000, 7_000_000_000))


def interface():
    """The verbs with their flags, and the action's inputs and outputs."""
    verbs = [idyll.get_command(click.Context(idyll), name) for name in idyll.list_commands(None)]
    action = yaml.safe_load((SAMPLES.parents[1] / "action.yml").read_text())
    flags = [
        f"{verb.name} {flag}"
        for verb in verbs
        for option in verb.params
        for flag in option.opts
        if flag.startswith("-")
    ]
    return flags + [f"{kind}: {name}" for kind in ("inputs", "outputs") for name in action[kind]]


def json_keys(bot):
    """Every key that the verbs print, as a path."""

    def paths(value, path):
        if isinstance(value, dict):
            return [
                found for key, inner in value.items() for found in [f"{path}.{key}", *paths(inner, f"{path}.{key}")]
            ]
        return [found for inner in value for found in paths(inner, path)] if isinstance(value, list) else []

    clone = Folder(bot.checkout("reader"))
    return sorted(
        {path for verb in VERBS for path in paths(clone.json(*verb, today=str(bot.github.now.date())), verb[0])}
    )


if __name__ == "__main__":
    freeze(SAMPLES / sys.argv[1], story)
    freeze(SAMPLES / sys.argv[1] / "work", story_of_work)
