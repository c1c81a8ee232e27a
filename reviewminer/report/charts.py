"""A site's periods as inline SVG, small enough to read on a phone. The page's styles set the type."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any
from xml.etree import ElementTree

import leather
from markupsafe import Markup

from reviewminer.insights.periods import Period

MOST_PERIODS = 24
_WIDTH, _HEIGHT, _PLOT_WIDTH = 420, 230, 340
_BLUE, _PALE, _ORANGE, _COLUMN = "#1f5fa8", "#d3e2f4", "#c9700f", "#7fa6d4"
_LABELS = 4

Point = tuple[float | None, float | None]


@dataclass(frozen=True)
class _Scale:
    """Leather's own scale widens itself to round numbers, which wastes half of a small chart."""

    low: float
    high: float

    def contains(self, _: float) -> bool:
        return True

    def project(self, value: float, start: float, end: float) -> float:
        return round(start + (end - start) * (value - self.low) / (self.high - self.low), 1)


def stars_chart(periods: Sequence[Period]) -> Markup:
    """Mean stars with their intervals, and the text's sentiment. Empty if there is neither."""
    intervals = [period.stars_interval or period.predicted_interval for period in periods]
    means = [mean for period in periods for mean in (period.mean_stars, period.mean_predicted) if mean]
    if not means:
        return Markup()
    ends = [*means, *(end for interval in intervals for end in interval or ())]
    low = min(math.floor(min(ends)), 4)
    high = max(math.ceil(max(ends)), low + 1)
    step = 1 if high - low > 2 else 0.5
    chart = _chart(periods, [low + step * at for at in range(int((high - low) / step) + 1)], ".1f")
    spans = ((at, *interval) for at, interval in enumerate(intervals) if interval)
    _draw(chart, _uprights(spans), leather.Line(_PALE, min(_column_width(periods), 14)))
    text = [(at, period.mean_predicted) for at, period in enumerate(periods)]
    _draw(chart, text, leather.Line(_ORANGE, 2, "5 4"), leather.Dots(_ORANGE, 2))
    stars = [(at, period.mean_stars) for at, period in enumerate(periods)]
    _draw(chart, stars, leather.Line(_BLUE, 2.5), leather.Dots(_BLUE, 3.2))
    return _svg(chart, "Mean stars and text sentiment in each period")


def volume_chart(periods: Sequence[Period]) -> Markup:
    """A rate, so that a partial period can be set beside a whole one."""
    most = max(period.per_day for period in periods)
    unit = 10 ** math.floor(math.log10(most / 4))
    step = next(unit * times for times in (1, 2, 5, 10) if unit * times * 4 >= most)
    chart = _chart(periods, [step * at for at in range(math.ceil(most / step) + 1)], ",g")
    for partial, colour in ((False, _COLUMN), (True, _PALE)):
        spans = ((at, 0, period.per_day) for at, period in enumerate(periods) if period.partial == partial)
        _draw(chart, _uprights(spans), leather.Line(colour, _column_width(periods)))
    return _svg(chart, "Reviews a day in each period")


def _chart(periods: Sequence[Period], ticks: Sequence[float], style: str) -> Any:
    chart, last = leather.Chart(), len(periods) - 1
    chart.set_x_scale(_Scale(-0.6, last + 0.6 + 0.04 * last))  # room for the last label
    labelled = list(range(last, -1, -math.ceil(len(periods) / _LABELS)))
    chart.add_x_axis(labelled, lambda at, *_: periods[at].period)
    chart.set_y_scale(_Scale(ticks[0], ticks[-1]))
    chart.add_y_axis(ticks, lambda value, *_: format(value, style))
    return chart


def _column_width(periods: Sequence[Period]) -> float:
    return min(0.7 * _PLOT_WIDTH / len(periods), 44)


def _uprights(spans: Iterable[tuple[float, float, float]]) -> list[Point]:
    return [point for at, low, high in spans for point in ((at, low), (at, high), (None, None))]


def _draw(chart: Any, points: Sequence[Point], *shapes: Any) -> None:
    for shape in shapes if any(height is not None for _, height in points) else ():
        shape.legend_to_svg = lambda *_: []  # the page has the legend, where it can wrap
        chart.add_series(leather.Series(points), shape)


def _svg(chart: Any, description: str) -> Markup:
    drawing = chart.to_svg_group(_WIDTH, _HEIGHT)
    drawing.remove(drawing[0])  # its background
    box = f"16 26 {_WIDTH - 26} {_HEIGHT - 42}"
    root = ElementTree.Element("svg", {"viewBox": box, "role": "img", "aria-label": description})
    root.append(drawing)
    return Markup(ElementTree.tostring(root, encoding="unicode"))
