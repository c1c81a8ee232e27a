"""Options that several commands share, defined once."""

from typing import Annotated

from typer import Option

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
