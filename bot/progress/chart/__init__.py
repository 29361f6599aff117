"""The pictures of an idyll: a chart of each measured criterion, then a strip of its verdicts."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial

from bot.core.text import digest, slug
from bot.progress.chart import plot, sparkline, strip
from bot.progress.chart.course import course_of
from bot.progress.chart.verdicts import verdicts_of
from bot.progress.progress import Progress


@dataclass(frozen=True)
class Chart:
    path: str
    """On the ledger branch."""
    alt: str
    text: str
    """The same picture for a terminal."""
    moves_daily: bool
    """Whether it can change merely because a day passed."""
    draw: Callable[[], str] = field(repr=False, compare=False)

    @cached_property
    def svg(self) -> str:
        return self.draw()


def charts(progress: Progress) -> list[Chart]:
    folder, found = f"charts/{_name(progress.idyll.folder)}", []
    for criterion, result in progress.report:
        if course := course_of(criterion, result, progress):
            path, text = f"{folder}/{_name(criterion.id)}.svg", sparkline.text(course)
            found.append(Chart(path, course.description, text, course.fading, partial(plot.draw, course)))
    if verdicts := verdicts_of(progress):
        draw = partial(strip.draw, verdicts)
        found.append(Chart(f"{folder}/verdicts.svg", verdicts.description, verdicts.text, True, draw))
    return found


def _name(text: str) -> str:
    """Safe in any path or address, and different for different texts."""
    return f"{slug(text.encode('ascii', 'ignore').decode(), 40)}-{digest(text)[:8]}".lstrip("-")
