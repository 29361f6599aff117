import re
from pathlib import Path

import pytest
from inline_snapshot import snapshot

from examples import half_year

PAGE = Path(__file__).parents[1] / "docs/status"


@pytest.mark.slow
def test_half_a_year_ends_with_the_right_entries_and_trends(tmp_path):
    status, attempts = half_year.main(tmp_path).split("$ cat ATTEMPTS.md")

    assert re.sub(r" \(for `average`, `\w+-\w+`\)", "", attempts).strip().split("\n")[2:] == snapshot(
        [
            "- 2027-02-01 Skip breakfast -> unclear. Open until 22 February 2027.",
            "- 2027-02-22 Skip breakfast -> unclear. 83.87 kg to 83.65 kg, but that is within the usual swing of 0.3 kg over 21 days.",
            "- 2027-03-08 Walk after dinner and give up sweet drinks -> unclear. Open until 19 April 2027.",
            "- 2027-04-19 Walk after dinner and give up sweet drinks -> worked. 84.13 kg to 81.26 kg.",
        ]
    )
    assert (
        "Eased on 3 June: `average`, from `<= 78 kg` to `<= 80 kg`. It is satisfied only because the goal moved."
        in status
    )
    assert "Closer: `average`" not in status
    assert "Further: `walks`, 6 to 3." in status
    assert "Next step: Close the gap of 1 in “I walk on four days a week”." in status
    written = {file.name: file.read_text() for file in tmp_path.iterdir()}
    assert written == {file.name: file.read_text() for file in PAGE.iterdir()}, (
        "Run: python -m examples.half_year docs/status"
    )
