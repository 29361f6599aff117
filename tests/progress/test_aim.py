import pytest

from bot.goal.parse import parse_idyll
from bot.progress.aim import Aim, read_aims
from tests.folder import ideal

IDYLLS = [parse_idyll(ideal("run: true"), "."), parse_idyll(ideal("run: true", "run: false"), "my essay")]
TASKS = {7: "task:my essay:c2", 8: "status:."}
ROOT, ESSAY = Aim(".", "c1"), Aim("my essay", "c2")


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("Criterion: c1", [ROOT]),
        ("Better.\r\n**Criterion:** `C2`.\r\n", [ESSAY]),
        ("- criteria: c1, my essay:c2", [ROOT, ESSAY]),
        (f"{ESSAY.line}\n\n{ROOT.line}", [ESSAY, ROOT]),
        ("Task: #7", [ESSAY]),
        ("This fixes #7.\n\nCriterion: c2", [ESSAY]),
        ("Closes #8, closes other/repo#7, like #7", []),
        ("<!-- Criterion: c1 -->\n\n> Task: #7\n\n```\nCloses #7\n```\n`Closes #7`", []),
        ("Criterion: c9\nThe criterion: c1", []),
    ],
)
def test_what_a_description_aims_at(description, expected):
    assert read_aims(description, IDYLLS, TASKS) == expected
