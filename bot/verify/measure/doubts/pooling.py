"""Doubts whether several files that have the field mean the same by it, and record different things.

A scale's export and a gym log both have a weight, and a summary has the same calories as its meals. What `log` wrote
joins any source, a new device joins the one that it takes over from, and two statements of one shape add up.
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from itertools import combinations, permutations
from statistics import median

from bot.core import paths
from bot.core.text import listing
from bot.core.units import dimension
from bot.records.table import Choice, Doubt, Notes, code
from bot.verify.measure.doubts.case import Case, as_written
from bot.verify.measure.doubts.sources import Source, from_item, split
from bot.verify.measure.doubts.subjects import are_unrelated, is_of_a_vehicle
from bot.verify.measure.doubts.summaries import covering_sources, gives_periods, is_named_as_summary, sums_up
from bot.verify.measure.doubts.values import FAR, STEADY
from bot.verify.measure.extras.overlaps import DEVICE, MAX_SOURCES, takes_over
from bot.verify.measure.scale import factor_between, size_of

RECENT_DAYS = 30
"""How far before the latest value two sources' days are compared."""
_OF_A_DAY = re.compile("(?i)steps|schritte|sleep|schlaf")
"""The fields of the body that vary so much that a few days show no level."""
_PART_OF_DAY = re.compile(r"(?i)morning|evening|morgen|abend|\b[ap]m\b")
_APART = Decimal("1.05")
_SCALES = "on different scales"
_SAME_DAYS = "for the same days"
_SUMMARY = "with the same totals"
_STEP = "at different levels"
_UNLIKE = "of different kinds"
_BESIDE = "side by side, in different forms"
_UNRELATED = "and have no other field in common"
"""Such files may be an old app's and a new one's, which are to be pooled. So this is only warned of."""


def rival_sources(case: Case) -> Iterator[Doubt]:
    if case.is_settled("files") or _has_one_source(case):
        return
    series = case.scaled.series
    sources = series.memo("sources", lambda: split(series))
    first_day = case.used.days[0]
    if case.spec.statistic == "latest":
        first_day -= RECENT_DAYS
    candidates = [source for source in sources if not _joins_any(case, source, sources)][:MAX_SOURCES]
    conflicts = {
        pair: how
        for pair in combinations(candidates, 2)
        if (how := _conflict(case, *pair, first_day)) and not _named_apart(case, *pair)
    }
    if not conflicts:
        return

    conflicts = {pair: how for pair, how in conflicts.items() if how != _UNRELATED} or conflicts
    rivals = list(dict.fromkeys(source for pair in conflicts for source in pair))
    how = next(iter(conflicts.values()))
    what = "records"
    if case.spec.field:
        what = code(case.spec.field)
    names = list(dict.fromkeys(source.name for source in rivals))
    cause = f"{listing(names)} give {what} {how}."
    if len(names) == 1:
        cause = f"Several parts of {names[0]} give {what} {how}."
    citations = [case.rows.cite(source.newest) for source in rivals]
    yield Doubt.between(_choices(case, sources, rivals, how, first_day), cause, *citations)


def _has_one_source(case: Case) -> bool:
    timeline = case.rows.timeline
    table, *others = timeline.tables
    if others or not isinstance(table, Notes):
        return not others
    return table.memo("one folder", lambda: len({each.file.path.rpartition("/")[0] for each in table.records}) == 1)


def _joins_any(case: Case, source: Source, sources: list[Source]) -> bool:
    """Return whether `log` wrote the source, and for this measure. A logged weight is no workout."""
    if not source.is_logged:
        return False
    is_picked = bool(case.spec.field or case.spec.where)
    return is_picked or any(other.is_notes or other.shape & source.shape for other in sources if other is not source)


def _named_apart(case: Case, first: Source, second: Source) -> bool:
    """Return whether `from:` has an item for one of two sources alone, and so asks for both."""
    items = case.criterion.sources
    if len(items) < 2:
        return False
    scope = case.scope
    for item in items:
        pattern, heading = paths.split_section(item)
        selected = set(paths.select(scope.snapshot, scope.idyll.folder, [pattern]))
        in_files = [source for source in (first, second) if source.paths & selected]
        if sum(heading.lower() in ("", source.heading.lower()) for source in in_files) == 1:
            return True
    return False


