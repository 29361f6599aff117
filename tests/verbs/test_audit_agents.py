"""The audit of the files that AGENTS.md lists."""

import pytest

from tests.folder import ideal

FOLDER = {"IDEAL.md": ideal("run: true"), "src/app.py": "", "notes/a.md": "A.\n", ".gitignore": "/dist/\n*.pdf\n"}
ALL = "## Files\n\n- `IDEAL.md`: the goal\n- `src/`: the code\n- `notes/`: what we learnt\n"
TREE = "```\nproject/\n├── IDEAL.md\n├── src/  # the code\n│   └── app.py\n└── notes/\n```\n"


@pytest.mark.parametrize(
    ("text", "line", "says"),
    [
        (ALL + "- `drafts/`: chapters\n", 6, "names `drafts/`"),
        (ALL + "- **TODO.md** holds the rest\n", 6, "names `TODO.md`"),
        ("| File | Holds |\n|---|---|\n| `src/old.py` | The code |\n", 3, "names `src/old.py`"),
        (ALL + "- `refs.bib`: the sources\n", 6, "names `refs.bib`"),
        (ALL + "- paper.tex: the text\n", 6, "names `paper.tex`"),
        (ALL + "- `budget.xlsx`: the sums\n", 6, "names `budget.xlsx`"),
        (TREE.replace("app.py", "main.py"), 5, "names `main.py`"),
        ("Be brief.\nRead `STYLE.md` first.\n", 2, "names `STYLE.md`"),
        (ALL + "- [GONE.md](GONE.md): more\n", 6, "links to `GONE.md`"),
        (ALL.replace("- `notes/`: what we learnt\n", ""), 3, "leaves out `notes/`"),
    ],
)
def test_a_wrong_list_is_found(goal, text, line, says):
    [found] = goal.write({**FOLDER, "AGENTS.md": text}).json("audit")["findings"]
    assert (found["path"], found["line"]) == ("AGENTS.md", line)
    assert says in found["message"]


@pytest.mark.parametrize(
    "text",
    [
        ALL + "- `dist/`: the build\n- `STATE.md`: the bot's\n- `notes/YYYY-MM-DD.md`: a day\n",
        ALL + "- `local.toml`, if you have one\n",
        ALL + "- `paper.pdf`: the build\n- `src.app`: the module\n",
        TREE,
        "We use Node.js and/or `os.path`. Write your plan to `plan.md`. Never read `secrets.json`.\n",
        "- Node.js 20\n- `Next.js` for pages\n- `pytest -q` runs the tests\n- e.g. this\n",
        "Branches:\n\n- `feature/`: new work\n- `fix/`: mends\n",
        "## Files you may edit\n\n- `src/`\n- `notes/`\n",
        "```sh\ncd build/\nrun.sh\n```\n",
    ],
)
def test_ordinary_prose_is_left_alone(goal, text):
    assert goal.write({**FOLDER, "AGENTS.md": text}).json("audit")["findings"] == []
