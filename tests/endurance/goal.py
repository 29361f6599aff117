"""The goal that the endurance test keeps, and how to read it wherever its folder has moved."""

import re
from posixpath import basename, dirname, join

from tests.fakes.model import verdict
from tests.folder import ideal

GOOD = "The essay now states its claim.\n"
POOR = "The essay wanders about a good deal.\n"
NOTES = ["registers/pieces/tides.md", "registers/pieces/winds.md"]
WITH_IDS = ideal(
    "measure: latest of weight; target: <= 78 kg", "run: grep -q ready app.txt", "from: essay.md", head="steward: work"
)
FIRST_TITLE = "Light"


def ideal_md(title):
    """Return the goal. Its first criterion takes its id from `title`. It is never satisfied, so it keeps a task."""
    return WITH_IDS.replace("### ", f"### {title}\n- measure: latest of weight\n- target: <= 60 kg\n\n### ", 1)


def note(stage):
    return f"---\nstage: {stage}\nthread: yes\n---\n# A piece\n"


FILES = {
    "IDEAL.md": ideal_md(FIRST_TITLE),
    "app.txt": "soon\n",
    "essay.md": POOR,
    "contact/2027-01-01.md": "weight: 80\n",
    "registers/pieces/README.md": "---\nstages: [idea, draft]\nreactions: {stage: {draft: log drafted=yes}}\n---\n",
    **dict.fromkeys(NOTES, note("idea")),
}


def judge(request):
    if GOOD.strip() in request.text:
        return verdict("satisfied")
    return verdict("not_satisfied")


def paths_named(github, name, ref=None):
    return [path for path in github.files(ref) if basename(path) == name]


def folder(github, ref=None):
    [path] = paths_named(github, "IDEAL.md", ref)
    return dirname(path)


def text_of(github, name, ref=None):
    """Return the text of the file with this name, in whichever folder it is."""
    return "".join(github.read(path, ref) for path in paths_named(github, name, ref))


def records(github, ref=None):
    """Return the text of each file in the goal's `contact/` by its name there, oldest first."""
    contact = join(folder(github, ref), "contact/")
    paths = [path for path in github.files(ref) if path.startswith(contact)]
    return {path.removeprefix(contact): github.read(path, ref) for path in paths}


def true_verdicts(github, ref=None):
    """Return whether each criterion with an id is satisfied, by the name of its check."""
    weights = re.findall(r"^weight: (\d+)", "".join(records(github, ref).values()), re.M)
    truths = {
        "c1": int(weights[-1]) <= 78,
        "c2": text_of(github, "app.txt", ref) == "ready\n",
        "c3": text_of(github, "essay.md", ref) == GOOD,
    }
    home = folder(github, ref)
    return {f"idyll: {join(home, name)}": truth for name, truth in truths.items()}
