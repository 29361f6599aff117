"""The pictures of an idyll: a chart of each measured criterion, then a strip of its verdicts."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial

from bot.core.text import digest, slug
from bot.progress.chart import plot, sparkline, strip
from bot.progress.chart.series import series_of
from bot.progress.chart.verdicts import verdicts_of
from bot.progress.progress import Progress


@dataclass(frozen=True)
class Chart:
    """A picture, which is drawn only when its SVG is asked for."""

    path: str
    """Where it is kept on the ledger branch."""
    alt: str
    text: str
    """The same picture for a terminal."""
    caption: str
    """The same in words, which don't change merely because a day passed."""
    moves_daily: bool
    """Whether it can change merely because a day passed."""
    draw: Callable[[], str] = field(repr=False, compare=False)

    @cached_property
    def svg(self) -> str:
        return self.draw()


def charts(progress: Progress) -> list[Chart]:
    folder = f"charts/{_file_name(progress.idyll.folder)}"
    pictures = []
    for criterion, result in progress.report:
        if series := series_of(criterion, result, progress):
            path = f"{folder}/{_file_name(criterion.id)}.svg"
            draw = partial(plot.draw, series)
            caption = f"{series.description}."
            pictures.append(Chart(path, series.description, sparkline.text(series), caption, series.fading, draw))
    if verdicts := verdicts_of(progress):
        path = f"{folder}/verdicts.svg"
        draw = partial(strip.draw, verdicts)
        pictures.append(Chart(path, verdicts.description, verdicts.text, verdicts.caption, moves_daily=True, draw=draw))
    return pictures


def _file_name(text: str) -> str:
    """Return a name that is safe in any path or address, and different for different texts."""
    ascii_text = text.encode("ascii", "ignore").decode()
    return f"{slug(ascii_text, 40)}-{digest(text)[:8]}".lstrip("-")