def _conflict(case: Case, new: Source, old: Source, first_day: int) -> str:
    """Say how two sources conflict from `first_day` on, or return '' if they may be pooled."""
    new_days = new.days_from(first_day)
    old_days = old.days_from(first_day)
    is_alike = (new.is_notes and old.is_notes) or (new.is_notes == old.is_notes and new.shape == old.shape)
    if not new_days:
        return ""
    if gives_periods(case, new, old) or gives_periods(case, old, new):
        return _SUMMARY
    if old_days and not is_alike and covering_sources(case, new, old, first_day):
        return _SUMMARY
    if _are_two_ledgers(case, new, old) and (is_alike or not old_days):
        return ""
    if _are_apart(case, new, old, is_alike):
        return _SCALES
    if not is_alike and _is_another_body(case, new, old):
        return _STEP
    if old_days and is_of_a_vehicle(case, new) != is_of_a_vehicle(case, old):
        return _UNLIKE
    if new.has_parts != old.has_parts and not case.adds_up and not case.counts:
        return _UNLIKE
    if not old_days:
        return ""
    if case.adds_up and not case.counts and sums_up(new, old, first_day):
        return _SUMMARY
    if is_alike and _are_twins(case, new, old, new_days, old_days):
        return _SAME_DAYS
    if is_alike:
        return _by_other_fields(case, new, old, new_days, old_days)
    is_akin = new.shape == old.shape or len(new.shape & old.shape) > 1
    if not case.spec.field and not case.spec.where and not is_akin:
        return _UNLIKE
    has_notes = new.is_notes or old.is_notes
    if max(new_days) > 0 and (has_notes or not takes_over(old.days, new.days)):
        if new_days & old_days:
            return _SAME_DAYS
        fill_gaps = has_notes or new.pattern == old.pattern
        if not fill_gaps and min(new.days) <= max(old_days):
            return _BESIDE
    return _by_other_fields(case, new, old, new_days, old_days)


def _are_two_ledgers(case: Case, new: Source, old: Source) -> bool:
    """Return whether two sources are statements or timesheets, whose amounts vary too much to have a scale."""
    is_itemised = case.is_money or case.scaled.unit in ("", "h", "min")
    return new.is_ledger and old.is_ledger and case.adds_up and is_itemised and not case.counts


def _by_other_fields(case: Case, new: Source, old: Source, new_days: set[int], old_days: set[int]) -> str:
    """Say how two sources conflict if nothing but the field's name relates them. A body has only one weight."""
    if case.is_of_the_body or not are_unrelated(case, new, old):
        return ""
    run_together = min(new_days) < max(old_days) or max(new_days) <= 0
    if new.is_notes or old.is_notes:
        run_together = bool(new_days & old_days)
    if run_together and not case.is_money:
        return _BESIDE
    return _UNRELATED


def _are_apart(case: Case, new: Source, old: Source, is_alike: bool) -> bool:
    """Return whether each source's typical value lies well outside the range of the other's."""
    if case.counts or (case.is_money and case.adds_up):
        return False
    first, second = sorted((_recent(case, source) for source in (new, old)), key=median)
    if min(first, default=0) <= 0 or (is_alike and min(len(first), len(second)) < 2):
        return False
    factor = min(median(second) / max(first), min(second) / median(first))
    has_level = not case.adds_up and not (_OF_A_DAY.search(case.spec.field) and takes_over(old.days, new.days))
    for own, other in ((first, second), (second, first)):
        is_level = has_level and len(own) > 1 and max(own) <= min(own) * STEADY
        if is_level and factor_between(median(own), median(other)) >= Decimal("1.3"):
            return not is_alike or bool(new.days & old.days) or factor >= 2
    return factor >= 3 or (factor >= 2 and not case.adds_up and not is_alike)


def _is_another_body(case: Case, new: Source, old: Source) -> bool:
    """Return whether a weight steps further, from one source to the next, than a new scale and the days explain."""
    if case.counts or case.adds_up or not case.is_of_the_body or dimension(case.scaled.unit) != "mass":
        return False
    last = max(old.days)
    first = min(new.days)
    step = factor_between(old.by_day[last][-1], new.by_day[first][0])
    return 0 < last < first and Decimal("1.1") + Decimal("0.003") * (first - last) < step < FAR


