"""Finding stored reviews by their words and by what is known of them."""

import datetime
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from reviewminer.api import scoring
from reviewminer.api.disagreement import fair_scores
from reviewminer.api.models import load_model
from reviewminer.api.themes import DEFAULT_TOP, choose_themes, theme_mentions
from reviewminer.api.workspace import Workspace
from reviewminer.errors import UsageError
from reviewminer.insights.query import excerpts, matching, patterns, plain_text
from reviewminer.insights.themes import Theme
from reviewminer.messages import progress
from reviewminer.models.model import Model
from reviewminer.models.sentiment import SENTIMENTS
from reviewminer.store.selection import parse_day
from reviewminer.store.store import Selection, Store

_LONGEST_QUERY = 2000
_EXCERPT = 230
_MOST_THEMES = 30
_HITS = pl.Schema(
    {
        "id": pl.Int64(),
        "date": pl.Date(),
        "rating": pl.Float64(),
        "fingerprint": pl.UInt64(),
        "predicted": pl.Float64(),
        "seen": pl.Boolean(),
    }
)


@dataclass(frozen=True)
class Hit:
    site: str
    source: str
    source_id: str | None
    rating: float | None
    date: datetime.date | None
    first_seen: datetime.datetime
    title: str | None
    text: str | None
    reply: str | None
    url: str | None
    predicted: float | None
    sentiment: str
    model: str  # the one behind `predicted`
    excerpt: str


@dataclass(frozen=True)
class Search:
    model: str
    reviews: int  # that match; `results` holds at most `limit`
    unscored: int
    trained_on: int
    replies_unknown: int  # passed over by `no_reply`, since their source carries no replies
    not_judged: int  # passed over by `disagrees`: no model that had not trained on them could read them
    judges: dict[str, int]  # with `disagrees`, how many reviews each model judged
    themes: tuple[str, ...]  # the labels that `theme` matched
    results: tuple[Hit, ...]


def search(
    query: str = "",
    sites: str | Sequence[str] | None = None,
    *,
    stars: int | str | Sequence[int | str] | None = None,
    sentiment: str | Sequence[str] | None = None,
    since: datetime.date | str | None = None,
    until: datetime.date | str | None = None,
    theme: str | None = None,
    themes_file: str | Path | None = None,
    first_seen_since: datetime.date | str | None = None,
    no_reply: bool = False,
    disagrees: bool = False,
    limit: int | None = 20,
    model: str | None = None,
    workspace: Workspace | None = None,
) -> Search:
    """Reviews with every word and "quoted phrase" of the query: newest first, or most at odds first.

    `stars` takes a number or a range such as "1-2". A `limit` of None gives every match.
    """
    if len(query) > _LONGEST_QUERY:
        raise UsageError(f"A query holds at most {_LONGEST_QUERY:,} characters; search for a part of it.")
    if limit is not None and limit < 0:
        raise UsageError("--limit counts reviews; give 0 or more.")
    if themes_file and theme is None:
        raise UsageError("--themes only defines themes; choose one of them with --theme NAME.")
    wanted, moods = patterns(query), _sentiments(sentiment)
    filters = [] if stars is None else [_stars_filter(stars)]
    if first_seen_since is not None:
        filters.append(pl.col("first_seen").dt.date() >= parse_day(first_seen_since, "--first-seen-since"))
    if disagrees:
        filters.append((pl.col("rating") - 3).abs() >= 1)
    workspace = workspace or Workspace()
    with workspace.open_store() as store:
        selection = store.select(sites, since=since, until=until)
        scorer = load_model(model, workspace)
        themes = [] if theme is None else _themes_named(store, selection, theme, themes_file, scorer)
        if themes:
            filters.append(_theme_filter(store, selection, themes, scorer))
        passed_over = Counter[str]()
        frames = _matches(store, selection, wanted, filters, no_reply, passed_over)
        scored = scoring.score_frames(frames, [scorer], store)
        renamed = (frame.rename({"predicted_0": "predicted", "seen_0": "seen"}) for frame in scored)
        hits = pl.concat([_HITS.to_frame(), *(frame.select(*_HITS).rechunk() for frame in renamed)])
        hits = hits.with_columns(judge=pl.lit(scorer.name)).sort(
            "date", "id", descending=True, nulls_last=True
        )
        judges = {}
        if disagrees:
            judged = fair_scores(store, hits, scorer, workspace).drop_nulls("predicted")
            passed_over["judgement"] = len(hits) - len(judged)
            judges = dict(sorted(judged["judge"].value_counts().rows()))
            hits = _at_odds(judged)
        hits = hits.with_columns(sentiment=scoring.sentiment(pl.col("predicted")))
        hits = hits.filter(pl.col("sentiment").is_in(moods))
        results = _results(store, hits if limit is None else hits.head(min(limit, len(hits))), wanted)
    return Search(
        scorer.name, len(hits), hits["predicted"].null_count(), int(hits["seen"].sum()),
        passed_over["reply"], passed_over["judgement"], judges,
        tuple(dict.fromkeys(each.label for each in themes)), results,
    )  # fmt: skip


