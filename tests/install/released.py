"""What release 0.1.0 put into a repository."""

from tests.install.tools import ROOT

MAIN = ".github/workflows/idyll.yml"
PULLS = ".github/workflows/idyll-pr.yml"


def released_workflows(action):
    return {
        f".github/workflows/{path.name}": path.read_text()
        .replace("__ACTION__", action)
        .replace("__BRANCHES__", '["main"]')
        for path in sorted((ROOT / "tests/frozen/1/workflows").iterdir())
    }
