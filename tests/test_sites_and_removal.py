from datetime import date

import numpy as np
import pytest
from sqlalchemy import func, select
from stored import DAY, batch, column, deliver, review, sql

import reviewminer as rm
from reviewminer.errors import StoreError
from reviewminer.reviews.outcome import Outcome, Tally
from reviewminer.store import tables

A, B, C = (review(source="sitejabber", source_id=name, text=name) for name in "abc")


def test_sites_sums_up_each_site(store):
    deliver(store, review(rating=None, date=date(2020, 1, 1)), review(site="éclair.example", rating=None))
    with store.run("scrape", "shop.example", "shop.example", "sitejabber") as run:
        run.add(batch(A, B | {"rating": 5.0}))
        run.state_total("shop.example", "sitejabber", 40)
        run.finish(Outcome.PAGE_LIMIT)
    shop, eclair = rm.sites()
    assert (shop.site, shop.reviews, shop.rated, shop.mean_stars) == ("shop.example", 3, 2, 3.5)
    assert (shop.first_date, shop.last_date, shop.sources) == (
        date(2020, 1, 1),
        DAY,
        ("sitejabber", "unknown"),
    )
    assert (shop.stored_of_stated, shop.stated_total, shop.last_run.outcome) == (2, 40, Outcome.PAGE_LIMIT)
    assert (eclair.mean_stars, eclair.stated_total, eclair.last_run.kind) == (None, None, "import")
    assert [site.reviews for site in rm.sites("WWW.shop.example", since="2024-01-01")] == [2]


def test_a_failed_scrape_is_in_the_history_but_makes_no_site(store):
    with store.run("scrape", "typo.example", "typo.example", "sitejabber") as run:
        run.finish(Outcome.UNKNOWN_BUSINESS, "No such page.")
    assert rm.sites() == []
    assert [(run.outcome, run.detail) for run in rm.runs("typo.example")] == [
        ("unknown business", "No such page.")
    ]
    assert rm.runs(until="2020-01-01") == []
    with pytest.raises(StoreError, match="did you mean"):
        rm.runs("typos.example")


def test_removing_an_import_keeps_what_other_runs_delivered(store):
    deliver(store, A, B, C)
    deliver(store, B, kind="scrape")
    deliver(store, C)
    assert rm.remove(run=1, dry_run=True).removed == 1
    removal = rm.remove(run=1)
    assert (removal.removed, removal.kept, column(store, "text")) == (1, 2, ["b", "c"])
    assert (rm.remove(run=3).removed, column(store, "text")) == (1, ["b"])
    assert deliver(store, A, C) == Tally(new=2)
    assert [run.id for run in rm.runs()] == [4, 2]
    for gone in (3, 10**30):
        with pytest.raises(StoreError, match="no run"):
            rm.remove(run=gone)
    with pytest.raises(rm.UsageError, match="is a scrape"):
        rm.remove(run=2)


def test_removing_a_site_leaves_nothing_of_it_and_all_of_the_others(store, store_url):
    deliver(store, review(), A | {"site": "other.example"})
    deliver(store, review(source_id="1"))
    deliver(store, review(source_id="1", rating=5.0))
    store.cache_scores("model", np.array([1]), np.array([2.0]))
    assert rm.remove("https://shop.example/").removed == 1
    assert column(store, "site") == ["other.example"]
    assert [run.sites for run in rm.runs()] == [("other.example",)]
    assert rm.remove(run=1).removed == 1
    with sql(store_url) as connection:
        every = tables.metadata.tables.items()
        filled = [name for name, table in every if connection.scalar(select(func.count()).select_from(table))]
    assert filled == ["counters"]


def test_a_scrape_stops_if_its_site_is_removed_under_it(store):
    with pytest.raises(StoreError, match="removed"), store.run("scrape", "x", "shop.example") as run:
        run.add(batch(A))
        rm.remove("shop.example")
        run.add(batch(B))
    assert rm.sites() == []


def test_the_commands(workspace, cli):
    with workspace.open_store() as store, store.run("import", "folder/[b]" + "long" * 20 + ".csv") as run:
        run.add(batch(A, B))
        run.state_total("shop.example", "sitejabber", 1200)
    assert "2 stored of the 1,200" in cli("sites").stdout
    history = cli("runs").stdout
    assert "[b]" in history and "2 new" in history and max(map(len, history.splitlines())) <= 80
    refused = cli("remove", "--site", "shop.example", input="", status=1).stderr
    assert "2 reviews" in refused and "--yes" in refused
    assert [(s["site"], s["reviews"]) for s in cli("sites", "--json").json()["sites"]] == [
        ("shop.example", 2)
    ]
    cli("remove", "--yes", status=2)
    assert cli("remove", "--run", 1, "--json", input="y\n").json()["removed"] == 2
    assert rm.sites() == []