def _matches(
    store: Store,
    selection: Selection,
    wanted: Sequence[str],
    filters: Sequence[pl.Expr],
    no_reply: bool,
    passed_over: Counter[str],
) -> Iterator[pl.DataFrame]:
    needed = [name for each in filters for name in each.meta.root_names()] + ["replied"] * no_reply
    done = 0
    for batch in store.batches(selection, ["id", "date", "rating", "title", "text", *needed]):
        found = matching(batch.filter(True, *filters), wanted)
        if no_reply:
            passed_over["reply"] += found["replied"].null_count()
            found = found.filter(replied=False)
        done += len(batch)
        progress.info("Searched %s reviews", f"{done:,}")
        yield found


def _at_odds(hits: pl.DataFrame) -> pl.DataFrame:
    """The text must be clearly on the other side, or the list would fill with the model's own doubts."""
    rating, predicted = pl.col("rating"), pl.col("predicted")
    opposite = (predicted <= 2) & (rating >= 4) | (predicted >= 4) & (rating <= 2)
    return hits.filter(opposite).sort((rating - predicted).abs(), descending=True, maintain_order=True)


def _results(store: Store, hits: pl.DataFrame, wanted: Sequence[str]) -> tuple[Hit, ...]:
    stored = ["site", "source", "source_id", "rating", "date", "first_seen", "title", "text", "reply", "url"]
    reviews = store.reviews_by_id(hits["id"].to_list(), ["id", *stored])
    reviews = reviews.with_columns(plain_text(reviews[name]) for name in ("title", "text"))
    reviews = reviews.join(
        hits.select("id", "predicted", "sentiment", model="judge"), on="id", maintain_order="left"
    )
    reviews = reviews.with_columns(excerpt=excerpts(reviews["text"], wanted, _EXCERPT))
    return tuple(Hit(**row) for row in reviews.drop("id").iter_rows(named=True))


def _themes_named(
    store: Store, selection: Selection, name: str, themes_file: str | Path | None, model: Model
) -> list[Theme]:
    """The theme with this label, or else all whose labels hold it."""
    if not themes_file and len(selection.sites) > 1:
        raise UsageError("Themes are found in one site's text; name one with --site, or give --themes FILE.")
    wanted, labels = name.strip().casefold(), list[str]()
    for top in (DEFAULT_TOP, _MOST_THEMES):
        themes = choose_themes(store, selection, model, top=top, themes_file=themes_file)
        labels = labels or list(dict.fromkeys(each.label for each in themes))
        if holding := [each for each in themes if wanted and wanted in each.label.casefold()]:
            return [each for each in holding if each.label.casefold() == wanted] or holding
    advice = (
        f"choose one of: {'; '.join(labels)}" if labels else "none was found, so search for words instead"
    )
    raise UsageError(f"There is no theme named {name!r}; {advice}.")


def _theme_filter(store: Store, selection: Selection, themes: Sequence[Theme], model: Model) -> pl.Expr:
    """The reviews that `themes` would count, and for a user's two-sided theme any that mention it."""
    two_sided = pl.col("theme").is_in([at for at, each in enumerate(themes) if each.side is None])
    mentions = theme_mentions(store, selection, themes, model)
    return pl.col("id").is_in(
        mentions.filter(pl.col("complaint") | pl.col("praise") | two_sided)["id"].implode()
    )


def _stars_filter(stars: int | str | Sequence[int | str]) -> pl.Expr:
    chosen: list[int] = []
    for part in ",".join(map(str, [stars] if isinstance(stars, int | str) else stars)).split(","):
        if not (match := re.fullmatch(r"([1-5])(?:\s*[-–]\s*([1-5]))?", part.strip())):
            raise UsageError(f"--stars takes 1 to 5, or a range such as 1-2, not {part!r}.")
        low, high = sorted((int(match[1]), int(match[2] or match[1])))
        chosen += range(low, high + 1)
    return (pl.col("rating") + 0.5).floor().cast(pl.Int64).is_in(chosen)


def _sentiments(sentiment: str | Sequence[str] | None) -> list[str]:
    chosen = [
        each.lower() for each in ([sentiment] if isinstance(sentiment, str) else sentiment or SENTIMENTS)
    ]
    if unknown := [each for each in chosen if each not in SENTIMENTS]:
        raise UsageError(f"--sentiment takes {', '.join(SENTIMENTS)}, not {unknown[0]!r}.")
    return chosen
