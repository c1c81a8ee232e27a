"""Reading the same thing twice changes nothing, and reading a new thing loses nothing."""

from datetime import date, datetime
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from stored import DAY, LONG, batch, column, contents, deliver, review

from reviewminer.reviews.outcome import Tally
from reviewminer.store.store import Store

LATER = date(2024, 3, 2)
GREAT = review(text="Great!")
SCRAPED = review(source="sitejabber", source_id="7", author="Ana P.")
OTHER_TEXT = "Quick delivery and a sturdy box; the mugs look exactly as they did in the photographs."


def test_a_review_is_its_site_source_and_id(store):
    others = [SCRAPED | change for change in ({"site": "b.example"}, {"source": "yelp"}, {"source_id": "8"})]
    assert deliver(store, SCRAPED, *others, SCRAPED) == Tally(new=4, known=1)
    assert deliver(store, *others, SCRAPED) == Tally(known=4)


def test_ids_are_text(store):
    ids = ["0", "7", "07", "007", "7.0", "a", "a0", "a7", "A7", "7a", "٧", "9" * 30, "8" + "9" * 29]
    assert deliver(store, *(review(source_id=name) for name in ids)) == Tally(new=len(ids))


def test_identical_records_are_one_review_only_if_long_or_signed(store):
    signed, anonymous = GREAT | {"author": "Ana"}, GREAT | {"author": "Amazon Customer"}
    nearly_long, just_long = review(text="x" * 59), review(text="y" * 60)
    assert deliver(store, *[signed, just_long] * 2) == Tally(new=2, known=2)
    assert deliver(store, *[anonymous, nearly_long, review(text=None)] * 2) == Tally(new=6)
    assert deliver(store, review(product="mug"), review(product="pot")) == Tally(new=2)


def test_short_anonymous_reviews_are_numbered_across_batches(store):
    with store.run("import", "first.csv") as run:
        assert [run.add(batch(GREAT, GREAT)).new for _ in range(2)] == [2, 2]
    assert deliver(store, *[GREAT] * 3) == Tally(known=3)
    assert deliver(store, *[GREAT] * 5) == Tally(new=1, known=4)


def test_a_page_served_twice_adds_no_anonymous_reviews(store):
    for expected in (Tally(new=4, known=2), Tally(known=6)):
        with store.run("scrape", "shop.example") as run:
            for page in ([GREAT, review()], [GREAT, GREAT], [GREAT, review()]):
                run.add(batch(*page))
        assert run.tally == expected


SAME = {
    "long text": (SCRAPED, review(date=None, rating=None)),
    "markup and spacing": (SCRAPED, review(text=LONG.upper().replace(", ", "<br />"), date=LATER)),
    "cut short": (SCRAPED, review(text=LONG[:55] + "… Read more", date=None)),
    "another file's ids": (SCRAPED, review(source_id="A1")),
    "a saved schema.org page": (SCRAPED, review(source="schema", source_id="r7")),
    "author, date and stars": (SCRAPED, review(text="Cracked.", author="ana p")),
    "short text, date and stars": (GREAT | {"source_id": "1"}, GREAT),
    "an export without authors": (GREAT | {"author": "Ana"}, GREAT),
}
DIFFERENT = {
    "two ids": (SCRAPED, SCRAPED | {"source_id": "8"}),
    "two platforms": (SCRAPED, SCRAPED | {"source": "trustpilot"}),
    "two sites": (SCRAPED, review(site="b.example")),
    "two products": (SCRAPED | {"product": "mug"}, review(product="pot")),
    "a shared opening": (SCRAPED, review(text=LONG + " Never again.")),
    "a placeholder author": (SCRAPED | {"author": "Anonymous"}, review(text="Bad.", author="Anonymous")),
    "another day": (GREAT | {"source_id": "1"}, GREAT | {"date": LATER}),
    "two authors": (GREAT | {"source_id": "1", "author": "Ana"}, GREAT | {"author": "Bo"}),
    "two emoji": (review(text="👍", source_id="1"), review(text="👎")),
    "one route, two dates": (review(), review(date=date(2024, 3, 9))),
    "one route, two texts": (review(author="Ana"), review(author="Ana", text=OTHER_TEXT)),
}


@pytest.mark.parametrize(("cases", "second"), [(SAME, Tally(matched=1)), (DIFFERENT, Tally(new=1))])
def test_two_routes_in_either_order(store, cases, second):
    for number, (name, pair) in enumerate(cases.items()):
        for order in (1, -1):
            one, other = (row | {"site": f"{number}.{order}.{row['site']}"} for row in pair[::order])
            deliver(store, one)
            assert deliver(store, other) == second, name
            assert deliver(store, one) + deliver(store, other) == Tally(known=2), name


@pytest.mark.parametrize("ids_first", [True, False])
def test_matching_is_one_to_one_and_ids_are_taken(store, ids_first):
    plain = [GREAT] * 60 + [review(product=f"p{number}") for number in range(60)]
    with_ids = [row | {"source_id": str(number)} for number, row in enumerate(plain)]
    first, second = (with_ids, plain) if ids_first else (plain, with_ids)
    deliver(store, *first)
    one_too_many = GREAT | {"source_id": None if ids_first else "120"}
    assert deliver(store, *second[::-1], one_too_many) == Tally(new=1, matched=120)
    assert set(column(store, "source_id")) == {one_too_many["source_id"], *map(str, range(120))}


