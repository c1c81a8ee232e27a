"""What a file's columns mean: date order, rating scale, ids, and the options that settle a doubt."""

import pytest
from imported import column, stored

import reviewminer as rm
from reviewminer.errors import SourceError, UsageError
from reviewminer.reviews.outcome import Tally

FILLER = "".join(f"01/02/2025,4,Plain row {n}\n" for n in range(400))


@pytest.mark.parametrize("late", [False, True])
def test_evidence_counts_wherever_it_stands(take, small_blocks, late):
    evidence = "".join(f"25/02/2025,{6 + n % 5},Très bon café n° {n}\n" for n in range(60))
    take(("date,rating,text\n" + (FILLER + evidence if late else evidence + FILLER)).encode("cp1252"))
    by_text = {review["text"]: (review["date"], review["rating"]) for review in stored()}
    assert by_text["Plain row 0"] == ("2025-02-01", pytest.approx(2.3333))
    assert by_text["Très bon café n° 4"] == ("2025-02-25", 5)


@pytest.mark.parametrize(
    ("content", "option", "settled", "field", "values"),
    [
        ("date,rating\n03/04/2025,5\n", "--day-first", {"day_first": True}, "date", ["2025-04-03"]),
        ("date,rating\n03/04/2025,5\n", "--month-first", {"day_first": False}, "date", ["2025-03-04"]),
        ("rating\n1\n2\n7\n7\n4\n", "--scale 5", {"scale": 5}, "rating", [1, 2, 4]),
        ("rating\n100\n50\n75\n", "--scale 0-100", {"scale": "0-100"}, "rating", [5, 3, 4]),
        ("score\n1\n0\n", "--scale 0-1", {"scale": "0-1"}, "rating", [5, 1]),
        ("score\n1\n-1\n", "--scale -1-1", {"scale": "-1-1"}, "rating", [5, 1]),
        ("rating\n0\n4\n0\n2\n0\n", "--scale 0-4", {"scale": "0-4"}, "rating", [1, 5, 1, 3, 1]),
        ("Text,Body\nGood,Bad\n", r"text=1\+2", {"columns": {"text": "1 + body"}}, "text", ["Good\nBad"]),
        ("rating,stars\n1,5\n", "--column rating=2", {"columns": {"rating": 2}}, "rating", [5]),
        ("Review,Comment\nGood,Bad\n", "--column text=", {"columns": {"text": "comment"}}, "text", ["Bad"]),
    ],
)
def test_an_ambiguity_stops_the_import_and_names_its_option(take, content, option, settled, field, values):
    with pytest.raises(SourceError, match=option):
        take(content)
    assert rm.sites() == []
    take(content, **settled)
    assert column(field) == values


@pytest.mark.parametrize(
    ("content", "stars"),
    [
        ("rating\n5\n4\n7\n1\n", [5, 4, 1]),
        ("Rating (0-10)\n5\n0\n", [3, 1]),
        ("rating\n10/10\n1/10\n5.5\n", [5, 1, 3]),
    ],
)
def test_the_scale_is_judged_from_header_and_values(take, content, stars):
    take(content)
    assert column("rating") == stars


@pytest.mark.parametrize("prefix", ["", "REV-00"])
def test_row_numbers_are_not_ids(take, prefix):
    take(f"review_id,rating,text\n{prefix}1,5,Good\n{prefix}2,1,Bad\n", site="shop.example")
    take(f"review_id,rating,text\n{prefix}1,4,Fine\n{prefix}2,2,Poor\n", site="shop.example")
    assert column("text") == ["Good", "Bad", "Fine", "Poor"]


def test_a_real_id_lets_an_edit_through(take):
    take("id,rating,text\n6a17c59fa46e,5,Good\n")
    assert take("id,rating,text\n6a17c59fa46e,2,Broke later\n", "shop (1).csv").tally == Tally(updated=1)


def test_an_id_shared_by_different_reviews_is_not_theirs(take):
    assert take("id,rating,text\nAVqkIhwDv8e3,5,Good\nAVqkIhwDv8e3,1,Bad\n").tally == Tally(new=2)


def test_site_and_source_options_beat_the_file(take):
    take(
        "site,source,rating,text\na.example,yelp,5,Good\n",
        site="https://www.B.example/",
        source="Google Play",
    )
    assert (column("site"), column("source")) == (["b.example"], ["googleplay"])


@pytest.mark.parametrize(
    "options",
    [
        {"columns": {"text": "Nope"}},
        {"columns": {"colour": 1}},
        {"scale": "5-1"},
        {"encoding": "hex"},
        {"site": " "},
    ],
)
def test_a_senseless_option_is_wrong_usage(take, options):
    with pytest.raises(UsageError):
        take("rating,text\n5,Good\n", **options)


def test_short_ids_that_are_high_and_scattered_let_an_edit_through(take):
    take("Review ID,rating,text\n48213,1,Late\n48377,4,Fine\n49102,5,Good\n")
    assert take("Review ID,rating,text\n48213,5,It came after all\n").tally == Tally(updated=1)


def test_high_row_numbers_are_still_not_ids(take):
    for text in ("Good", "Bad"):
        rows = "".join(f"{20_001 + n},3,{text} {n}\n" for n in range(5))
        assert take("id,rating,text\n" + rows).tally == Tally(new=5)


def test_platforms_with_different_scales_stop_the_import(take):
    with pytest.raises(SourceError, match="'google' only to 5"):
        take("source,rating\ngoogle,5\ngoogle,4\nbooking,10\nbooking,9\nbooking,6\n")
    take("source,rating\ngoogle,5/5\nbooking,10\nbooking,10\nbooking,7\n")
    assert column("rating") == pytest.approx([5, 5, 5, 3.6667])


def test_a_two_digit_year_that_may_come_first_is_not_guessed(take):
    with pytest.raises(SourceError, match="two-digit year"):
        take("date,rating\n24/01/13,5\n24/03/02,4\n23/12/25,3\n")
    take("date,rating\n13/01/24,5\n02/03/24,4\n25/12/23,3\n")
    assert column("date") == ["2024-01-13", "2024-03-02", "2023-12-25"]
