"""Every command and its Python call, on a small review file and on Kaggle-shaped databases of any size."""

import argparse
import tempfile
from pathlib import Path

from timing import PYTHON, REVIEWMINER, measure, print_header, print_row, warm_up

# Each job's arguments, and the same thing in Python.
JOBS = {
    "import": (["import", "{input}"], "import_reviews({input!r})"),
    "import, again": (["import", "{input}"], "import_reviews({input!r})"),
    "sites": (["sites"], "sites()"),
    "classify, starter": (["classify"], "classify()"),
    "train": (["train"], "train()"),
    "classify, three models": (["classify"], "classify()"),
    "evaluate": (["evaluate", "--model", "starter"], "evaluate(model='starter')"),
    "phrases": (["phrases"], "phrases()"),
    "themes": (["themes"], "themes()"),
    "trend": (["trend"], "trend()"),
    "search": (["search", "refund"], "search('refund')"),
    "search --disagrees": (["search", "--disagrees"], "search(disagrees=True)"),
    "report": (["report", "--output", "{home}/report.html"], "write_report({home!r} + '/report.html')"),
    "export": (["export", "--output", "{home}/all.jsonl"], "export({home!r} + '/all.jsonl')"),
}


def run(inputs: list[Path], jobs: list[str], with_api: bool, folder: Path) -> None:
    warm_up(folder)
    routes = [(path, api) for path in inputs for api in ((False, True) if with_api else (False,))]
    print_header("Job", *(f"{path.name}, {'API' if api else 'CLI'}" for path, api in routes))
    for job in jobs:
        (arguments, call), costs = JOBS[job], []
        for number, (path, api) in enumerate(routes):
            names = {"input": str(path), "home": str(folder / str(number))}
            command = [REVIEWMINER, *(argument.format(**names) for argument in arguments)]
            if api:
                command = [PYTHON, "-c", f"import reviewminer; reviewminer.{call.format(**names)}"]
            costs.append(measure(*command, home=Path(names["home"])))
        print_row(job, *costs)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", type=Path, nargs="+", help="files that `import` reads")
    parser.add_argument("--only", action="append", choices=JOBS, help="after the import, only this job")
    parser.add_argument("--api", action="store_true", help="time the Python calls too")
    options = parser.parse_args()
    chosen = [job for job in JOBS if not options.only or job in ("import", *options.only)]
    with tempfile.TemporaryDirectory() as scratch:
        run(options.inputs, chosen, options.api, Path(scratch))
