"""What differs when a measure reads a register: it lists all that there is, and `set` adds to it."""

import re
from contextlib import suppress
from dataclasses import replace

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.idyll import Criterion, Measure
from bot.core.markdown import read_page
from bot.core.result import Result
from bot.core.scope import Scope
from bot.core.text import listing, plural
from bot.records.calendar import Calendar
from bot.records.fields import find_columns
from bot.records.library import RecordSet
from bot.records.names import key
from bot.records.notation import Notation
from bot.verify.measure.rows import Rows, find_rows, how_to_log

MOST_NAMED = 3
_NEVER_REACHED = re.compile(r" No record has ever had `stage` (?P<stages>(?:`[^`]+`|[^`.])+)\.", re.IGNORECASE)


def totals_entries(criterion: Criterion, spec: Measure) -> bool:
    """Return whether the measure counts or sums a whole register, so that no entries means zero."""
    from_register = any(paths.REGISTERS in source for source in criterion.sources)
    return from_register and spec.statistic in ("count", "sum") and not spec.is_windowed


def keeps_no_entry(criterion: Criterion, spec: Measure, scope: Scope, record_set: RecordSet) -> bool:
    """Return whether `where:` keeps no entry, where a field that none has yet would be taken for a mistake."""
    if not (spec.where and totals_entries(criterion, spec)) or spec.fresh is not None:
        return False
    declared = {key(name) for name in _declared(criterion, scope, "fields")}
    for condition in spec.where:
        is_blank = key(condition.field) in declared and not find_columns(record_set.tables, condition.field)
        if is_blank and condition.operator != "!=":
            return True
    if not spec.field or find_columns(record_set.tables, spec.field):
        return False
    counting = replace(spec, statistic="count", field="")
    calendar = Calendar.of(scope, spec.date_field, spec.dates)
    rows = find_rows(record_set, counting, calendar, Notation(), scope.today.toordinal())
    return not any(rows.kept or ())


def advice_for(advice: str, criterion: Criterion, spec: Measure, scope: Scope) -> str:
    """Name `set` in place of `log` if the measure reads a register, where a logged record would never be found."""
    for name in _guides(criterion, scope):
        logging = how_to_log(spec)
        return advice.replace(logging, logging.replace("idyll log", f"idyll set {name}/NAME", 1))
    return advice


def without_stage_hints(result: Result, criterion: Criterion, scope: Scope) -> Result:
    """Drop the hints that a stage may be misspelled, if it is declared and no entry has reached it yet."""
    if not any("No record has" in text for text in (result.explanation, *result.warnings)):
        return result
    stages = {stage.lower() for stage in _declared(criterion, scope, "stages")}
    openings = [f"no record has `stage` `{stage}`." for stage in stages]
    kept = tuple(warning for warning in result.warnings if not warning.lower().startswith(tuple(openings)))
    explanation = result.explanation
    for remark in _NEVER_REACHED.finditer(result.explanation):
        if stages.issuperset(re.findall("`([^`]+)`", remark["stages"].lower())):
            explanation = explanation.replace(remark[0], "")
    return replace(result, explanation=explanation, warnings=kept)


def entries_without_a_value(criterion: Criterion, spec: Measure, rows: Rows) -> list[str]:
    """Return a warning that names the entries which `where:` keeps, and which add nothing to the sum."""
    if not (spec.field and spec.where and totals_entries(criterion, spec)) or rows.formula:
        return []
    lacking = [position for position, kept in enumerate(rows.kept or ()) if kept and not rows.has_field(position)]
    names = [f"`{rows.cite(position).path}`" for position in lacking[:MOST_NAMED]]
    if not names:
        return []
    return [f"The sum leaves out {plural(len(lacking), 'entry', 'entries')} with no `{spec.field}`: {listing(names)}."]


def _declared(criterion: Criterion, scope: Scope, what: str) -> list[str]:
    """Return the names of the `stages` or the `fields` of the registers that the criterion reads."""
    names = []
    for guide in _guides(criterion, scope).values():
        with suppress(IdyllError):  # the status lists a README that can't be read
            written = read_page(scope.snapshot.text(guide), guide).meta.get(what, "")
            if isinstance(written, str):
                written = written.split(",")
            names += [str(name).strip() for name in written]
    return names


def _guides(criterion: Criterion, scope: Scope) -> dict[str, str]:
    """Return the README of each register that the criterion reads, by the register's name."""
    folder = scope.idyll.folder
    sources = [paths.resolve(folder, source) for source in criterion.sources if paths.REGISTERS in source]
    guides = paths.register_guides(scope.snapshot, folder).items()
    return {name: path for name, path in guides if any(paths.inside(each, paths.parent(path)) for each in sources)}
