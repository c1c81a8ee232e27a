"""Invented rated reviews for the models to learn from."""

import random

import polars as pl
from stored import deliver

from reviewminer import Workspace
from reviewminer.models.training.trainer import Settings, train_models

OPINIONS = {
    1: ["was broken and awful", "never came at all", "is a total waste"],
    3: ["was fine but late", "is only average really"],
    5: ["is lovely and sturdy", "came early and perfect", "was a real delight"],
}
THINGS = ["teapot", "lamp", "rug", "kettle", "chair", "vase", "clock", "mirror"]


def invented(count, seed=0, stars=(1, 3, 5), opinions=OPINIONS):
    chance = random.Random(seed)
    ratings = chance.choices(stars, k=count)
    texts = [
        " ".join(f"The {chance.choice(THINGS)} {chance.choice(opinions[rating])}." for _ in range(4))
        for rating in ratings
    ]
    schema = {"rating": pl.Float64, "title": pl.String, "text": pl.String}
    return pl.DataFrame({"rating": ratings, "title": None, "text": texts}, schema)


def rated(*pairs):
    frame = pl.DataFrame(pairs, {"rating": pl.Float64, "text": pl.String}, orient="row")
    return frame.with_columns(title=pl.lit(None, pl.String))


def fit(frame, kind, **settings):
    return train_models([frame], len(frame), [kind], Settings(**settings)).models[kind]


def stock(frame, site="shop.example"):
    """Put the reviews in the test's store, each under an id of its own."""
    with Workspace().open_store() as store:
        ids = (f"{len(store.runs())}-{number}" for number in range(len(frame)))
        deliver(
            store,
            *({"site": site, "source_id": id, **row} for id, row in zip(ids, frame.to_dicts(), strict=True)),
        )
