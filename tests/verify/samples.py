"""Short ways to write criteria, and records of January 2027."""

from tests.records.measuring import table

KM = "measure: sum of km over 7 days; target: >= 10"
KCAL = "measure: mean of daily sum of kcal over 7 days; target: <= 2200"
MINUTES = "measure: sum of duration over 7 days; target: >= 150 min"
WORKOUTS = "measure: count over 7 days; target: >= 3"
SPENT = "measure: sum of amount over 30 days; target: under $200"
OPEN = "measure: count; where: status = open; target: <= 1"
STEPS = "measure: sum of value over 7 days; target: >= 10000"


def daily(field, *values, name="log.csv", last=9):
    """One value a day, up to the day `last` of January."""
    days = range(last - len(values) + 1, last + 1)
    lines = [f"2027-01-{day:02},{value}" for day, value in zip(days, values, strict=True)]
    return table(f"date,{field}", *lines, name=name)


def rows(header, *lines, name="log.csv"):
    """Each line starts with its day of January."""
    return table(header, *(f"2027-01-0{line}" for line in lines), name=name)


def note(name, text):
    return {f"contact/{name}.md": text + "\n"}
