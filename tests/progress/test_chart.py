import re
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from inline_snapshot import snapshot

from bot.core.idyll import Criterion, Idyll, Judged, Measure, Run, Target
from bot.core.result import Reading, Reason, Report, Result
from bot.progress.attempts import Attempt, Grade
from bot.progress.chart import charts, svg
from bot.progress.experiments import Experiment
from bot.progress.history import History, PastVerdict, scale_of
from bot.progress.lineage import Lineage
from bot.progress.progress import Progress

TODAY = date(2027, 1, 10)
WEIGHT = Criterion("weight", "I weigh 78 kg", 1, 1, "", Measure("latest"), Target("", high=Decimal(78), unit="kg"))


def ago(days):
    return TODAY - timedelta(days)


def entry(days, reason, value=None, criterion=WEIGHT, **fields):
    made = PastVerdict(
        ago(days), ".", criterion.id, "w", reason, value and Decimal(value), "kg", scale=scale_of(criterion)
    )
    return replace(made, **fields)


def draw(values=(), criterion=WEIGHT, past=(), attempts=(), experiments=(), folder=".", today=TODAY):
    """`values` are one a day, up to TODAY. None is a day that was skipped."""
    series = tuple(Reading(ago(len(values) - n), Decimal(v)) for n, v in enumerate(values, 1) if v is not None)
    result = Result(Reason.GAP, "", unit="kg", series=series)
    report = Report(Idyll(folder, "Goal", (criterion,)), today, {criterion.id: result})
    return charts(Progress(report, report, [], History(past), attempts, experiments, None, Lineage(), attempts))


def shapes(chart, name):
    return list(ElementTree.fromstring(chart.svg).iter(f"{{http://www.w3.org/2000/svg}}{name}"))


def labels(chart):
    return [text.text for text in shapes(chart, "text")]


def test_a_chart_shows_the_readings_the_target_and_the_attempts():
    experiment = Experiment("No sugar", "weight", "", ago(6), ago(4), "k")
    attempts = [
        Attempt(ago(6), "No sugar", Grade.UNCLEAR, "", "weight", "try-k"),
        Attempt(ago(1), "New plan", Grade.WORKED, "", "weight", "pr-3"),
        Attempt(ago(2), "At another criterion", Grade.WORKED, "", "sleep", "pr-4"),
    ]
    [chart] = draw([87, 86, 85, 84, 83, 82, 81, 80], attempts=attempts, experiments=[experiment])
    assert chart.text.split("\n") == snapshot(
        [
            "I weigh 78 kg",
            "█▇▆▅▄▃▂▁  80 kg",
            " ^──  ^   attempts",
            "3 Jan to 10 Jan 2027, range 80 to 87 kg, target at most 78 kg",
        ]
    )
    assert chart.alt == snapshot(
        "I weigh 78 kg: from 87 kg to 80 kg, 3 Jan to 10 Jan 2027; target at most 78 kg; 2 attempts"
    )
    assert labels(chart)[:3] == ["I weigh 78 kg", "80 kg on 10 Jan 2027", "target at most 78 kg"]
    assert labels(chart)[-6:] == ["1", "No sugar", "4 Jan to 6 Jan", "2", "New plan", "9 Jan"]


def test_a_reading_on_the_target_lies_on_its_line():
    [chart] = draw([82, 80, 78])
    [_, bound] = [line for line in shapes(chart, "line") if line.get("stroke") == svg.GREEN]
    heights = [float(dot.get("cy")) for dot in shapes(chart, "circle")[1:]]
    assert heights == sorted(set(heights)) and heights[-1] == float(bound.get("y1"))


def test_one_reading_or_one_day_of_verdicts_is_no_picture():
    assert draw([80], past=[entry(0, Reason.GAP, 80)]) == []


def test_a_pause_in_logging_is_not_filled_in():
    [chart] = draw([80, None, 80, 80, *[None] * 9, 81, 81])
    assert chart.text.split("\n")[1] == "▁▁▁▁         ██  81 kg"
    assert [bool(path.get("stroke-dasharray")) for path in shapes(chart, "path")] == [False, True]


def test_a_far_target_does_not_flatten_the_readings():
    [chart] = draw([1000, 1001, 1002])
    assert "target at most 78 kg (below the chart)" in labels(chart) and "1,001" in labels(chart)


def test_a_near_miss_is_not_rounded_onto_the_target():
    assert "78.004 kg on 10 Jan 2027" in labels(draw([79, "78.00412"])[0])