def _are_twins(case: Case, new: Source, old: Source, new_days: set[int], old_days: set[int]) -> bool:
    """Return whether two files of one shape are a phone's and a watch's, two people's, or two scores of each day."""
    if case.counts or case.is_money or new.is_notes or case.is_settled("copies"):
        return False
    if all(_PART_OF_DAY.search(source.name) for source in (new, old)):
        return False
    shared = new_days & old_days
    factors = [factor_between(new.total({day}), old.total({day})) for day in shared]
    if case.adds_up:
        are_devices = all(DEVICE.search(source.name) for source in (new, old))
        return len(shared) >= 2 - are_devices and max(factors) <= STEADY
    if len(shared) > 1 and all(len(source.by_day[day]) == 1 for source in (new, old) for day in shared):
        return median(factors) > _APART
    lower, higher = sorted((_recent(case, source) for source in (new, old)), key=median)
    return min(new_days) < max(old_days) and len(lower) > 1 < len(higher) and max(lower) * _APART < min(higher)


def _recent(case: Case, source: Source) -> list[Decimal]:
    """Return a source's newest values other than zero, or its days' totals if the measure adds them up."""
    groups = [source.by_day[day] for day in sorted(source.days)[-RECENT_DAYS:]]
    values = [value for group in groups for value in group[-RECENT_DAYS:]]
    if case.adds_up:
        values = [sum(group, Decimal(0)) for group in groups]
    return list(filter(None, values)) or [Decimal(0)]


def _choices(case: Case, sources: list[Source], rivals: list[Source], how: str, first_day: int) -> list[Choice]:
    """Return a `from:` line for each rival alone, and one for them all if that makes sense."""
    folder = case.scope.idyll.folder
    items = {source: from_item(source, rivals, folder) for source in rivals}
    joined = [from_item(source, rivals, folder) for source in sources if source not in rivals]

    def line(*own: str) -> str:
        return f"from: {', '.join(dict.fromkeys(filter(None, [*own, *joined])))}"

    together = as_written("files")
    if all(items.values()):
        together = Choice.of(line(*items.values()), as_read=True)
    chosen = {paths.resolve(folder, item) for item in case.criterion.sources}
    if chosen - {paths.resolve(folder, paths.CONTACT)}:  # The person chose these files, and is only warned.
        return [together]
    if how == _UNRELATED or (how == _UNLIKE and _is_enough_alone(case, rivals, first_day)):
        return [together]

    alone = sorted(rivals, key=partial(_likeliest_first, case))
    if how == _SUMMARY and len(rivals) == 2:
        covering = covering_sources(case, rivals[0], rivals[1], first_day)
        for summary, detail in permutations(rivals):
            if items[detail] and gives_periods(case, summary, detail):
                covering = [detail]
                if not is_named_as_summary(summary):  # A long run may equal the week's two short ones.
                    return [Choice.of(line(items[detail])), together]
        if case.adds_up or all(len(group) == 1 for source in rivals for group in source.by_day.values()):
            alone = [source for source in alone if source in covering and items[source]] or alone
    choices = [Choice.of(line(items[source])) for source in alone if items[source]]
    is_exclusive = len(rivals) == 2 and (how == _SUMMARY or (how in (_SCALES, _UNLIKE) and not case.adds_up))
    if is_exclusive and choices and (all(items.values()) or how == _SUMMARY):
        return choices
    if case.is_money or (how == _UNLIKE and case.counts):
        return [together, *choices]
    return [*choices, together]


def _is_enough_alone(case: Case, rivals: list[Source], first_day: int) -> bool:
    """Return whether each rival alone reaches a count's least number, so that none need be read again to know it."""
    target = case.criterion.target
    if case.spec.statistic != "count" or not target or target.high is not None:
        return False
    return all(target.holds(each.total(each.days_from(first_day))) for each in rivals)


def _likeliest_first(case: Case, source: Source) -> tuple[int, int, Decimal]:
    """Order sources by fewest readings a day, then by most days, and last by nearness to the target."""
    per_day = sum(map(len, source.by_day.values())) // len(source.days)
    return per_day, -len(source.days), factor_between(median(_recent(case, source)), size_of(case.criterion.target))
