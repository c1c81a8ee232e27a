"""Themes of real businesses that neither the model nor the lexicon was built from."""

import polars as pl
import pytest

import reviewminer as rm

# Model-labelled: each site's main complaints, with phrases that a theme covering one would hold.
COMPLAINTS = {
    "zulily.com": {
        "slow shipping": {"took weeks", "took a month", "slow shipping"},
        "cheap quality": {"poor quality", "cheap quality"},
        "returns or refunds": {"return", "refund"},
    },
    "uber.com": {
        "cancellation fees or wrong charges": {"cancellation fee", "overcharged"},
        "drivers": {"driver"},
        "reaching support": {"contact", "support"},
    },
    "airbnb.com": {
        "cancellations": {"cancelled", "cancel", "cancellation"},
        "refunds": {"refund"},
        "customer service": {"customer service"},
    },
    "petsbest.com": {
        "pre-existing conditions": {"pre-existing", "pre-existing condition"},
        "denied claims": {"denied"},
        "slow claims": {"slow", "took a month"},
    },
    "teepublic.com": {
        "print quality": {"print"},
        "sizing": {"size"},
        "orders not received": {"not delivered", "never received", "not received"},
    },
    "misfitsmarket.com": {
        "unwanted charges": {"charged"},
        "late or missing boxes": {"late", "never arrived"},
        "spoiled produce": {"rotten", "moldy", "spoiled"},
    },
}


@pytest.fixture(scope="module")
def real_shops(reference_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("real")
    reviews = pl.read_csv(reference_data / "corpus" / "business_test.csv.gz", infer_schema=False)
    reviews.filter(pl.col("site").is_in(list(COMPLAINTS))).write_csv(folder / "reviews.csv")
    workspace = rm.Workspace(folder)
    rm.import_reviews([folder / "reviews.csv"], workspace=workspace)
    return workspace


@pytest.mark.parametrize("site", COMPLAINTS)
def test_the_top_eight_cover_the_known_complaints_and_survive_saving(real_shops, tmp_path, site):
    found = rm.themes(site, save=tmp_path / "saved.toml", workspace=real_shops)
    phrases = {phrase for theme in found.complaints for phrase in theme.phrases}
    assert [name for name, signs in COMPLAINTS[site].items() if not signs & phrases] == []
    assert len({theme.label for theme in found.complaints}) == 8
    for theme in found.complaints:
        assert site.removesuffix(".com") not in theme.label
        assert theme.interval[0] < theme.stars_effect < theme.interval[1] < 0
        assert len(theme.quotes) == 3
    assert rm.themes(site, themes_file=tmp_path / "saved.toml", workspace=real_shops) == found
