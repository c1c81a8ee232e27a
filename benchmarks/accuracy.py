"""The accuracy tables, from the corpus in $REVIEWMINER_DATA, through the public API."""

import argparse
import os
import tempfile
from pathlib import Path
from statistics import fmean

import polars as pl
from timing import print_header, print_row

import reviewminer as rm
from reviewminer.models.metrics import Accuracy

CORPUS = Path(os.environ["REVIEWMINER_DATA"]) / "corpus"
BAYES_SPLITS = 20
HEADERS = ("Test", "Model", "Scored", "Unscored", "RMSE", "RMSE, all", "Polarity", "Balanced", "1-2★", "4-5★")


def row(test: str, model: str, result: Accuracy) -> None:
    figures = (result.rmse, result.rmse_with_unscored, result.polarity, result.balanced)
    figures += (result.negative_recall, result.positive_recall)
    print_row(test, model, f"{result.n:,}", f"{result.unscored:,}", *(f"{figure:.3f}" for figure in figures))


def stocked(home: Path, path: Path, db: str) -> rm.Workspace:
    """Training and test reviews have a store each, and share the models."""
    workspace = rm.Workspace(home, home / db)
    rm.import_reviews(path, workspace=workspace)
    return workspace


def zulily() -> pl.DataFrame:
    return pl.read_csv(CORPUS / "business_test.csv.gz").filter(site="zulily.com")


def models(folder: Path) -> None:
    print_header(*HEADERS)
    stores = {
        path.name.split(".")[0]: stocked(folder, path, path.name + ".db") for path in CORPUS.glob("*.csv.gz")
    }

    def measure(test: str, label: str, model: str, raw: bool = False) -> None:
        row(test, label, rm.evaluate(model=model, raw=raw, workspace=stores[test]).models[model])

    for name in ("business", "finefoods"):
        rm.train(from_scratch=True, name=name, workspace=stores[f"{name}_train"])
        results = rm.evaluate(workspace=stores[f"{name}_test"]).models
        for label, result in {**results, "constant guess": results["linear"].constant_guess}.items():
            row(f"{name}_test", label, result)
        measure(f"{name}_test", "averager, `--raw`", "averager", raw=True)
        measure(f"{name}_test", "starter", "starter")
    rm.train(model="linear", from_model="business", workspace=stores["finefoods_train"])
    measure("business_test", "business model continued on Fine Foods", "linear")
    measure("other_languages", "starter", "starter")

    zulily().sample(fraction=1, shuffle=True, seed=0).write_csv(folder / "zulily.csv")
    small = stocked(folder, folder / "zulily.csv", "zulily.db")
    rm.train(model="linear", limit=225, workspace=small)
    for model, label in (("starter", "starter"), ("linear", "continued on the other half")):
        row("half of zulily.com", label, rm.evaluate(model=model, skip=225, workspace=small).models[model])


def transformer(folder: Path) -> None:
    print_header(*HEADERS)
    for test in ("business_test", "finefoods_test", "other_languages"):
        workspace = stocked(folder, CORPUS / f"{test}.csv.gz", f"{test}.db")
        row(test, "transformer", rm.evaluate(model="transformer", workspace=workspace).models["transformer"])


def bayes(folder: Path) -> None:
    """One-star against five-star reviews of zulily.com, split 80/20 in each class."""
    site = zulily().filter(pl.col("rating").is_in([1, 5]))
    settings = [(100, "common"), (1000, "common"), (3000, "common"), (100, "telling"), (1000, "telling")]
    results: dict[str, list[Accuracy]] = {}
    for seed in range(BAYES_SPLITS):
        is_test = pl.int_range(pl.len()).shuffle(seed).over("rating") < pl.len().over("rating") // 5
        training = len(site.filter(~is_test))
        site.sort(is_test, maintain_order=True).write_csv(folder / "split.csv")
        workspace = stocked(folder, folder / "split.csv", f"split-{seed}.db")
        for words, select in settings:
            rm.train(model="bayes", limit=training, words=words, select=select, workspace=workspace)
            result = rm.evaluate(model="bayes", skip=training, workspace=workspace).models["bayes"]
            results.setdefault(f"{words:,} {select} words", []).append(result)
        results.setdefault("always negative", []).append(result.constant_guess)
    print_header("Bayes on zulily.com", "Accuracy", "Recall, 1★", "Recall, 5★")
    for label, splits in results.items():
        figures = ("polarity", "negative_recall", "positive_recall")
        print_row(label, *(f"{fmean(getattr(each, figure) for each in splits):.1%}" for figure in figures))


if __name__ == "__main__":
    tables = {table.__name__: table for table in (models, bayes, transformer)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    with tempfile.TemporaryDirectory() as scratch:
        tables[parser.parse_args().table](Path(scratch))
