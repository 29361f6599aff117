"""Steps in which people change the repository: pushes, pull requests, new names and odd history."""

from posixpath import join

from tests.endurance import goal

AIMS = {"app.txt": "Criterion: c2", "essay.md": "Criterion: c3"}
OWN_FILES = (
    "IDEAL.md",
    "STATE.md",
    "ATTEMPTS.md",
    "PLANS.md",
    "MEMORY.md",
    "app.txt",
    "essay.md",
    "contact/",
    "registers/",
)
ODD_AUTHORS = [
    b"A <a@example.com> 1799582400 +5100",
    b"A <a@example.com> 999999999999 +0000",
    b"A <a@example.com> 0 -1200",
    b"Ren\xe9 <ren\xe9@example.com> 1799582400 +0000",
    b" <> 1799582400 +0000",
]
ODD_MESSAGES = [b"", b"Caf\xe9\n", b"Try\n\nIdyll-Worker: w\n", b"Try\n\nIdyll-Command: none\n"]


def _edit(life):
    """Return a file's name and its new text."""
    edits = [
        ("app.txt", life.dice.choice(["ready\n", "soon\n"])),
        ("essay.md", life.dice.choice([goal.GOOD, goal.POOR])),
        (f"notes/{life.step}.md", "Unrelated.\n"),
    ]
    return life.dice.choice(edits)


def _in_goal(life, name, ref=None):
    return join(goal.folder(life.github, ref), name)


def push(life):
    name, text = _edit(life)
    life.github.push({_in_goal(life, name): text}, message=f"Step {life.step}")
    return name, text


def push_to_branch(life):
    """Push to a branch that has no pull request."""
    branch = life.dice.choice(["side-1", "side-2"])
    name, text = _edit(life)
    path = _in_goal(life, name, life.github.branch_tip(branch))
    life.github.push({path: text}, branch, message=f"Step {life.step}")
    life.pushed_branches.add(branch)
    return branch, name, text


def propose(life):
    name, text = _edit(life)
    files = {_in_goal(life, name): text, f"drafts/{life.step}.md": "A draft.\n"}
    by = life.dice.choice(["owner"] * 4 + ["stranger"])
    pull = life.github.open_pull(files, f"Change {life.step}", AIMS.get(name, ""), by=by, fork=by == "stranger")
    if name in AIMS:
        life.attempted.append(pull)
    return pull.number, name, text, by


def decide(life):
    github = life.github
    pulls = [pull for pull in github.pulls if pull.state == "open"]
    if not pulls:
        return None
    pull = life.dice.choice(pulls)
    how = life.dice.choice(["merge", "squash", "rebase", "close"])
    if how == "close" and pull.branch != "idyll/inbox":
        github.close(pull)
        if pull.branch == "idyll/state":
            life.edits = [edit for edit in life.edits if edit in goal.text_of(github, "STATE.md")]
    elif _can_merge(github, pull):
        if how == "close" or (how == "rebase" and len(github.commits(f"main..{pull.sha}")) > 1):
            how = "merge"
        github.merge(pull, how, delete_branch=life.dice.random() < 0.5)
    else:
        how = "left open"
    return pull.number, pull.branch, how


def _can_merge(github, pull):
    """Return whether it has no conflict, and puts none of the goal's files in a folder that the goal has left."""
    tree = github.repository.merged_tree(github.tip(), pull.sha)
    if not tree:
        return False
    home = goal.folder(github)
    own_paths = [path for path in github.files(tree) if any(name in path for name in OWN_FILES)]
    return all(path.startswith(tuple(join(home, name) for name in OWN_FILES)) for path in own_paths)


def edit_state(life):
    for pull in life.bot.pulls():
        line = f"A person's line {life.step}."
        path = _in_goal(life, "STATE.md", pull.sha)
        text = f"{life.github.read(path, pull.sha)}\n{line}\n"
        amend = life.dice.random() < 0.5
        life.github.push_to(pull, {path: text}, "owner", amend=amend)
        life.edits.append(line)
        return line, amend
    return None


def draft_piece(life):
    """Move a note to the stage that has a reaction."""
    if life.drafted < len(goal.NOTES):
        life.github.push({_in_goal(life, goal.NOTES[life.drafted]): goal.note("draft")})
        life.drafted += 1
    return life.drafted


def move_folder(life):
    github = life.github
    old = goal.folder(github)
    new = life.dice.choice([folder for folder in ("", "a", "goals/b") if folder != old])
    paths = [path for path in github.files() if path.startswith(tuple(join(old, name) for name in OWN_FILES))]
    moved = {join(new, path.removeprefix(join(old, ""))): github.read(path) for path in paths}
    github.push(dict.fromkeys(paths) | moved, message="Move the goal")
    return new


def retitle(life):
    title = f"{goal.FIRST_TITLE} {life.step}"
    life.github.push({_in_goal(life, "IDEAL.md"): goal.ideal_md(title)})
    return title


def rewrite_history(life):
    """Give the default branch's last commits, or all of them, another author, and push that by force."""
    github = life.github
    count = life.dice.choice([1, 4, -1])
    rewritten = {}
    for old in github.repository.log("--topo-order", "--reverse", f"--max-count={count}", "main"):
        rewritten[old.sha] = github.repository.commit(
            parents=[rewritten.get(parent, parent) for parent in old.parents],
            tree=old.tree,
            message=old.message,
            author=f"Author {life.step} <author@example.com>",
            committer=old.committer,
            when=github.now,
        )
    github.move_branch("main", rewritten[github.tip()], "owner")
    return count


def odd_commit(life):
    """Make a commit with an odd date, author, message or file name, on the default branch or in a pull request."""
    github = life.github
    name = life.dice.choice(["caf\udce9", "cafe\u0301", "two\nlines", "-rf"])
    pull = None
    files = {f"drafts/{name}-{life.step}.md": "A draft.\n"}
    if life.dice.random() < 0.5:
        pull = github.open_pull(files, "An odd change", "Criterion: c1", by="stranger", fork=True)
        life.attempted.append(pull)
        plain = pull.sha
    else:
        plain = github.push(files)

    author = life.dice.choice(ODD_AUTHORS)
    message = life.dice.choice(ODD_MESSAGES)
    headers = github.repository.run("cat-file", "commit", plain).partition(b"\nauthor ")[0]
    raw = b"%b\nauthor %b\ncommitter %b\n\n%b" % (headers, author, author, message)
    odd = (
        github.repository.run("hash-object", "-t", "commit", "-w", "--literally", "--stdin", stdin=raw).decode().strip()
    )
    if pull:
        github.move_head(pull, odd)
    else:
        github.move_branch("main", odd, "owner")
    return pull and pull.number, name, author, message
