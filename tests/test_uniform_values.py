"""Site names, ratings and dates, however they were written."""

import subprocess
import sys
from contextlib import suppress
from datetime import UTC, date, datetime

import polars as pl
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from reviewminer.errors import UsageError
from reviewminer.reviews.dates import AmbiguousDates, parse_dates
from reviewminer.reviews.ratings import parse_rating
from reviewminer.reviews.sites import site_name

ADDRESSES = [
    "{}", " WWW.{} ", "https://www.{}/", "http://{}:8080/shop?page=2", "{}.",
    "www.sitejabber.com/reviews/{}#29",
    "https://www.smartcustomer.com/reviews/{}?page=2", "https://uk.trustpilot.com/review/www.{}",
]  # fmt: skip


@given(
    st.from_regex(r"[a-v][a-z0-9-]{0,12}\.(com|co\.uk|example)", fullmatch=True), st.sampled_from(ADDRESSES)
)
def test_every_address_of_a_site_names_it(domain, form):
    assert site_name(form.format(domain)) == site_name(form.format(domain).upper()) == domain


@pytest.mark.parametrize(
    "name", ["isle---hotel-casino", "café-san-josé", "the-point-d.c.", "a.-kitchen", "米家-ios"]
)
def test_a_plain_name_stays(name):
    assert site_name(name) == name


@given(
    st.text()
    | st.lists(
        st.sampled_from(["www.", "https://", "a", ".", "/", " ", "%41", "trustpilot.com/review/"])
    ).map("".join)
)
def test_naming_a_name_changes_nothing(typed):
    with suppress(UsageError):
        name = site_name(typed)
        assert name
        assert site_name(name) == name


RATINGS = [
    "{}",
    " {} ",
    "{}/5",
    "Rated {} out of 5 stars",
    "{} estrellas",
    "{} von 5 Sternen",
    "5つ星のうち{}",
    "{} - Good",
]


@given(
    st.integers(2, 10),
    st.sampled_from(RATINGS),
    st.sampled_from(["{:g}", "{:.1f}", "{:.2e}"]),
    st.sampled_from(".,"),
)
def test_a_rating_in_any_wording(halves, wording, digits, point):
    assert parse_rating(wording.format(digits.format(halves / 2).replace(".", point))) == halves / 2


@pytest.mark.parametrize(
    ("written", "stars"),
    [
        ("★★★★☆", 4),
        ("★★★½☆", 3.5),
        ("⭐️⭐️", 2),
        ("4½", 4.5),
        ("0.5", 1),
        ("stars-4", 4),
        ("FIVE", 5),
        ("10/10", 5),
        ("1/10", 1),
        ("50%", 3),
        ("n/a", None),
    ],
)
def test_a_rating_drawn_or_on_its_own_scale(written, stars):
    assert parse_rating(written) == stars


@pytest.mark.parametrize(
    "written",
    ["0", "6", "-1", "4-May", "4 or 5", "1/2", "☆☆☆☆☆", "good", "inf", "11/10", "bubble_45", "rating15"],
)
def test_what_is_not_a_rating_is_refused(written):
    with pytest.raises(ValueError, match="rating"):
        parse_rating(written)


@given(st.text(max_size=12) | st.text("0123456789./,% ★e", max_size=6))
def test_no_text_gives_stars_off_the_scale(written):
    with suppress(ValueError):
        stars = parse_rating(written)
        assert stars is None or 1 <= stars <= 5


def days(values, **options):
    return parse_dates(pl.Series(values, dtype=pl.String), **options).dt.date().to_list()


@settings(max_examples=20, phases=[Phase.generate])
@given(st.datetimes(datetime(1995, 1, 1), datetime(2026, 1, 1)))
def test_a_date_in_any_unambiguous_form(moment):
    forms = [
        "%Y-%m-%d",
        "%Y-%m-%dT%H:%M:%S.%fZ",
        "%Y/%m/%d %H:%M",
        "%Y%m%d",
        "%Y-%m-%d %H:%M:%S",
        "%B %d, %Y",
        "%d-%b-%y",
        "%c",
    ]
    forms += [
        "%a, %d %b %Y %H:%M:%S GMT",
        "Reviewed in Canada on %B %d, %Y",
        "%b %d, %Y, %I:%M %p",
        "%Y年%m月%d日",
    ]
    seconds = int(moment.replace(tzinfo=UTC).timestamp())
    written = [
        *map(moment.strftime, forms),
        f"{moment.year}-{moment.month}-{moment.day}",
        f"{seconds}",
        f"{seconds}000",
    ]
    assert days(written) == [moment.date()] * len(written)


@settings(max_examples=20, phases=[Phase.generate])
@given(
    st.lists(st.dates(date(1995, 1, 1), date(2026, 1, 1))),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y %H:%M"]),
)
def test_one_telling_date_settles_the_column(dates, form):
    dates = [*dates, date(2025, 1, 31)]
    assert days([day.strftime(form) for day in dates]) == dates


@pytest.mark.parametrize("values", [["03/04/2025"], ["03/04/2025", "13/04/2025", "04/13/2025"]])
def test_day_and_month_are_never_guessed(values):
    with pytest.raises(AmbiguousDates):
        days(values, language="en")


def test_a_language_settles_order_and_words():
    assert days(["03/04/2025", "28 de junho de 2020"], language="pt") == [date(2025, 4, 3), date(2020, 6, 28)]


def test_an_offset_is_applied():
    assert parse_dates(pl.Series(["2025-03-01T23:30:00-05:00"])).item() == datetime(2025, 3, 2, 4, 30)


def test_what_gives_no_day_is_null():
    vague = [
        None,
        "",
        "2 weeks ago",
        "Hace un mes",
        "March 2024",
        "Mar 5 10:00",
        "2025-02-30",
        "0",
        "1.30386E+09",
    ]
    assert days(vague) == [None] * len(vague)


def test_a_small_import_loads_no_slow_library(fixtures):
    code = (
        "import sys, reviewminer; reviewminer.import_reviews(sys.argv[1]);"
        "print(*{'dateparser', 'python_calamine', 'bs4', 'numba'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", code, fixtures / "exports" / "plain.csv"]
    assert subprocess.run(command, capture_output=True, check=True).stdout.strip() == b""
