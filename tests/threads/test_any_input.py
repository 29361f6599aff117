"""Whatever is in these files, reading them gives advice and never an exception, so no round is stopped."""

from datetime import date

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.core.errors import IdyllError
from bot.core.markdown import read_page
from bot.core.snapshot import Snapshot
from bot.threads.frontmatter import with_values
from bot.threads.inbox import NEW, read_items
from bot.threads.overview import read_overview
from bot.threads.routing import deliver

KEYS = [
    "args",
    "do",
    "stages",
    "fields",
    "reactions",
    "final",
    "stuck",
    "limit",
    "stage",
    "since",
    "comment",
    "stage a",
    "wait",
    "x",
]
WORDS = st.sampled_from(
    [*KEYS, "a", "", "text", "date", "review", "set stage=a", "log {x}", '"', "'{'", "0001-01-01", "#"]
)
VALUES = st.recursive(
    WORDS,
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda v: f"[{', '.join(v)}]") | st.builds("{{{}: {}}}".format, WORDS, inner)
    ),
    max_leaves=5,
)
PAGES = st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=4).map(
    lambda meta: "---\n" + "".join(f"{k}: {v}\n" for k, v in meta.items()) + "---\nText.\n"
)
LISTS = st.lists(
    st.sampled_from(
        [
            "- a",
            "1. b",
            "1) [x] c",
            "  - done",
            "\t* d",
            "",
            "-",
            "> - e",
            "```",
            "~~~",
            "<!--",
            "<pre>",
            "# H",
            "---",
            "text",
        ]
    ),
    max_size=6,
).map("\n".join)


@settings(max_examples=300)
@given(PAGES, LISTS)
def test_every_mistake_names_a_file(page, items):
    files = dict.fromkeys(
        ["registers/actions/a.md", "registers/t/README.md", "registers/u/e.md", "contact/idyll/a-wait.md"], page
    )
    files |= {
        "registers/u/README.md": "---\nstages: [a, b]\n---\n",
        "registers/v/README.md": page.replace("---\n", "---\nstages: [a, b]\n", 1),
        "INBOX.md": items,
    }

    grown = read_overview(Snapshot().with_changes(files), ".")

    assert {error.path for error in grown.errors} <= files.keys()
    assert all(entry.stuck_for(date(2027, 1, 10)) >= 0 for entry in grown.entries)


@given(PAGES, st.text(st.characters(categories=["L", "N", "P", "S"]), max_size=12))
def test_a_value_that_was_set_reads_back_and_the_others_stay(page, value):
    try:
        before = read_page(page, "a.md").meta
    except IdyllError:
        return

    assert read_page(with_values(page, {"stage": value}, "a.md"), "a.md").meta == {**before, "stage": value}


@settings(max_examples=300)
@given(LISTS)
def test_what_is_sent_is_found_whatever_the_inbox_holds(items):
    snapshot = Snapshot().with_changes({"INBOX.md": items})
    try:
        sent = deliver(snapshot, ".", "Look here.", date(2027, 1, 10), "Ann")
    except IdyllError as error:
        assert error.path == "INBOX.md"
        return

    last = read_items(snapshot.with_changes({"INBOX.md": sent.content}), "INBOX.md")[-1]
    assert (last.number, last.unsigned_text, last.state) == (sent.number, "Look here.", NEW)
