"""A worker's copy is a prepared Git checkout with no past."""

from tests.adapters.environments import activate, install_by_path, make_environment
from tests.folder import ideal

COUNT = "run: wc -w < text.list; target: >= 5"
ADD = "echo word >> text.list; echo Add a word"


def files(script, *others, head=""):
    worker = "---\nrun: sh w.sh\nmay_edit: [text.list, src/]\n---\n"
    goals = ideal(COUNT, *others, head=head)
    return {"IDEAL.md": goals, "registers/workers/w.md": worker, "w.sh": script, "text.list": "one\n"}


def changed_files(goal):
    [branch] = goal.git("branch", "--list", "idyll/*", "--format=%(refname:short)").split()
    return goal.git("diff", "--name-only", "main", branch, "--", ":!registers").split()


def test_a_worker_can_use_git_and_finds_no_past(goal, tmp_path):
    goal.commit({"old.txt": "held out\n"})
    goal.git("tag", "v1")
    old = goal.git("rev-parse", "HEAD:old.txt")
    look = f"(git rev-list --all --count; git cat-file -e {old} || echo gone) > {tmp_path}/seen"
    goal.commit(files(f"{look}\n{ADD}\ngit commit -qam Mine") | {"old.txt": None})
    assert goal.idyll("work", "--for", "c1").code == 0
    assert (tmp_path / "seen").read_text().split() == ["1", "gone"]
    assert changed_files(goal) == ["text.list"]


def test_what_the_setup_makes_stays_out_of_the_patch(goal):
    setup = "setup: mkdir build && touch build/a src/version && echo new > lock.txt"
    script = f"set -e; test -e build/a; touch build/b src/mine; echo 2 > src/version; {ADD}"
    goal.commit(files(script, head=setup) | {"lock.txt": "old\n", "src/app.py": ""})
    assert goal.idyll("work", "--for", "c1").code == 0
    assert changed_files(goal) == ["src/mine", "text.list"]


def test_a_failed_setup_keeps_the_worker_from_starting(goal, tmp_path):
    head = "setup: git describe --tags || { echo no tag $((6 * 7)); false; }"
    goal.commit(files(f"touch {tmp_path}/ran", head=head))
    goal.git("tag", "v1")
    done = goal.idyll("work", "--for", "c1")
    assert "`setup:` failed in its copy" in done.out
    assert "no tag 42" in done.out
    assert not (tmp_path / "ran").exists()


def test_a_worker_imports_its_own_copy(goal, tmp_path, monkeypatch):
    script = f"echo 'ANSWER = 2' > src/app.py; answer > {tmp_path}/seen; {ADD}"
    goal.commit(files(script) | {"src/app.py": "ANSWER = 1\n"})
    install_by_path(make_environment(goal.path / "env"), goal.path / "src")
    activate(goal.path / "env", monkeypatch)
    assert goal.idyll("work", "--for", "c1").code == 0
    assert (tmp_path / "seen").read_text() == "2\n"
    assert changed_files(goal) == ["src/app.py", "text.list"]


def test_a_loop_keeps_nothing_that_it_could_not_measure(goal):
    goal.commit(files(ADD, "run: cat version.txt") | {".gitignore": "version.txt\n", "version.txt": ""})
    [first] = goal.json("loop", "--for", "c1", "--budget", "1")["tries"]
    assert not first["kept"]
    assert "`setup:`" in first["why"]
