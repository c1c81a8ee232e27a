"""Real saved pages give the answers recorded beside them in the reference data."""

import json
import math
from collections import Counter

from reviewminer.sources.pages import read_page


def summary(reviews, expected):
    texts = " ".join(" ".join(reviews["text"].drop_nulls()).split())
    dates = reviews["date"].drop_nulls()
    return {
        "reviews": len(reviews),
        "stars": Counter(str(math.floor(stars + 0.5)) for stars in reviews["rating"].drop_nulls()),
        "dated": len(dates),
        "first_date": dates.min() and str(dates.min()),
        "last_date": dates.max() and str(dates.max()),
        "text_sample": expected["text_sample"] if (expected["text_sample"] or "") in texts else "missing",
        "not_in_text": "present" if (expected["not_in_text"] or "\0") in texts else expected["not_in_text"],
    }


def test_every_sample_page_gives_its_expected_answer(reference_data):
    answers = json.loads((reference_data / "samples/expected.json").read_text(encoding="utf-8"))
    pages = {name: expected for name, expected in answers.items() if name.startswith("pages/")}
    assert pages
    for name, expected in pages.items():
        page = read_page((reference_data / "samples" / name).read_bytes())
        found = summary(page.reviews, expected)
        assert found == {key: expected[key] for key in found}, name
        assert page.site, name
        assert not page.rejected, name
