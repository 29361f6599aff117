"""Lives through the stories, and saves what they leave: Git, the site, the ledger's rows and the JSON keys.

Run `python -m tests.frozen.freeze VERSION` for a release that stores something new. Never rewrite a released sample.
"""

import json
import os
import shutil
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import msgspec

from bot.core.paths import LEDGER_BRANCH
from bot.llm.client import ModelClient
from bot.sync.ledger import Ledger
from tests.conftest import GIT_CONFIG
from tests.conversation import Bot
from tests.fakes.github import FakeGitHub
from tests.fakes.github.state import Issue, Pull
from tests.fakes.model import FakeModel
from tests.frozen.stories import STORIES, answer
from tests.frozen.surface import ROOT, interface, json_keys, key_paths

SAMPLES = Path(__file__).parent


def freeze(sample):
    """Write a sample. Nothing is written unless every story ends well."""
    if sample.exists():
        sys.exit(f"The sample {sample.name} exists. Delete it first, unless it was released.")
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch, "sample")
        rows = {}
        keys = set()
        for folder, story in STORIES.items():
            with stage(Path(scratch, story.__name__)) as (bot, model):
                with noting_rows(rows):
                    story(bot, bot.github, model)
                save(draft / folder, bot.github)
                new_keys = json_keys(bot) - keys
            write_json(draft / folder / "keys.json", sorted(new_keys))
            keys |= new_keys
        write_json(draft / "rows.json", {table: fewest(rows[table]) for table in sorted(rows)})
        write_json(draft / "interface.json", interface())
        for path in draft.rglob("*.*"):
            for place in (scratch, ROOT, sys.prefix):
                assert f"{place}/" not in path.read_text(), f"{path.name} names {place}"
        shutil.copytree(draft, sample)


@contextmanager
def stage(home):
    """Set up the fakes, out of reach of the machine's settings and credentials."""
    home.mkdir()
    (home / ".gitconfig").write_text(GIT_CONFIG)
    kept = {"PATH": os.environ["PATH"], "HOME": str(home), "TZ": "UTC", "GIT_CONFIG_NOSYSTEM": "1"}
    with (
        FakeModel() as model,
        patch.dict(os.environ, kept | model.environment, clear=True),
        FakeGitHub(home / "github") as github,
        usual_cache_keys(),
    ):
        model.always(answer)
        yield Bot(github, home), model


def usual_cache_keys():
    """Cache answers as those of Anthropic's own API are. The fake's port would give each run other keys."""
    return patch.object(ModelClient, "cache_key", lambda _, key, second=False: key)


def noting_rows(rows):
    """Gather each row that the ledger is about to save, by table, since many last for only a round."""
    files = Ledger._files

    def noting(ledger, notes):
        changed = files(ledger, notes)
        for path, data in changed.items():
            if path.startswith("tables/"):
                rows.setdefault(Path(path).stem, []).extend(json.loads(data).values())
        return changed

    return patch.object(Ledger, "_files", noting)


def fewest(rows):
    """Keep the longest row, and each other that fills in one more field."""
    kept = []
    filled = set()
    for row in sorted(rows, key=lambda row: -len(str(row))):
        fields = {path for path, value in key_paths(row) if value}
        if not kept or fields - filled:
            kept.append(row)
            filled |= fields
    return kept


def save(folder, github):
    """Save Git and the site. Only the ledger's last commit is ever read, so the earlier ones are left out."""
    git = github.repository
    ledger = f"refs/heads/{LEDGER_BRANCH}"
    [last] = git.log("-1", ledger)
    people = {"author": last.author, "committer": last.committer}
    git.git(
        "update-ref", ledger, git.commit(parents=[], tree=last.tree, message=last.message, when=github.now, **people)
    )
    folder.mkdir(parents=True)
    (folder / "git.txt").write_bytes(git.run("fast-export", "--all"))
    site = {"now": github.now, "web": github.server_url, "issues": github.issues, "pulls": github.pulls}
    write_json(folder / "site.json", site)


def write_json(path, value):
    path.write_bytes(msgspec.json.format(msgspec.json.encode(value), indent=1) + b"\n")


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


if __name__ == "__main__":
    freeze(SAMPLES / sys.argv[1])
