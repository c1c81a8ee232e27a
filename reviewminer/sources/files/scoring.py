"""What each column's name says about it, in the company of the table's other columns."""

import re

from reviewminer.sources.files import evidence, vocabulary
from reviewminer.sources.files.table import Table

Scores = dict[str, dict[str, float]]

_RESPONSE = re.compile("^response", re.I)


def column_scores(table: Table) -> Scores:
    """For each column, its score for each field that it could be."""
    scores = {column: vocabulary.scores(column) for column in table.columns}
    if not (_some(scores, "text") and _some(scores, "reply")):  # a survey, whose "response" is the customer's
        scores = {column: vocabulary.scores(_RESPONSE.sub("text ", column)) for column in table.columns}
    return _with_businesses(table, scores)


def _with_businesses(table: Table, scores: Scores) -> Scores:
    """Scrapers repeat the business's page, or its bare "name" or "title", beside each review."""
    ids = [column for column in table.columns if vocabulary.meanings(column) == {"business", "id"}]
    for column in table.columns:
        words = vocabulary.meanings(column)
        if "url" in words and evidence.are_profile_links(table.sample(column)):
            scores[column] |= {"site": 5}
        elif words in ({"name"}, {"title"}) and ids and _goes_with(table, column, ids[0]):
            scores[column] = {"site": 3}
        elif (words == {"name"} and evidence.hardly_vary(table.sample(column))) or (
            words == {"business"} and _all_differ(table, column)
        ):
            scores[column] = {}
    if _some(scores, "site"):
        scores |= {column: {} for column in ids}  # else it stands in for the product
    return scores


def _some(scores: Scores, field: str) -> bool:
    return any(fields.get(field, 0) >= 2 for fields in scores.values())


def _goes_with(table: Table, column: str, business_id: str) -> bool:
    rows = table.first_rows(column, business_id)
    if rows.is_empty():
        return False
    return rows[:, 1:].n_unique() == rows.get_column(business_id).n_unique() < rows.height


def _all_differ(table: Table, column: str) -> bool:
    values = table.sample(column)
    return len(values) >= 3 and values.n_unique() > 0.8 * len(values)
