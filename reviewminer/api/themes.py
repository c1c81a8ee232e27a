"""What customers complain about and what they praise."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import numpy as np
import polars as pl

from reviewminer.api.models import load_model
from reviewminer.api.workspace import Workspace
from reviewminer.errors import UsageError
from reviewminer.insights.themes import Theme, find_themes, mentions, read_themes, write_themes
from reviewminer.insights.themes.clauses import judge_clauses
from reviewminer.insights.themes.matching import mentions_in
from reviewminer.insights.themes.measures import MeasuredTheme, SideTally
from reviewminer.messages import log, progress
from reviewminer.models.model import Model
from reviewminer.store.store import Selection, Store
from reviewminer.text.tokens import Tokens, tokenize

DEFAULT_TOP = 8
_SAMPLE = 20_000


@dataclass(frozen=True)
class ThemedSite:
    """The reviews that one site's themes were counted in."""

    site: str
    reviews: int
    unscored: int  # no text, or no words the model knows
    trained_share: float  # of these reviews, that the model trained on
    no_complaint_reviews: int  # rated, and so the baseline for the effect of a complaint
    no_complaint_stars: float | None
    no_praise_reviews: int
    no_praise_stars: float | None


@dataclass(frozen=True)
class ThemeReport:
    """Complaints and praise are in order of site, then weightiest first."""

    model: str
    sites: tuple[ThemedSite, ...]
    complaints: tuple[MeasuredTheme, ...]
    praise: tuple[MeasuredTheme, ...]


def themes(
    sites: str | Sequence[str] | None = None,
    *,
    top: int | None = None,
    themes_file: str | Path | None = None,
    save: str | Path | None = None,
    since: date | str | None = None,
    until: date | str | None = None,
    model: str | None = None,
    workspace: Workspace | None = None,
) -> ThemeReport:
    """Each site's top complaints and praise. Sites are never pooled.

    `top` is 8 a side by default, or every theme of `themes_file`. `save` writes the themes found to a
    file that `themes_file` reads.
    """
    if top is not None and top < 1:
        raise UsageError(f"Cannot list {top} themes; give --top a number from 1 up.")
    if save and themes_file:
        raise UsageError("--save writes the themes found, and --themes finds none; give only one of them.")
    workspace = workspace or Workspace()
    given = read_themes(themes_file) if themes_file else None
    with workspace.open_store() as store:
        selection = store.select(sites, since=since, until=until)
        if save and len(selection.sites) > 1:
            raise UsageError("--save writes one site's themes; name the site with --site.")
        scorer = load_model(model, workspace)
        reports = []
        for site in selection.sites:
            own = replace(selection, sites=(site,))
            chosen = given or choose_themes(store, own, scorer, top=top or DEFAULT_TOP)
            if save:
                _save(chosen, save)
            reports.append(measure_themes(store, own, chosen, scorer))
    return ThemeReport(
        scorer.name,
        tuple(report.sites[0] for report in reports),
        tuple(theme for report in reports for theme in report.complaints[:top]),
        tuple(theme for report in reports for theme in report.praise[:top]),
    )


def choose_themes(
    store: Store,
    selection: Selection,
    model: Model,
    *,
    top: int = DEFAULT_TOP,
    themes_file: str | Path | None = None,
) -> list[Theme]:
    """The file's themes, or else `top` complaints and as much praise found in the whole selection."""
    if themes_file:
        return read_themes(themes_file)
    progress.info("Finding themes")
    reviews = _sample(store, selection)
    return find_themes(tokenize(reviews["text"], reviews["title"]), model, top=top, sites=selection.sites)


def theme_mentions(store: Store, selection: Selection, themes: Sequence[Theme], model: Model) -> pl.DataFrame:
    """A row for each review and theme it mentions: id, theme (its place in `themes`), complaint, praise."""
    schema = {"id": pl.Int64, "theme": pl.Int32, "complaint": pl.Boolean, "praise": pl.Boolean}
    frames = [pl.DataFrame(schema=schema)]
    for reviews, tokens in _tokenized(store, selection, ["id"]):
        found = mentions(tokens, themes, model)
        found = found.group_by("row", "theme", maintain_order=True).agg(pl.col("complaint", "praise").any())
        frames.append(found.with_columns(id=reviews["id"].gather(found["row"])).select(*schema))
    return pl.concat(frames)


def measure_themes(store: Store, selection: Selection, themes: Sequence[Theme], model: Model) -> ThemeReport:
    """The themes' counts, effects and quotes over the whole selection, taken as one site."""
    complaints, praise = SideTally(themes, "complaint"), SideTally(themes, "praise")
    total = scored = trained = 0
    for reviews, tokens in _tokenized(store, selection, ["rating", "date", "url"]):
        clauses = judge_clauses(tokens, model)
        found = mentions_in(tokens, themes, clauses)
        complaints.add(reviews, tokens, clauses, found)
        praise.add(reviews, tokens, clauses, found)
        total += len(reviews)
        scored += len(np.unique(clauses.rows[~np.isnan(clauses.stars)]))
        trained += int(model.has_seen(tokens).sum())
    site = ThemedSite(
        site=", ".join(selection.sites),
        reviews=total,
        unscored=total - scored,
        trained_share=trained / max(total, 1),
        no_complaint_reviews=complaints.baseline.count,
        no_complaint_stars=complaints.baseline.mean,
        no_praise_reviews=praise.baseline.count,
        no_praise_stars=praise.baseline.mean,
    )
    return ThemeReport(model.name, (site,), complaints.ranked(site.site), praise.ranked(site.site))


def _sample(store: Store, selection: Selection) -> pl.DataFrame:
    """The same reviews every time, spread over the whole selection."""
    if store.count(selection) <= _SAMPLE:
        return store.read(selection, ["title", "text"])
    ids = store.read(selection, ["id"])["id"].to_numpy()
    places = np.sort(np.random.RandomState(0).choice(len(ids), _SAMPLE, replace=False))
    return store.reviews_by_id(ids[places].tolist(), ["title", "text"])


def _tokenized(
    store: Store, selection: Selection, columns: list[str]
) -> Iterator[tuple[pl.DataFrame, Tokens]]:
    done = 0
    for reviews in store.batches(selection, [*columns, "title", "text"]):
        yield reviews, tokenize(reviews["text"], reviews["title"])
        done += len(reviews)
        progress.info("Counted themes in %s reviews", f"{done:,}")


def _save(found: Sequence[Theme], path: str | Path) -> None:
    if found:
        write_themes(found, path)
        log.info("Saved the themes to %s; use them with --themes.", path)
    else:
        log.warning("No themes were found, so %s was not written.", path)
