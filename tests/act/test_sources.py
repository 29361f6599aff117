import yaml

from tests.act.runner import PUBLISHED
from tests.act.test_diverge import settle
from tests.fakes.model import KEY
from tests.work.test_sources import FILE, NEW, PRINT, refreshes, weighing

WORKFLOW = ".github/workflows/idyll.yml"
KEYS = "env: # your workers' keys go here, on this step alone\n"
ONLY_ITS_SECRET = (
    'test "$SCALE" = scale-value && test -z "$ANTHROPIC_API_KEY" && ! { env; git config -l; } | grep -qi ghs_'
)


def test_a_source_gets_its_secret_and_no_token_and_its_output_is_committed(act, bot, github):
    act.secrets |= {"SCALE": "scale-value", "ANTHROPIC_API_KEY": KEY}
    act.install(weighing(f"{ONLY_ITS_SECRET} && {PRINT}", "secrets: SCALE\n"), "--action", PUBLISHED)
    workflow = github.read(WORKFLOW).replace(KEYS, KEYS + "          SCALE: ${{ secrets.SCALE }}\n")
    github.push({WORKFLOW: workflow})

    jobs = settle(act, github, github.events.push())

    assert jobs == ["round", "round", "work", "publish"]
    assert github.read(FILE) == NEW and len(refreshes(github)) == 1
    assert bot.checks() == {"idyll: c1": "success"}
    # act gives every job the same token, so what GitHub would give this one is read from the workflow.
    assert yaml.safe_load(workflow)["jobs"]["work"]["permissions"] == {"contents": "read"}
