"""A total that starts afresh is compared with the same point of an earlier week or month."""

from tests.folder import ideal

MONTHLY = ideal("measure: sum of km this month; target: >= 100")


def test_a_try_that_runs_into_a_new_month_is_graded_like_for_like(goal):
    goal.write({"IDEAL.md": MONTHLY, "contact/a.csv": "date,km\n2027-01-02,5\n2027-01-09,50\n2027-02-02,12\n"})
    goal.idyll("try", "Run to work", "--for", "c1", "--until", "2027-02-03")
    graded = goal.json("status", today="2027-02-04")["attempts"][-1]
    assert (graded["outcome"], graded["note"]) == ("worked", "5 km to 12 km.")
