from tests.act.runner import PUBLISHED
from tests.fakes.model import KEY, FakeModel
from tests.folder import ideal
from tests.judge.essay import ESSAY

WORKFLOW = ".github/workflows/idyll.yml"
FIRST_KEY = "          anthropic-api-key:"


def test_the_action_passes_the_second_judges_server_and_key(act, github, model):
    act.secrets["ANTHROPIC_API_KEY"] = KEY
    act.secrets["SECOND_KEY"] = "dummy-second-key"
    act.env["ANTHROPIC_BASE_URL"] = model.url
    files = {"IDEAL.md": ideal("from: essay.md", head="second_model: other"), "essay.md": ESSAY}
    act.install(files, "--action", PUBLISHED)
    with FakeModel() as second:
        inputs = f"          second-base-url: {second.url}\n          second-api-key: ${{{{ secrets.SECOND_KEY }}}}\n"
        github.push({WORKFLOW: github.read(WORKFLOW).replace(FIRST_KEY, inputs + FIRST_KEY)})

        act.run(github.events.push())

    assert [check.conclusion for check in github.checks] == ["success"]
    assert [request.headers["authorization"] for request in model.requests] == [f"Bearer {KEY}"]
    assert [request.headers["authorization"] for request in second.requests] == ["Bearer dummy-second-key"]
