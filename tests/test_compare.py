from datetime import date

import pytest
from shops import flowing, keep, mixed, run, written

import reviewminer as rm
from reviewminer.report.comparison_wording import caveats, headline, unmatched, verdicts

A, B, C = "a.example", "b.example", "c.example"


def on_stars(panel):
    return {(each.better, each.worse) for each in panel.verdicts if each.measure == "stars"}


def test_only_the_shared_period_is_compared():
    keep(mixed(0, 300, site=A, month="2024-01"), mixed(90, 10, site=A), mixed(50, 50, site=B))
    (panel,) = rm.compare([A, B]).panels
    assert (panel.since, panel.until) == (date(2025, 3, 1), date(2025, 3, 28))
    assert [(each.reviews, each.mean_stars, each.left_out) for each in panel.sites] == [
        (100, 4.6, 300),
        (100, 3, 0),
    ]
    assert on_stars(panel) == {(A, B)}


def test_themes_are_counted_by_site_and_judged(tmp_path):
    (tmp_path / "own.toml").write_text('[[theme]]\nname = "Mould"\nphrases = ["mould"]')
    mouldy = {"text": "It was covered in disgusting mould, awful."}
    keep(
        mixed(60, 2, site=A),
        written(38, 1, site=A, **mouldy),
        mixed(60, 38, site=B),
        written(2, 1, site=B, **mouldy),
    )
    (panel,) = rm.compare([A, B], themes_file=tmp_path / "own.toml").panels
    assert [(row.side, row.reviews) for row in panel.themes] == [("complaint", {A: 38, B: 2})]
    assert [(each.better, each.label) for each in panel.verdicts] == [(B, "Mould")]
    shown = flowing(run("compare", A, B, "--themes", tmp_path / "own.toml"))
    assert "Mould ▼ 38% (38) ▲ 2% (2)" in shown
    assert f"{B} is clearly better than {A}: fewer complaints about “Mould”." in shown


def test_no_site_is_worse_for_want_of_praise_for_what_it_does_not_sell(tmp_path):
    own = tmp_path / "own.toml"
    own.write_text('[[theme]]\nname = "Fit"\nphrases = ["fit"]\n[[theme]]\nname = "Gift"\nphrases = ["gift"]')
    keep(written(100, 5, site=A, also="A perfect fit. A wonderful gift."))
    keep(written(95, 5, site=B), written(5, 5, site=B, also="A wonderful gift."))
    (panel,) = rm.compare([A, B], themes_file=own).panels
    assert [(row.label, row.absent) for row in panel.themes] == [("Fit", (B,)), ("Gift", ())]
    assert [(each.better, each.label) for each in panel.verdicts] == [(A, "Gift")]


def test_each_source_is_compared_by_itself():
    harsh = {"source": "sitejabber"}
    keep(
        mixed(270, 30, site=A),
        mixed(28, 252, site=B, **harsh),
        mixed(4, 36, site=A, **harsh),
        mixed(45, 5, site=B),
    )
    panels = rm.compare([A, B]).panels
    assert [(panel.source, on_stars(panel)) for panel in panels] == [
        ("sitejabber", set()),
        ("trustpilot", set()),
    ]


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        ({"source": "appstore"}, "no source is shared"),
        ({"month": "2020-01"}, "do not overlap"),
        ({"month": None}, "undated"),
    ],
)
def test_no_verdict_without_common_ground(other, reason):
    keep(mixed(90, 10, site=A), mixed(10, 90, site=B, **other))
    result = rm.compare([A, B])
    assert [(len(panel.sites), panel.verdicts) for panel in result.panels] == [(1, ()), (1, ())]
    assert reason in " ".join(unmatched(result))


def test_undated_sites_are_compared_and_said_to_be_so():
    keep(mixed(90, 10, site=A, month=None), mixed(10, 90, site=B, month=None))
    (panel,) = rm.compare([A, B]).panels
    assert on_stars(panel) == {(A, B)}
    assert "no dates" in caveats(panel)[0]


def test_two_equally_poor_sites_are_not_called_worse_than_each_other():
    keep(mixed(95, 5, site=A), mixed(10, 90, site=B), mixed(11, 89, site=C))
    (panel,) = rm.compare([A, B, C]).panels
    assert on_stars(panel) == {(A, B), (A, C)}
    assert "lower stars" not in " ".join(verdicts(panel))
    assert headline(panel).endswith(f": {A} has clearly the highest stars.")


def test_a_site_that_spans_two_others_meets_each():
    keep(
        mixed(20, 5, site=A, month="2024-01"),
        mixed(20, 5, site=B, month="2024-01"),
        mixed(20, 5, site=B),
        mixed(20, 5, site=C),
    )
    assert [[each.site for each in panel.sites] for panel in rm.compare([A, B, C]).panels] == [[A, B], [B, C]]


@pytest.mark.parametrize("sites", [[], [A], [A, f"https://www.{A}/"]])
def test_it_takes_two_different_sites(sites):
    keep(mixed(2, 2, site=A), mixed(2, 2, site=B))
    with pytest.raises(rm.UsageError, match="different sites"):
        rm.compare(sites)
