"""Whole files and pages, invented and real, against their right answers."""

import json
from collections import Counter
from pathlib import Path

import pytest
from imported import stored

import reviewminer as rm

EXPORTS = Path(__file__).parent.parent / "fixtures" / "exports"
EXPECTED = json.loads((EXPORTS / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", sorted({path.name for path in EXPORTS.glob("[a-z]*")} - {"expected.json"}))
def test_invented_export(name):
    assert rm.import_reviews(EXPORTS / name).complete
    wanted = [EXPECTED[name].get("all", {}) | review for review in EXPECTED[name]["reviews"]]
    found = [{field: review[field] for field in want} for review, want in zip(stored(), wanted, strict=True)]
    assert found == wanted


@pytest.mark.parametrize("kind", ["exports", "pages"])
def test_every_real_sample_gives_its_answer(reference_data, tmp_path, kind):
    samples = reference_data / "samples"
    answers = json.loads((samples / "expected.json").read_text(encoding="utf-8"))
    answers = {name: answer for name, answer in answers.items() if name.startswith(kind)}
    assert len(answers) >= 12
    for name, answer in answers.items():
        workspace = rm.Workspace(tmp_path / name)
        assert rm.import_reviews(samples / name, columns=answer["columns"], workspace=workspace).complete, (
            name
        )
        reviews = stored(workspace)
        dates = [review["date"] for review in reviews if review["date"]]
        found = {
            "reviews": len(reviews),
            "stars": Counter(str(int(review["rating"] + 0.5)) for review in reviews if review["rating"]),
            "dated": len(dates),
            "first_date": min(dates, default=None),
            "last_date": max(dates, default=None),
        }
        assert found == {key: answer[key] for key in found}, name
        texts = " ".join(" ".join(review["text"] or "" for review in reviews).split())
        assert (answer["text_sample"] or "") in texts, name
        assert answer["not_in_text"] is None or answer["not_in_text"] not in texts, name
        again = rm.import_reviews(samples / name, columns=answer["columns"], workspace=workspace)
        assert again.tally.new == again.tally.updated == 0, name


def test_the_corpus_keeps_its_own_sites_and_sources(reference_data):
    result = rm.import_reviews(reference_data / "corpus" / "business_test.csv.gz")
    assert (result.tally.new, result.rejected) == (23_169, 0)
    assert result.files[0].sites["zulily.com"] == 450
    assert {review["source"] for review in stored(sites="zulily.com")} == {"sitejabber"}
