"""The bare repository. Its refs are never packed, so reading one starts no process."""

import functools
import os
import subprocess
from dataclasses import dataclass

GIT_ENV = {"PATH": os.environ["PATH"], "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "LC_ALL": "C"}
CONFIG = """\
[core]
bare = true
fsync = none
[gc]
auto = 0
[pack]
threads = 1
[receive]
autogc = false
hideRefs = refs/pull
[uploadpack]
allowFilter = true
allowAnySHA1InWant = true
"""


class Executable(str):
    """A file's text, committed with mode 755."""


class Symlink(str):
    """A link's target."""


@dataclass(frozen=True)
class Commit:
    sha: str
    tree: str
    parents: list[str]
    author: str
    """`Name <address>`, as is the committer."""
    committer: str
    message: str


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def _data(content):
    return b"data %d\n%b\n" % (len(as_bytes(content)), as_bytes(content))


def _change(path, content):
    quoted = '"' + path.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
    if content is None:
        return f"D {quoted}\n".encode()
    mode = {Executable: 100755, Symlink: 120000}.get(type(content), 100644)
    return f"M {mode} inline {quoted}\n".encode(errors="surrogateescape") + _data(content)


class Repository:
    def __init__(self, path, default_branch):
        self.path = path
        self._known = set()
        self.recall = functools.cache(self.git)
        """`git`, for a question about commits that are named by SHA, whose answer never changes."""
        for folder in ("objects/pack", "refs/heads"):
            (path / folder).mkdir(parents=True)
        (path / "HEAD").write_text(f"ref: refs/heads/{default_branch}\n")
        (path / "config").write_text(CONFIG)

    def run(self, *args, stdin=b"", check=True):
        done = subprocess.run(["git", "--git-dir", self.path, *args], input=stdin, env=GIT_ENV, capture_output=True)
        assert not (check and done.returncode), f"git {' '.join(args)}: {done.stderr.decode()}"
        return None if done.returncode else done.stdout

    def git(self, *args, check=True):
        """Its output as text; None if it failed and `check` is off."""
        output = self.run(*args, check=check)
        return None if output is None else output.decode().strip()

    def ref(self, name):
        file = self.path / name
        return file.read_text().strip() if os.path.isfile(file) else None  # noqa: PTH113 (a name may be too long)

    def refs(self, prefix="refs/"):
        names = (file.relative_to(self.path).as_posix() for file in (self.path / "refs").rglob("*"))
        wanted = sorted(name for name in names if name.startswith(prefix) and not name.endswith(".lock"))
        return {name: sha for name in wanted if (sha := self.ref(name))}

    def set_ref(self, name, sha):
        draft = self.path / f"{name}.lock"
        draft.parent.mkdir(parents=True, exist_ok=True)
        draft.write_text(f"{sha}\n")
        draft.replace(self.path / name)

    def resolve(self, revision):
        """The commit that a branch, ref, SHA or expression names, or None."""
        if revision in self._known:
            return revision
        sha = self.ref(f"refs/heads/{revision}")
        sha = sha or self.git("rev-parse", "-q", "--verify", "--end-of-options", f"{revision}^{{commit}}", check=False)
        if sha:
            self._known.add(sha)
        return sha

    def commit(self, *, parents, message, author, committer, when, tree=None, files=None):
        """Store a commit of `tree` (else the first parent's) with `files` changed. No ref moves."""
        stamp, scratch = f"{int(when.timestamp())} +0000", "refs/scratch"
        script = f"commit {scratch}\nmark :1\nauthor {author} {stamp}\ncommitter {committer} {stamp}\n".encode()
        script += _data(message.rstrip("\n") + "\n")
        script += "".join(f"{'merge' if n else 'from'} {parent}\n" for n, parent in enumerate(parents)).encode()
        script += f'M 040000 {tree} ""\n'.encode() if tree else b""
        script += b"".join(_change(path, content) for path, content in (files or {}).items())
        script += f"\nget-mark :1\nreset {scratch}\n".encode()
        sha = self.run("fast-import", "--quiet", stdin=script).decode().strip()
        self._known.add(sha)
        return sha

    def sign(self, sha):
        """Store a copy of a commit with a made-up signature."""
        headers, _, message = self.run("cat-file", "commit", sha).partition(b"\n\n")
        signed = b"%b\ngpgsig made up\n\n%b" % (headers, message)
        return self.run("hash-object", "-t", "commit", "-w", "--stdin", stdin=signed).decode().strip()

    def is_signed(self, sha):
        return b"\ngpgsig " in self.run("cat-file", "commit", sha).partition(b"\n\n")[0]

    def store_blob(self, content):
        return self.run("hash-object", "-w", "--stdin", stdin=as_bytes(content)).decode().strip()

    def store_tree(self, base, entries):
        """Store the tree `base` with (mode, SHA, path) entries put in. A SHA of None deletes the path."""
        lines = [f"{mode} {sha}\t{path}\0" if sha else f"0 {'0' * 40}\t{path}\0" for mode, sha, path in entries]
        self.run("read-tree", base or "--empty")
        self.run("update-index", "-z", "--index-info", stdin="".join(lines).encode())
        return self.git("write-tree")

    def log(self, *args):
        printed = self.run("log", "-z", "--format=%H%n%T%n%P%n%an <%ae>%n%cn <%ce>%n%B", *args, "--")
        output = printed.decode(errors="replace")
        rows = (entry.split("\n", 5) for entry in output.split("\0") if entry)
        return [Commit(sha, tree, up.split(), by, via, text.strip()) for sha, tree, up, by, via, text in rows]

    def merged_tree(self, ours, theirs):
        """None on a conflict."""
        return self.git("merge-tree", "--write-tree", ours, theirs, check=False)

    def is_ancestor(self, older, newer):
        return self.git("merge-base", "--is-ancestor", older, newer, check=False) is not None

    def paths(self, revision):
        return os.fsdecode(self.run("ls-tree", "-r", "-z", "--name-only", revision)).split("\0")[:-1]

    def blob(self, revision, path):
        return self.run("cat-file", "blob", f"{revision}:{path}", check=False)
