from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest

from bot.adapters.cache import FolderCache
from bot.adapters.model import connect
from bot.core.idyll import Settings
from bot.core.result import Reason
from bot.core.scope import Scope
from bot.core.snapshot import Snapshot
from bot.goal.find import nearest_idyll
from bot.llm.client import ModelClient
from bot.llm.file_tools import reading_tools
from bot.llm.messages import ModelError
from bot.llm.schema import TEXT, object_schema
from bot.records.library import Library
from bot.verify.judge import Judge
from bot.verify.judge.evidence import gather
from tests.fakes.model import BAD, calls, verdict
from tests.folder import ideal
from tests.judge.essay import ESSAY


def ask(client, words="Hello", budget=500_000, **options):
    try:
        return client.ask(Settings(budget=budget), "Be brief.", [words], object_schema(answer=TEXT), **options)[
            "answer"
        ]
    except ModelError as error:
        return error.reason


@pytest.fixture
def client(model):
    model.always({"answer": "yes"})
    return ModelClient(connect())


def test_usage_is_what_the_server_billed(client, model):
    assert [ask(client), ask(client)] == ["yes", "yes"]
    assert (client.usage.calls, client.usage.total) == (2, model.used())


def test_calls_at_once_cannot_overspend_together(client, model):
    model.latency = 0.02
    with ThreadPoolExecutor(12) as pool:
        answers = list(pool.map(lambda _: ask(client, "word " * 4000, 40_000), range(12)))
    assert set(answers) == {"yes", Reason.BUDGET}
    assert 30_000 < model.used() <= 40_000


def test_what_earlier_runs_spent_counts_before_anything_is_sent(model):
    assert ask(ModelClient(connect(), spent=499_500)) is Reason.BUDGET
    assert model.requests == []


def test_an_allowance_caps_only_the_calls_inside_it(client):
    with client.allowance(10_000):
        assert [ask(client, "word " * 4000) for _ in range(2)] == ["yes", Reason.BUDGET]
    assert ask(client, "word " * 4000) == "yes"


def test_a_lasting_outage_ends_the_calling(client, model):
    model.always(BAD["overloaded"])
    assert [ask(client) for _ in range(5)] == [Reason.OUTAGE] * 5
    assert len(model.requests) == 3


def test_a_refusal_does_not(client, model):
    model.script(BAD["refusal"])
    assert [ask(client), ask(client)] == [Reason.OUTAGE, "yes"]


def test_a_mistaken_tool_call_is_answered_with_its_error(client, model):
    snapshot = Snapshot().with_changes({"long.md": "line\n" * 3000, "raw": b"a\0\0\1", "secret.md": "x"})
    reads = [
        {"path": "long.md", "page": 2},
        {"path": "long.md", "page": 0},
        {"path": 7},
        {"path": "raw"},
        {"path": "secret.md"},
    ]
    model.script(calls(*(("read", given) for given in reads), ("write", {}), ("list", {})))
    assert ask(client, tools=reading_tools(snapshot, ["long.md", "raw"])) == "yes"
    page, *errors = model.requests[1].results
    assert page.startswith("Page 2 of 2.") and page.count("line\n") == 600
    assert errors == [
        "Error: The pages are 1 to 2.",
        "Error: expected string",
        "Error: raw: This isn't text.",
        "Error: There is no such file among these. Use `list` to see them.",
        "Error: there is no such tool.",
        "Error: at most 6 calls are run in one turn.",
    ]


def test_a_fresh_judgement_neither_reads_nor_writes_the_cache(model):
    snapshot = Snapshot().with_changes({"IDEAL.md": ideal("from: essay.md"), "essay.md": ESSAY})
    scope, cache, steps = Scope(nearest_idyll(snapshot, "."), snapshot, date(2027, 1, 10)), {}, []
    judge, criteria = (
        Judge(ModelClient(connect()), cache, Library(), lambda *step: steps.append(step)),
        scope.idyll.criteria,
    )
    [first] = judge.verify(criteria, scope)
    model.always(verdict("not_satisfied"))
    assert judge.verify(criteria, scope, fresh=True)[0].reason is Reason.GAP
    assert judge.verify(criteria, scope) == [first]
    assert first.inputs == set(gather(criteria[0], scope).parts) == {"essay.md"}
    assert steps == [(0, 1), (1, 1)] * 2


def test_the_folder_cache_is_a_mapping_that_outlives_the_process(tmp_path):
    FolderCache(tmp_path / "cache").update({"a/b": "é", "gone": "x"})
    del FolderCache(tmp_path / "cache")["gone"]
    assert dict(FolderCache(tmp_path / "cache")) == {"a/b": "é"}
