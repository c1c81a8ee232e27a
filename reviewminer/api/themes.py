"""What customers complain about and what they praise."""

import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import partial, reduce
from pathlib import Path
from typing import TypeVar

import numpy as np
import polars as pl

from reviewminer.api.models import load_model
from reviewminer.api.scoring import cache_in, map_slices
from reviewminer.api.workspace import Workspace
from reviewminer.errors import UsageError
from reviewminer.insights.themes import (
    MeasuredTheme,
    Theme,
    find_themes,
    mentions,
    read_themes,
    tally_batch,
    write_themes,
)
from reviewminer.messages import counted, log, progress
from reviewminer.models.model import Model
from reviewminer.store.store import Selection, Store
from reviewminer.text.batches import tokenize_frame
from reviewminer.text.tokens import Tokens

DEFAULT_TOP = 8
_SAMPLE_REVIEWS, _SAMPLE_BYTES = 20_000, 10_000_000
Result = TypeVar("Result")


@dataclass(frozen=True)
class ThemedSite:
    """The reviews that one site's themes were counted in."""

    site: str
    reviews: int
    unscored: int  # no text, or no words the model knows
    trained_on: int  # by the model
    trained_share: float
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
            # Counting may reorder what is found, so a short list is cut from the usual one.
            chosen = given or choose_themes(store, own, scorer, top=max(top or 0, DEFAULT_TOP))
            reports.append(measure_themes(store, own, chosen, scorer))
    result = ThemeReport(
        scorer.name,
        tuple(report.sites[0] for report in reports),
        tuple(theme for report in reports for theme in report.complaints[:top]),
        tuple(theme for report in reports for theme in report.praise[:top]),
    )
    if save:
        _save(result, save)
    return result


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
    cache_in(store, [model])
    return find_themes(tokenize_frame(_sample(store, selection)), model, top=top, sites=selection.sites)


def theme_mentions(store: Store, selection: Selection, themes: Sequence[Theme], model: Model) -> pl.DataFrame:
    """A row for each review and theme it mentions: id, theme (its place in `themes`), complaint, praise."""

    def by_review(reviews: pl.DataFrame, tokens: Tokens) -> pl.DataFrame:
        uses = mentions(tokens, themes, model)
        uses = uses.with_columns(id=reviews["id"].gather(uses["row"]))
        return uses.group_by("id", "theme", maintain_order=True).agg(pl.col("complaint", "praise").any())

    return pl.concat(_each_batch(by_review, store, selection, ["id"], model))


def measure_themes(store: Store, selection: Selection, themes: Sequence[Theme], model: Model) -> ThemeReport:
    """The themes' counts, effects and quotes over the whole selection, taken as one site."""
    count = partial(tally_batch, themes=themes, model=model)
    tally = reduce(operator.add, _each_batch(count, store, selection, ["rating", "date", "url"], model))
    name = ", ".join(selection.sites)
    no_complaint, no_praise = tally.sides["complaint"].baseline, tally.sides["praise"].baseline
    site = ThemedSite(
        site=name,
        reviews=tally.reviews,
        unscored=tally.unscored,
        trained_on=tally.trained_on,
        trained_share=tally.trained_on / max(tally.reviews, 1),
        no_complaint_reviews=no_complaint.count,
        no_complaint_stars=no_complaint.mean,
        no_praise_reviews=no_praise.count,
        no_praise_stars=no_praise.mean,
    )
    complaints, praise = tally.ranked("complaint", themes, name), tally.ranked("praise", themes, name)
    return ThemeReport(model.name, (site,), complaints, praise)


def _sample(store: Store, selection: Selection) -> pl.DataFrame:
    """The same reviews every time, spread over the whole selection."""
    ids = store.read(selection, ["id"])["id"].to_numpy()
    shuffle = np.random.RandomState(0).permutation  # the one generator that NumPy promises not to change
    if len(ids) > _SAMPLE_REVIEWS:
        chosen = np.sort(ids[shuffle(len(ids))[:_SAMPLE_REVIEWS]])
        reviews = store.reviews_by_id(chosen.tolist(), ["title", "text"])
    else:
        reviews = store.read(selection, ["title", "text"])
    order = shuffle(len(reviews))
    fits = reviews["text"].str.len_bytes().fill_null(0).to_numpy()[order].cumsum() <= _SAMPLE_BYTES
    return reviews[np.sort(order[fits])]


def _each_batch(
    work: Callable[[pl.DataFrame, Tokens], Result],
    store: Store,
    selection: Selection,
    columns: list[str],
    model: Model,
) -> Iterator[Result]:
    """In order. An empty selection has one empty batch."""
    columns = [*columns, "title", "text"]
    done = 0
    batches = store.batches(selection, columns)
    for size, result in map_slices(
        lambda reviews: (len(reviews), work(reviews, tokenize_frame(reviews))), batches, [model], store
    ):
        yield result
        done += size
        progress.info("Counted themes in %s", counted(done, "review"))
    if not done:
        nothing = store.read(selection, columns)
        yield work(nothing, tokenize_frame(nothing))


def _save(report: ThemeReport, path: str | Path) -> None:
    found = [Theme(theme.label, theme.phrases, "complaint") for theme in report.complaints]
    found += [Theme(theme.label, theme.phrases, "praise") for theme in report.praise]
    if found:
        write_themes(found, path)
        log.info("Saved the themes to %s; use them with --themes.", path)
    else:
        log.warning("No themes were found, so %s was not written.", path)
