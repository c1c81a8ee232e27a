"""Options that several commands share, defined once."""

import re
import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from reviewminer.errors import UsageError

Db = Annotated[
    str | None,
    Option("--db", metavar="PATH|URL", help="Another store: a SQLite file or a SQLAlchemy URL."),
]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Sites = Annotated[
    list[str] | None,
    Option("--site", metavar="SITE", help="Only this site; repeat for several. Default: every site."),
]
Since = Annotated[str | None, Option(metavar="YYYY-MM-DD", help="Only reviews dated on or after this day.")]
Until = Annotated[str | None, Option(metavar="YYYY-MM-DD", help="Only reviews dated on or before this day.")]
Model = Annotated[
    str | None,
    Option(
        "--model",
        metavar="MODEL",
        help="A kind (linear, averager, bayes, transformer), 'starter', a name given with train --name,"
        " or a model file. Default: the latest linear model, or else the starter.",
    ),
]

ThemesFile = Annotated[
    Path | None,
    Option("--themes", metavar="FILE", help="Use the themes in this TOML file instead of finding them."),
]
By = Annotated[
    str | None,
    Option(metavar="week|month|quarter", help="Default: month, or week if the reviews fall in one month."),
]

FREE_TEXT = {"ignore_unknown_options": True}
"""Settings for a command whose text may start with a dash, as "-5 stars" does."""


def free_text(words: list[str]) -> str:
    """The words as one text, unless one of them looks like a mistyped option."""
    mistyped = [word for word in words if re.fullmatch(r"--[a-z]\S*", word)]
    if mistyped and "--" not in sys.argv:
        raise UsageError(f"There is no option {mistyped[0]}; see --help, or put -- before such text.")
    return " ".join(words)
