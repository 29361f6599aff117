"""No one commit, branch or pull request stops the rounds."""

import pytest

from tests.folder import ideal
from tests.gate.goals import LATEST, state

QUIET = {"IDEAL.md": ideal(LATEST), "contact/2027-01-02.md": "weight: 80\n"}
FINE = b"A <a@b.c> 1799582400 +0000"


def write(github, kind, content):
    return (
        github.repository.run("hash-object", "-t", kind, "-w", "--literally", "--stdin", stdin=content).decode().strip()
    )


def odd_commit(github, author=FINE, message=b"Try\n", mode=b"100644", name=b"a.md", parent=True):
    """A commit on the default branch's tip that adds one entry to its tree."""
    blob = write(github, "blob", b"\xff\0weight: 1e999999\n")
    listing = github.repository.run("ls-tree", "-z", github.tip())
    kind = {b"160000": b"commit"}.get(mode, b"blob")
    kept = b"".join(line + b"\0" for line in listing.split(b"\0") if line and not line.endswith(b"\t" + name))
    entry = b"%b %b %b\t%b\0" % (mode, kind, (github.tip() if kind == b"commit" else blob).encode(), name)
    tree = github.repository.run("mktree", "-z", stdin=kept + entry).strip()
    parents = b"parent %b\n" % github.tip().encode() if parent else b""
    return write(github, "commit", b"tree %b\n%bauthor %b\ncommitter %b\n\n%b" % (tree, parents, author, FINE, message))


@pytest.mark.parametrize(
    "oddity",
    [
        {"author": b"A <a@b.c> 253402300799 -2359", "message": b"\xff\n\nIdyll-Worker: ../../registers/workers/w.md\n"},
        {"author": b"A <a@b.c> 1799582400 +5100", "name": b"\xff\n.md"},
        {"name": b"IDEAL.md", "mode": b"160000"},
        {"name": b"ATTEMPTS.md", "mode": b"120000"},
        {"parent": False, "message": b""},
    ],
    ids=["year 9999", "zone and name", "submodule", "link", "no parent"],
)
def test_an_odd_commit_holds_up_nothing_else(bot, github, oddity):
    bot.push(QUIET)
    pull = github.open_pull({"a.md": "a\n"}, body="Criterion: c1", by="stranger", fork=True)
    github.move_head(pull, odd_commit(github, **oddity))
    github.repository.run("update-ref", "--stdin", stdin=b"create refs/heads/odd-\xff %b\n" % pull.sha.encode())
    github.move_branch("odd", pull.sha, "owner")
    other = github.open_pull({"b.md": "b\n"})
    assert bot.run().code == 0
    assert state(github, other) == "success" and state(github, pull)
    github.close(pull)
    assert bot.push({"c.md": "c\n"}).code == 0
    assert bot.checks() == {"idyll: c1": "neutral"}
