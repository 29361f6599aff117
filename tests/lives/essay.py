"""An essay under `steward: work`, with a reviewing bot. The town, its library and its figures are made up."""

GOAL = """\
---
steward: work
listen_to: reviewer
---
# Finish the essay on library fines

A town councillor reads essay.md in five minutes, and can tell a colleague what I claim and why.

## Acceptance criteria

### It makes one claim, early
- id: claim
- from: essay.md

The first paragraph states a claim that a reasonable person could dispute.

### It answers the best objection
- id: objection
- from: essay.md

It puts the objection that books won't come back as someone who holds it would, and then answers it or gives ground.
"""
ESSAY = """\
# Drop the fines

Our library should stop charging for late books. Fines keep out the families who most need a library, and they bring
in almost nothing.

Last year fines raised 4,100 pounds, and collecting them took staff time worth 3,600. For that, 900 cards were blocked,
and most of those belonged to children.

Eastfield dropped its fines two years ago, and its loans doubled. We should do the same.
"""
FILES = {
    "IDEAL.md": GOAL,
    "essay.md": ESSAY,
    "sources/our-library.md": "# Our library's yearly report\n\nFines raised 4,100 pounds. Collecting them took staff time worth 3,600 pounds.\nOf 900 blocked cards, 520 were children's.\n",
    "sources/eastfield-report.md": "# Eastfield's report, two years after fines ended\n\nLoans to children rose from 6,000 to 12,100 a year. All loans rose from 50,000 to 59,000.\nA new children's room opened in the same year.\nBooks came back two days later on average. The share never returned stayed at 2 in 100.\nBorrowers still pay for a book that is lost.\n",
    "registers/pieces/README.md": "---\nstages: [draft, published]\n---\n# Pieces\n",
    "registers/pieces/fines.md": "---\nstage: draft\nthread: yes\n---\n# Drop the fines\n\nThe text is in essay.md.\n",
    "registers/workers/editor.md": "---\nmay_edit: [essay.md]\nbudget: 2\n---\nYou revise prose. Keep the author's voice and claim, and change only what your brief calls for. Add no fact that isn't in the folder.\n",
    "registers/workers/researcher.md": "---\nmay_edit: []\n---\nYou test the newest critique against the text and the sources in this folder. Say whether it holds, and quote what supports or undoes it. Don't revise.\n",
}  # fmt: skip
CRITIQUE = "The essay leans on Eastfield, but I doubt that dropping fines did what you say. What exactly rose, by how much, and did anything else change there that year? Somebody should check the source before a councillor does."


def play(life):
    life.push(FILES, "a goal, a first draft and two sources")
    life.until("2027-01-11")
    [thread] = [issue for issue in life.github.issues if "key=thread:" in issue.body]
    life.say(CRITIQUE, on=thread, by="reviewer[bot]")
    for day in ("2027-01-12", "2027-01-13"):
        life.until(day)
        for pull in life.passing()[:1]:
            life.merge(pull)
    life.until("2027-01-15")
    life.look()
    life.merge(life.bot.standing)
