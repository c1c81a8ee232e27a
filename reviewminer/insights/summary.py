"""Each site's stars and sentiment, over its lifetime and lately, and the sites in order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

import polars as pl

from reviewminer.insights.extremes import ANGRY, HAPPY
from reviewminer.insights.figures import NO_REVIEWS, Figures, figures_by
from reviewminer.insights.quotes import Quote

RECENT_DAYS = 90
FEWEST_TO_RANK = 10


@dataclass(frozen=True)
class Recent(Figures):
    """The 90 days that end with the site's newest review, however long ago that was."""

    since: date
    until: date
    models: dict[str, Figures]


@dataclass(frozen=True)
class SiteSentiment(Figures):
    """The sentiment is the first model's; `models` has every model's."""

    site: str
    rank: int | None  # by the low end of `stars_interval`; None with too few rated reviews
    first_date: date | None
    last_date: date | None
    undated: int
    models: dict[str, Figures]
    recent: Recent | None
    happiest: tuple[Quote, ...]
    angriest: tuple[Quote, ...]


def summarize(
    scores: Mapping[str, pl.DataFrame], sites: Sequence[str], quotes: Mapping[tuple[str, int], list[Quote]]
) -> tuple[SiteSentiment, ...]:
    """Best first. `scores` has, by model, the same reviews' site, date, rating, predicted and seen."""
    day, span = pl.col("date"), timedelta(RECENT_DAYS - 1)
    first_model, reviews = next(iter(scores.items()))
    dates = reviews.group_by("site").agg(first=day.min(), last=day.max(), undated=day.null_count())
    dates_of = dates.rows_by_key("site", unique=True)
    is_recent = reviews.select(day >= day.max().over("site") - span).to_series()
    lifetime = {name: figures_by(frame, ["site"]) for name, frame in scores.items()}
    lately = {name: figures_by(frame.filter(is_recent), ["site"]) for name, frame in scores.items()}

    def of(site: str, figures: Mapping[str, Mapping[tuple[str], Figures]]) -> dict[str, Figures]:
        return {name: by_site.get((site,), NO_REVIEWS) for name, by_site in figures.items()}

    summaries = []
    order = sorted(sites, key=lambda site: _standing(of(site, lifetime)[first_model]), reverse=True)
    for place, site in enumerate(order, 1):
        whole, recent = of(site, lifetime), of(site, lately)
        first, last, undated = dates_of.get(site, (None, None, 0))
        summary = SiteSentiment(
            **vars(whole[first_model]),
            site=site,
            rank=place if whole[first_model].rated >= FEWEST_TO_RANK else None,
            first_date=first,
            last_date=last,
            undated=undated,
            models=whole,
            recent=last and Recent(**vars(recent[first_model]), since=last - span, until=last, models=recent),
            happiest=tuple(quotes.get((site, HAPPY), ())),
            angriest=tuple(quotes.get((site, ANGRY), ())),
        )
        summaries.append(summary)
    return tuple(summaries)


def _standing(figures: Figures) -> tuple[bool, tuple[float, ...], tuple[float, ...]]:
    return figures.rated >= FEWEST_TO_RANK, figures.stars_interval or (), figures.predicted_interval or ()
