import logging
from datetime import UTC, date, datetime, timedelta

import numpy as np
import polars as pl
import pytest
from stored import batch, column, contents, deliver, review

from reviewminer.errors import StoreError, UsageError
from reviewminer.reviews.batch import COLUMNS
from reviewminer.reviews.outcome import Outcome, Tally


@pytest.fixture
def ten(store):
    """Ids 0 to 9 on the first ten days of March, alternating between two sites; every third unrated."""
    rows = [
        review(
            source_id=str(n), site="ab"[n % 2] + ".example", date=date(2024, 3, n + 1), rating=n % 3 or None
        )
        for n in range(10)
    ]
    deliver(store, *rows)
    return store


def test_every_column_comes_back_as_it_went_in(store):
    full = review(
        source="sitejabber", source_id="007", product="50% '; --", rating=3.25, date=date(999, 1, 2),
        edited=datetime(2024, 3, 2, 1, 2, 3, 456), title="Théière 🫖", text="one\r\ntwo %s ?", author="Ana",
        url="https://shop.example/#7", helpful=2**40, verified=False, reply="Sorry!",
    )  # fmt: skip
    rows = [{"site": "bare.example"}, full, review(edited=datetime(2024, 3, 2), verified=True)]
    deliver(store, *rows)
    assert contents(store).equals(batch(*rows))
    assert contents(store).schema == COLUMNS
    age = datetime.now(UTC) - column(store, "first_seen")[0].replace(tzinfo=UTC)
    assert timedelta(0) <= age < timedelta(hours=1)


def test_sites_days_and_slices_select_in_import_order(ten):
    assert column(ten, "source_id", "https://WWW.B.example/") == list("13579")
    assert column(ten, "source_id", since="2024-03-03", until=date(2024, 3, 5)) == list("234")
    selection = ten.select(["b.example", "a.example"], skip=2, limit=7)
    parts = [part["source_id"].to_list() for part in ten.batches(selection, ["source_id"], size=3)]
    assert parts == [list("234"), list("567"), list("8")]
    assert (ten.count(selection), ten.count(selection, rated=True)) == (7, 5)


@pytest.mark.parametrize("nothing", [{"limit": 0}, {"skip": 10**30}, {"since": "2030-01-01"}])
def test_an_empty_result_is_typed(ten, nothing):
    selection = ten.select(**nothing)
    assert ten.count(selection) == 0
    assert ten.read(selection, COLUMNS.names()).equals(pl.DataFrame(schema=COLUMNS))
    assert ten.read(selection, COLUMNS.names()).schema == COLUMNS


def test_reviews_by_id_keep_the_order_asked(ten):
    ids = np.array(column(ten, "id"))[[7, 2, 7]]
    assert ten.reviews_by_id(ids, ["source_id", "site"]).rows() == [
        ("7", "b.example"), ("2", "a.example"), ("7", "b.example"),
    ]  # fmt: skip


def test_a_read_sees_one_snapshot_and_a_selection_does_not_grow(ten):
    selection = ten.select()
    reading = ten.batches(selection, ["site"], size=4)
    first = next(reading)
    ten.remove_site("b.example")
    deliver(ten, review(site="a.example", source_id="10"))
    assert first.height + sum(part.height for part in reading) == 10
    assert ten.count(selection) == 5


def test_bad_selections_say_what_to_do(store):
    with pytest.raises(StoreError, match="no reviews yet"):
        store.select()
    deliver(store, review())
    with pytest.raises(StoreError, match=r"did you mean shop\.example\?"):
        store.select("shpo.example")
    with pytest.raises(UsageError, match="YYYY-MM-DD"):
        store.select(until="03/01/2024")
    with pytest.raises(UsageError, match="is after"):
        store.select(since="2024-03-02", until="2024-03-01")
    with pytest.raises(UsageError, match="0 or more"):
        store.select(limit=-1)


def test_choosing_by_date_counts_the_undated(store, caplog):
    deliver(store, review(), review(date=None))
    with caplog.at_level(logging.INFO):
        assert store.count(store.select(since="2020-01-01")) == 1
    assert "1 undated review" in caplog.text


def test_scores_are_cached_by_model_and_text(store):
    keys = np.array([-(2**63), 2**63 - 1, 5, 5])
    store.cache_scores("m", keys[:2], np.array([1.5, np.nan], np.float32))
    store.cache_scores("m", keys[1:], np.array([np.nan, 4.0, 4.0]))
    assert dict(store.cached_scores("m", keys).rows()) == {-(2**63): 1.5, 2**63 - 1: None, 5: 4.0}
    assert store.cached_scores("other", keys).is_empty()


@pytest.mark.parametrize(
    ("error", "outcome"), [(KeyboardInterrupt(), Outcome.INTERRUPTED), (StoreError("Why."), Outcome.FAILED)]
)
def test_a_run_that_is_cut_off_keeps_what_it_read_and_says_how_it_ended(store, error, outcome):
    with pytest.raises(type(error)), store.run("import", "bad\udcffname.csv") as run:
        run.add(batch(review()))
        raise error
    [record] = store.runs("shop.example")
    assert (record.outcome, record.detail, record.tally) == (outcome, str(error), Tally(new=1))
    assert store.count(store.select()) == 1


def test_a_scrape_commits_each_page(store):
    with store.run("scrape", "shop.example", "shop.example", "sitejabber") as run:
        run.add(batch(review()))
        assert store.count(store.select()) == 1
        assert [(r.outcome, r.tally.new) for r in store.runs()] == [(Outcome.UNFINISHED, 1)]
