import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.core.errors import IdyllError
from bot.core.text import decode
from bot.goal.edit import NewCriterion, ProcedureLine, with_criteria, with_lines
from bot.goal.parse import parse_idyll

HEAD = "---\ntimezone: UTC\n---\n# Goal\n\n<!-- mine -->  \n## Acceptance criteria\n\n"
STEPS = [ProcedureLine("measure", "mean of kg"), ProcedureLine("target", "<= 78")]


def sharpened(data, steps=STEPS):
    idyll = parse_idyll(decode(data), ".")
    return with_lines(data, idyll, idyll.find("light"), steps)


def lines(lead):
    return f"{lead}measure: mean of kg\n{lead}target: <= 78\n"


LAYOUTS = {
    "item": ("- Light\n- Fit\n", f"- Light\n{lines('  - ')}- Fit\n"),
    "last item, no newline": ("- Fit\n- Light", f"- Fit\n- Light\n{lines('  - ')}"[:-1]),
    "numbered and wrapped": (
        "10. [ ] Light\n    enough\n11. Fit\n",
        f"10. [ ] Light\n    enough\n{lines('    - ')}11. Fit\n",
    ),
    "pasted bullets": ("• Light\n• Fit\n", f"• Light\n{lines('  - ')}• Fit\n"),
    "pasted boxes": ("☐ Light\n☐ Fit\n", f"☐ Light\n{lines('  - ')}☐ Fit\n"),
    "quoted": ("> - Light\n> - Fit\n", f"> - Light\n{lines('>   - ')}> - Fit\n"),
    "grouped": ("### Body\n- Light\n- Fit\n", f"### Body\n- Light\n{lines('  - ')}- Fit\n"),
    "item with lines": ("- Light\n\t* id: light-1\n- Fit\n", "- Light\n\t* id: light-1\n" + lines("\t* ") + "- Fit\n"),
    "item with a comment": ("- Light <!-- a\nb -->\n- Fit\n", f"- Light <!-- a\nb -->\n{lines('  - ')}- Fit\n"),
    "heading": ("### Light\nI mean it.\n\n### Fit\n", f"### Light\n{lines('- ')}\nI mean it.\n\n### Fit\n"),
    "spaced heading": ("### Light\n\nI mean it.\n", f"### Light\n{lines('- ')}\nI mean it.\n"),
    "bare heading": ("### Light\n### Fit\n", f"### Light\n{lines('- ')}\n### Fit\n"),
    "prose lines": (
        "### Light\n- measure: the scales\n- target: about 78\n- by: 2027-06-01\n",
        f"### Light\n{lines('- ')}- by: 2027-06-01\n",
    ),
    "table": (
        "| # | Criterion |\n|---|:--|\n| 1 | Light  |\n| 2 | Fit |\n",
        "| # | Criterion | measure | target |\n|---|:--| --- | --- |\n| 1 | Light  | mean of kg | <= 78 |\n| 2 | Fit |\n",
    ),
    "table with columns": (
        "Criterion | Target | Measure\n--|--|--\nFit | 3 | count\nLight | low\n",
        "Criterion | Target | Measure\n--|--|--\nFit | 3 | count\nLight | <= 78 | mean of kg |\n",
    ),
    "table named by its measures": (
        "| Measure | Target |\n|--|--|\n| Light | low |\n",
        "| Measure | Target | measure |\n|--|--| --- |\n| Light | <= 78 | mean of kg |\n",
    ),
}


@pytest.mark.parametrize(("before", "after"), LAYOUTS.values(), ids=LAYOUTS)
def test_lines_are_written_in_the_criterions_own_layout(before, after):
    edited = sharpened((HEAD + before).encode())
    assert edited.data.decode() == HEAD + after
    assert (edited.criteria[0].procedure.field, edited.criteria[0].target.high) == ("kg", 78)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"), [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("", "cp1252")]
)
def test_a_file_stays_as_it_was_saved(mark, encoding, newline):
    def saved(text):
        return (mark + HEAD + text).replace("\n", newline).encode(encoding)

    edited = sharpened(saved("- Light\n- Café\n"), [ProcedureLine("ask", "Léger?")])
    assert edited.data == saved("- Light\n  - ask: Léger?\n- Café\n")


def test_letters_that_the_file_cannot_hold_are_refused():
    with pytest.raises(IdyllError, match="Save the file as UTF-8"):
        sharpened((HEAD + "- Light\n- Café\n").encode("cp1252"), [ProcedureLine("ask", "軽い?")])


def test_a_layout_that_would_lose_a_criterion_is_refused():
    with pytest.raises(IdyllError, match=r"IDEAL\.md:9: .* Make each criterion a list item or a sub-heading"):
        sharpened((HEAD + "AC1: Light\n\nAC2: Fit\n").encode())


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# Goal\nBe light.", "# Goal\nBe light.\n\n## Acceptance criteria\n\n- Light\n  - ask: Yes?\n"),
        (
            "# Goal\n## Criteria\nTo do.\n## Notes\n",
            "# Goal\n## Criteria\nTo do.\n\n- Light\n  - ask: Yes?\n\n## Notes\n",
        ),
        (
            "---\ncriteria: Ziele\n---\n# G\n**Ziele**\n",
            "---\ncriteria: Ziele\n---\n# G\n**Ziele**\n\n- Light\n  - ask: Yes?\n",
        ),
    ],
)
def test_first_criteria_go_under_their_heading_or_a_new_one(before, after):
    edited = with_criteria(
        before.encode(), parse_idyll(before, "."), [NewCriterion("Light", [ProcedureLine("ask", "Yes?")])]
    )
    assert edited.data.decode() == after


PARTS = [
    "a",
    "b c",
    " ",
    "<!--",
    "-->",
    "*",
    "_",
    "`",
    "[x](y)",
    "<b>",
    "&amp;",
    "|",
    "\\",
    "# ",
    "- ",
    "run: ",
    "\u2028",
]
TEXTS = st.lists(st.sampled_from(PARTS), max_size=6).map(lambda parts: " ".join(f"{''.join(parts)}z".split()))


@settings(max_examples=80)
@given(TEXTS, st.sampled_from(["item", "heading", "table"]))
def test_a_value_is_read_back_as_it_was_given(text, layout):
    data = (HEAD + LAYOUTS[layout][0] + "\n<!-- end -->\n").encode()
    [asked], [run] = (sharpened(data, [ProcedureLine(key, text)]).criteria for key in ("ask", "run"))
    assert (asked.procedure.question, run.procedure.command) == (text, text)


@settings(max_examples=80)
@given(TEXTS)
def test_a_title_is_only_a_title(text):
    [made] = with_criteria(b"# Goal\n", parse_idyll("# Goal\n", "."), [NewCriterion(text, [])]).criteria
    assert (made.title, made.procedure.method) == (text, "judge")
