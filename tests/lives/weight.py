"""Twelve weeks of a made-up weight goal, told in passing remarks."""

GOAL = """\
---
steward: advise
---
# Reach a weight I can keep

I am at a weight that suits me, without a diet that I couldn't keep up.

## Acceptance criteria

### My weekly average is at my target
- id: average
- measure: mean of weight over 7 days
- target: <= 78 kg
"""
REMARKS = [
    ("2027-01-11", 81.4, "slept badly, 81.4 this morning"),
    ("2027-01-15", 81.6, "81.6. Finished a bag of crisps in front of the TV at 11 last night"),
    ("2027-01-18", 81.3, "81.3 today, decent weekend"),
    ("2027-01-22", 81.7, "Up to 81.7. Good all day, then raided the fridge at midnight again"),
    ("2027-01-25", 81.5, "81.5, biscuits in bed last night, why do I do this"),
    ("2027-01-29", 81.5, "still 81.5"),
    ("2027-02-01", 81.3, "81.3. Kitchen closed after dinner all weekend, herbal tea helps"),
    ("2027-02-05", 80.9, "80.9! Sleeping better too. Hoping to see 79 by March"),
    ("2027-02-08", 80.7, "8.07 this morning"),
    ("2027-02-12", 80.4, "80.4, one late snack on Wednesday at a birthday, otherwise stuck to it"),
    ("2027-02-15", 80.2, "80.2 and not hungry in the evenings any more"),
    ("2027-02-19", 79.8, "79.8, first time under 80 in years"),
    ("2027-02-22", 79.7, "79.7. My brother says he's down to 72, show-off"),
    ("2027-02-26", 79.4, "79.4 this morning. Is this actually working?"),
    ("2027-03-01", 79.2, "79.2"),
    ("2027-03-05", 79.0, "Away for work, hotel scale says 174.2 lb"),
    ("2027-03-08", 78.8, "Home again, 78.8"),
    ("2027-03-12", 78.5, "78.5, still no snacks after dinner"),
    ("2027-03-16", 78.3, "Forgot to say, 78.3 yesterday"),
    ("2027-03-19", 78.1, "78.1, so close"),
    ("2027-03-22", 77.9, "77.9 this morning"),
    ("2027-03-26", 77.8, "77.8 and feeling good"),
    ("2027-04-02", 77.7, "77.7, holding steady"),
]
"""Each day's true weight in kg, and what the owner says."""
CORRECTIONS = {"2027-02-08": "that was 80.7, not 8.07"}
AGREES_ON = "2027-01-29"
LOOKS = (AGREES_ON, "2027-02-22", "2027-04-02")


def play(life):
    """Return the weekly average after each day's remarks."""
    life.push({"IDEAL.md": GOAL}, "a goal: a weekly average of at most 78 kg")
    averages = {}
    for day, _, remark in REMARKS:
        life.until(day)
        life.say(remark, hour=7)
        if day in CORRECTIONS:
            life.say(CORRECTIONS[day], hour=8)
        if day in LOOKS:
            life.look()
        if day == AGREES_ON:
            life.say("yes", hour=8)
        averages[day] = life.values["average"]
    life.until("2027-04-04")
    life.merge(life.bot.standing)
    return averages