def test_a_match_keeps_the_whole_text_and_the_best_of_both(store):
    deliver(store, review(text=LONG[:65] + "...", reply="Sorry!"))
    assert deliver(store, SCRAPED) == Tally(matched=1)
    assert contents(store).equals(batch(SCRAPED | {"reply": "Sorry!"}))
    assert deliver(store, SCRAPED | {"text": LONG[:65] + "..."}, kind="scrape") == Tally(known=1)


def test_matching_sees_edits_and_forgets_rehearsals(store):
    with store.rehearsal():
        deliver(store, SCRAPED | {"text": "Rehearsed."})
        assert deliver(store, review(date=None)) == Tally(new=1)
    deliver(store, SCRAPED, SCRAPED | {"source_id": "8"})
    assert deliver(store, review(date=None)) == Tally(matched=1)
    deliver(store, review(text="Loads the clues."))
    deliver(store, SCRAPED | {"source_id": "8", "text": OTHER_TEXT})
    assert deliver(store, review(text=OTHER_TEXT, date=None)) == Tally(matched=1)


def test_an_edit_updates_but_null_never_overwrites(store):
    deliver(store, SCRAPED | {"title": "Cracked", "reply": "Sorry!"})
    edit = SCRAPED | {"rating": 4.0, "author": None, "replied": False}
    assert deliver(store, edit) == Tally(updated=1)
    assert contents(store).equals(batch(SCRAPED | {"rating": 4.0, "title": "Cracked", "reply": "Sorry!"}))
    assert deliver(store, edit | {"text": LONG.replace(" ", "\r\n")}) == Tally(known=1)


@pytest.mark.parametrize("time", [{"date": LATER}, {"edited": datetime(2024, 3, 1, 9, 30, 0, 5)}])
def test_an_older_version_never_overwrites_a_newer(store, time):
    deliver(store, SCRAPED | time | {"text": "Replaced at last."})
    assert deliver(store, SCRAPED) == Tally(known=1)
    assert column(store, "text") == ["Replaced at last."]


def test_without_timestamps_a_version_once_replaced_is_older(store):
    old, new = SCRAPED | {"helpful": 1}, SCRAPED | {"text": "Replaced.", "title": "Fine", "helpful": 3}
    assert deliver(store, old, new) == Tally(new=1, updated=1)
    assert deliver(store, old, new) + deliver(store, old) == Tally(known=3)
    assert deliver(store, new | {"helpful": 1}) == Tally(known=1)
    assert contents(store).equals(batch(new))


def test_an_excerpt_once_met_does_not_undo_a_later_edit(store):
    excerpt = SCRAPED | {"text": LONG[:65] + "..."}
    deliver(store, SCRAPED, excerpt)
    deliver(store, SCRAPED | {"text": OTHER_TEXT})
    assert deliver(store, excerpt) == Tally(known=1)


def test_a_live_scrape_always_wins_and_the_file_does_not_win_back(store):
    exported = SCRAPED | {"date": LATER, "text": "Exported."}
    deliver(store, exported)
    assert deliver(store, SCRAPED, kind="scrape") == Tally(updated=1)
    assert deliver(store, exported) == Tally(known=1)
    assert (column(store, "text"), column(store, "date")) == ([LONG], [DAY])


def test_vanished_reviews_are_marked_kept_and_cleared(store):
    second = SCRAPED | {"source_id": "8"}
    deliver(store, SCRAPED, second, SCRAPED | {"source": "yelp"})
    with store.run("scrape", "shop.example") as run:
        run.add(batch(second))
        assert run.mark_vanished("shop.example", "sitejabber") == 1
    deliver(store, SCRAPED)  # an old file says nothing about the site today
    assert column(store, "vanished") == [True, False, False]
    deliver(store, SCRAPED, kind="scrape")
    assert column(store, "vanished") == [False, False, False]


_reviews = st.builds(
    review,
    source=st.sampled_from(["unknown", "sitejabber"]),
    source_id=st.sampled_from([None, "1", "2"]),
    text=st.sampled_from([None, "Great!", LONG, LONG[:62] + "...", OTHER_TEXT]),
    author=st.sampled_from([None, "Ana"]),
    rating=st.sampled_from([None, 1.0, 5.0]),
    date=st.sampled_from([None, DAY, LATER]),
    helpful=st.sampled_from([None, 1, 2]),
)


@settings(max_examples=20)
@given(st.lists(st.lists(_reviews, min_size=1, max_size=6), min_size=1, max_size=3))
def test_importing_any_files_again_changes_nothing(files):
    with TemporaryDirectory() as folder, Store(f"{folder}/store.sqlite") as store:
        tallies = [deliver(store, *rows) for rows in files]
        before = contents(store)
        assert sum(tally.new for tally in tallies) == before.height
        for rows in files:
            assert deliver(store, *rows) == Tally(known=len(rows))
        assert contents(store).equals(before)


def test_a_long_text_dated_in_two_time_zones_is_one_review(store):
    deliver(store, review(text=LONG, date=date(2024, 1, 14)))
    assert deliver(store, review(text=LONG, date=date(2024, 1, 13))) == Tally(matched=1)
    assert deliver(store, review(text=LONG, date=date(2024, 1, 20))) == Tally(new=1)
