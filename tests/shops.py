"""Invented reviews with known properties, stored through the real store."""

from datetime import date, timedelta
from itertools import count
from random import Random

import polars as pl
from typer.testing import CliRunner

import reviewminer as rm
from reviewminer.cli.main import app
from reviewminer.reviews.batch import conform
from reviewminer.reviews.outcome import Outcome

HAPPY = [
    "Lovely quality, I am very happy with it.",
    "Fast delivery and a great price.",
    "The staff were friendly and helpful.",
    "Excellent packaging, highly recommended.",
]
ANGRY = [
    "The delivery was late and nobody told me why.",
    "They refused my refund, which is a disgrace.",
    "Terrible support that never answers the phone.",
]
_numbers = count(1)


def written(number, stars, *, month="2025-03", site="shop.example", source="trustpilot", also="", **fields):
    """Reviews whose text fits their stars, spread over 28 days of a month (or undated, with None)."""
    random = Random(f"{site}{month}{stars}{number}")
    rows = []
    for at in range(number):
        own = next(_numbers)
        text = " ".join([*random.sample(HAPPY if stars >= 4 else ANGRY, 2), also, f"Order {own}."])
        day = month and date.fromisoformat(f"{month}-01") + timedelta(at % 28)
        row = {"site": site, "source": source, "source_id": str(own), "rating": float(stars), "date": day}
        rows.append(row | {"text": text} | fields)
    return rows


def mixed(happy, angry, **options):
    return written(happy, 5, **options) + written(angry, 1, **options)


def keep(*groups, workspace=None):
    frame = groups[0] if isinstance(groups[0], pl.DataFrame) else None
    if frame is None:
        frame = pl.DataFrame([row for group in groups for row in group], infer_schema_length=None)
    with (workspace or rm.Workspace()).open_store() as store, store.run("import", "invented") as run:
        run.add(conform(frame))
        run.finish(Outcome.COMPLETE)


def real_reviews(reference_data, corpus, site):
    reviews = pl.scan_csv(reference_data / "corpus" / f"business_{corpus}.csv.gz", infer_schema=False)
    reviews = reviews.filter(site=site).with_columns(
        pl.col("date").str.to_date(), pl.col("rating").cast(float)
    )
    return reviews.with_row_index("source_id").collect()


def run(*arguments):
    """A command's output, without the cost of a new process."""
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def flowing(text):
    """Output with its line wrapping undone."""
    return " ".join(text.split())
