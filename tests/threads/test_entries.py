import pytest

from tests.threads.goals import typed

NOTE = "registers/pieces/Old Piece.md"
FIELDS = "fields: {due: date, words: integer, reader: text}"


@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda t: t.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda t: t.encode("cp1252"),
        lambda t: t.encode("utf-16"),
        lambda t: t.replace("\n", "\r\n").replace("Café  \r", "Café  ").encode(),
    ],
)
def test_set_changes_only_its_own_lines(goal, save):
    written = "---\n# mine\nStage:   {}  # so far\ntags:\n  - a\nsince: {}\nreader: {}\n\nz: 'é'\n---\n\nCafé  \n\n---\nstage: in the text"
    goal.write({**typed(FIELDS), NOTE: save(written.format("idea", "2026-01-01", "\n  - Ann\n  - Bo"))})

    goal.idyll("set", "pieces/old-piece", "stage", "=", "DRAFT", "reader=Cy:", "#1")

    assert (goal.path / NOTE).read_bytes() == save(
        written.replace(":   {}", ": {}").format("draft", "2027-01-10", "'Cy: #1'")
    )


def test_a_note_without_frontmatter_gets_some(goal):
    goal.write({**typed(FIELDS), NOTE: "# Mine\n"}).idyll("set", "pieces/Old Piece", "due=3 Feb 2027")

    assert goal.read(NOTE) == "---\ndue: 2027-02-03\n---\n# Mine\n"


def test_opening_twice_changes_nothing(goal):
    goal.commit(typed())
    goal.idyll("open", "pieces/Café & [co]")
    head = goal.git("rev-parse", "HEAD")

    assert goal.json("open", "pieces/café co")["title"] == "Café & [co]"
    assert goal.git("rev-parse", "HEAD") == head


@pytest.mark.parametrize(
    ("words", "says"),
    [
        ("set pieces/a stage=drfat", "registers/pieces/README.md: `stage` can't be `drfat`. Did you mean `draft`?"),
        ("set pieces/a word=3", "There is no field `word`. Did you mean `words`?"),
        ("set pieces/a words=many", "whole number"),
        ("set pieces/a stage=", "Name the stage"),
        ("set pieces/a-piece stage=draft", "Did you mean `pieces/a`? If not, add `--new`."),
        ("set stage=draft", "name the entry first"),
        ("set pieces/flow stage=draft", "without changing the rest"),
        ("open piece/a", "Did you mean `pieces`?"),
        ("open locks/a", "There is no type `locks`."),
        ("open pieces/../../../a", "leaves its register"),
        ("open pieces/README", "another name"),
        ("open pieces", "SET/NAME"),
    ],
)
def test_a_mistake_gets_its_fix_and_changes_nothing(goal, words, says):
    goal.commit(
        {**typed(FIELDS), "registers/pieces/a.md": "A\n", "registers/pieces/flow.md": "---\n{stage: idea}\n---\n"}
    )

    done = goal.idyll(*words.split())

    assert says in done.err
    assert (done.code, goal.git("status", "--short"), goal.git("rev-list", "--count", "HEAD")) == (2, "", "1")


@pytest.mark.parametrize(
    ("more", "says"),
    [
        ("reactions: {coment: status}", "README.md:3: There is no event `coment`. Did you mean `comment`?"),
        ("reactions:\n  stage drafted: status", "README.md:4: There is no stage `drafted`. Did you mean `draft`?"),
        ("reactions: [status]", "takes an action for each event"),
        ("reaction: {comment: status}", "Did you mean `reactions`?"),
        ("final: over", "There is no stage `over`."),
        ("stuck: soon", "takes a span"),
        ("limit: 1000", "up to 100"),
        ("fields: [a, b]", "takes a kind for each name"),
    ],
)
def test_a_broken_type_names_its_line(goal, more, says):
    assert says in goal.write(typed(more)).idyll("open", "pieces/a").err