def test_a_command_is_drawn_from_what_the_same_command_printed():
    run = replace(WEIGHT, procedure=Run("./weigh"))
    past = [
        entry(9, Reason.GAP, 500),
        entry(4, Reason.GAP, 90, run),
        entry(4, Reason.GAP, 82, run),
        entry(3, Reason.TIMEOUT, None, run),
        entry(1, Reason.MET, 77000, run, unit="g"),
    ]
    assert draw(criterion=run, past=past)[0].text.split("\n")[1] == "███▁  77 kg"


@pytest.mark.parametrize("days", [1, 30])
def test_a_passing_day_redraws_only_the_strip(days):
    given = {
        "past": [entry(6, Reason.STALE), entry(5, Reason.GAP)],
        "experiments": [Experiment("Walk", "weight", "", ago(1), ago(-9), "k")],
    }
    now, later = draw([81, 80, 79], **given), draw([81, 80, 79], **given, today=ago(-days))
    assert [chart.moves_daily for chart in later] == [False, True]
    assert [a.svg == b.svg for a, b in zip(now, later, strict=True)] == [True, False]


def test_verdicts_differ_in_shape_and_a_new_wording_is_flagged():
    past = [entry(5, Reason.STALE), entry(4, Reason.GAP), entry(1, Reason.MET, wording="eased")]
    [strip] = draw(criterion=replace(WEIGHT, procedure=Judged()), past=past)
    assert strip.text == snapshot("Verdicts, 5 Jan to 10 Jan 2027\n?✗✗✗✓✓  I weigh 78 kg")
    runs = [line for line in shapes(strip, "line") if line.get("stroke-dasharray", "none") != "none"]
    assert len({line.get("y1") for line in runs}) == len(runs) == 3
    assert "reworded" in labels(strip)


def test_the_strip_keeps_ninety_days_and_hides_no_bad_one():
    [strip] = draw(past=[entry(400, Reason.MET), entry(4, Reason.GAP), entry(3, Reason.MET)])
    assert strip.text.split("\n") == [
        "Verdicts, 13 Oct 2026 to 10 Jan 2027 (each mark is the worse of 2 days)",
        "✓" * 42 + "✗✓✓  I weigh 78 kg",
    ]


def test_paths_are_safe_and_distinct():
    folders, ids = (
        [".", "a/b", "a-b", "A/b", "体重", "睡眠", ".git x/#?", "x" * 400],
        ["verdicts", "体重", "睡眠", "a.b"],
    )
    paths = {
        chart.path
        for folder in folders
        for criterion in (replace(WEIGHT, id=id) for id in ids)
        for chart in draw([1, 2], criterion, [entry(n, Reason.GAP, None, criterion) for n in (4, 3)], folder=folder)
    }
    assert len(paths) == len(folders) * (len(ids) + 1)
    assert all(re.fullmatch(r"charts/\w[a-z0-9-]{,60}/\w[a-z0-9-]{,60}\.svg", path) for path in paths)


def test_peoples_words_stay_text():
    words = '</text><b x="1">&amp;\x1b\uffff'
    [chart] = draw(
        [1, 2], replace(WEIGHT, title=words), experiments=[Experiment(words, "weight", "", ago(1), TODAY, "k")]
    )
    assert labels(chart).count('</text><b x="1">&amp;') == 2


@pytest.mark.parametrize("background", ["#ffffff", "#0d1117"])
def test_every_colour_can_be_read_on_both_themes(background):
    def light(colour):
        parts = [part / 255 for part in bytes.fromhex(colour[1:])]
        linear = [part / 12.92 if part < 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts]
        return 0.05 + 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    for colour in (svg.INK, svg.BLUE, svg.GREEN, svg.RED, svg.AMBER, svg.PURPLE):
        assert not 1 / 4 < light(colour) / light(background) < 4, colour


NUMBERS = st.builds(lambda n, power: Decimal(n).scaleb(power), st.integers(-(10**20), 10**20), st.integers(-40, 40))


@settings(max_examples=60)
@given(
    st.lists(NUMBERS, min_size=2, max_size=4), st.lists(NUMBERS, min_size=2, max_size=2), st.integers(0, 300), st.text()
)
def test_any_readings_stay_inside_the_picture(values, bounds, pause, title):
    criterion = replace(WEIGHT, title=title, target=Target("", *sorted(bounds)))
    [chart] = draw([values[0], *[None] * pause, *values[1:]], criterion)
    height = int(ElementTree.fromstring(chart.svg).get("viewBox").split()[3])
    assert all(0 < float(c.get("cx")) < svg.WIDTH and 0 < float(c.get("cy")) < height for c in shapes(chart, "circle"))
    assert all(svg.width(label or "") <= svg.WIDTH for label in labels(chart))
