"""Whole commands beside their peers, on a Kaggle-shaped database.sqlite. Prints a Markdown table."""

import argparse
import os
import shutil
import sqlite3
import tempfile
from functools import partial
from itertools import islice
from pathlib import Path

from timing import PYTHON, REVIEWMINER, Cost, measure, median, print_header, print_row, warm_up

JOBS = ("linear", "averager", "bayes", "start", "insights", "formats")
peer = partial(measure, PYTHON, Path(__file__).with_name("peers.py"))


def faster(job: str, ours: Cost, name: str, theirs: Cost) -> None:
    print_row(job, ours, name, theirs, f"{theirs.seconds / ours.seconds:.1f} times as fast")


def slower(job: str, ours: Cost, name: str, theirs: Cost) -> None:
    print_row(job, ours, name, theirs, f"{ours.seconds / theirs.seconds:.1f} times its time")


def importing(path: Path, home: Path) -> Cost:
    """The median of three, each into an empty store."""
    costs = []
    for _ in range(3):
        shutil.rmtree(home, ignore_errors=True)
        os.sync()  # or it would pay for writing out the files before it
        costs.append(measure(REVIEWMINER, "import", path, home=home))
    return median(costs)


def run(database: Path, folder: Path, jobs: list[str]) -> None:
    ours = partial(measure, REVIEWMINER, home=folder / "home", repeats=3)
    [(rows, extremes)] = sqlite3.connect(database).execute(
        "SELECT count(*), sum(Score IN (1, 5)) FROM Reviews"
    )
    warm_up(folder)
    print_header("Job", "reviewminer", "Peer", "Its cost", "Ratio")

    empty = folder / "empty.sqlite"
    measure(
        PYTHON, "-c", "import reviewminer, sys; reviewminer.Workspace(db=sys.argv[1]).open_store()", empty
    )
    imported = importing(database, folder / "home")
    slower("`import`", imported, "sqlite3 copying the rows", peer("sqlite_copy", database, empty))
    if "linear" in jobs:
        training = ours("train", "--model", "linear")
        faster(
            "`train --model linear`",
            training,
            "fastText",
            peer("fasttext_train", database, folder, repeats=3),
        )
        faster(
            "`classify`", ours("classify"), "fastText", peer("fasttext_predict", database, folder, repeats=3)
        )
    if "averager" in jobs:
        half = min(250_000, rows // 2)
        both = ours("train", "--model", "averager", "--limit", half)
        both += ours("evaluate", "--model", "averager", "--skip", half, "--limit", half)
        faster(
            f"Averager: train on {half:,}, evaluate as many",
            both,
            "plain Python",
            peer("plain_averager", database, half),
        )
    if "bayes" in jobs:
        rates = map(float, peer("nltk_bayes", database, 10_000).last_line.split())
        for command, reviews, rate in zip(("train", "classify"), (extremes, rows), rates, strict=True):
            cost = ours(command, "--model", "bayes")
            ratio = f"{reviews / cost.seconds / rate:.0f} times as fast a review"
            print_row(
                f"`{command} --model bayes`", cost, f"NLTK's `{command}`", f"{rate:,.0f} a second", ratio
            )
    if "insights" in jobs:
        some, site = folder / "some.jsonl", folder / "site"
        ours("export", "--output", folder / "all.jsonl", repeats=1)
        with (folder / "all.jsonl").open("rb") as lines:
            some.write_bytes(b"".join(islice(lines, 10_000)))
        ours("import", some, home=site, repeats=1)
        classify = ours("classify", home=site)
        for command in (["themes"], ["report", "--output", folder / "report.html"]):
            slower(f"`{command[0]}` on 10,000", ours(*command, home=site), "our `classify`", classify)
    if "formats" in jobs:
        for suffix in ("csv", "jsonl"):
            ours("export", "--output", folder / f"all.{suffix}", repeats=1)
            cost = importing(folder / f"all.{suffix}", folder / suffix)
            slower(f"`import` of the same rows as {suffix}", cost, "our `import` from sqlite", imported)
    if "start" in jobs:
        imports = measure(PYTHON, "-c", "import numpy, typer", repeats=21)
        for job, arguments in (("`analyze`", ["analyze", "I do not like this"]), ("`--help`", ["--help"])):
            slower(job, ours(*arguments, home=folder / "new", repeats=21), "`import numpy, typer`", imports)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", type=Path)
    parser.add_argument("--only", action="append", choices=JOBS)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        run(arguments.database, Path(scratch), arguments.only or list(JOBS))
