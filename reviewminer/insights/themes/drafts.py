"""From groups of phrases to a short list in which no two themes say the same."""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from reviewminer.arrays import Weights
from reviewminer.insights.themes.candidates import NONE
from reviewminer.insights.themes.forms import Forms
from reviewminer.insights.themes.grouping import group, meanings
from reviewminer.insights.themes.labels import RARE_NOUN, Labeller, Name
from reviewminer.insights.themes.lexicon import unit
from reviewminer.insights.themes.terms import stems_of

_MOST_MEMBERS = 20
_MINOR_MEMBER = 0.02  # of the merit of the group's best
_FEWEST_REVIEWS, _CLEAR = 3, 0.9  # a theme needs this many reviews, this many stars from neutral
_FEWEST_NAMELESS = 6  # clauses
_PLAINLY_COMMON = 0.02  # clauses a review
_SOME_CLAUSES, _MOST_CLAUSES = 0.2, 0.7  # shares in common, beyond chance
_AKIN, _CLOSE = 0.15, 0.42  # cosines between two groups' centres


@dataclass(frozen=True)
class Draft:
    name: Name
    members: pl.DataFrame  # best first
    clauses: frozenset[int]
    centre: Weights
    leading: frozenset[str]  # the stems of its best single words

    @property
    def is_nameless(self) -> bool:
        """Phrases such as "took weeks" say little without the theme they go with."""
        return self.name.fitness < RARE_NOUN

    def repeats(self, other: "Draft", all_clauses: int) -> bool:
        """Told by the clauses in common, and by the labels: "fast shipping" repeats "shipping"."""
        words, others = (set(stems_of(draft.name.text.partition(" (")[0].split())) for draft in (self, other))
        fewer, more = sorted((len(self.clauses), len(other.clauses)))
        common = len(self.clauses & other.clauses) / fewer - more / all_clauses
        named_alike = words & others & (self.leading | other.leading)
        likeness = self.centre @ other.centre if self.is_nameless or other.is_nameless else 0
        related = named_alike or likeness >= _AKIN
        return (
            words == others or likeness >= _CLOSE or common >= (_SOME_CLAUSES if related else _MOST_CLAUSES)
        )


def draft_themes(candidates: pl.DataFrame, forms: Forms, labeller: Labeller, most: int) -> list[Draft]:
    """Weightiest first."""
    vectors, merits = meanings(candidates, forms.uses, forms.vocabulary), candidates["merit"].to_numpy()
    all_clauses = forms.uses["clause"].n_unique()

    def draft_of(members: pl.DataFrame, clauses: frozenset[int]) -> Draft:
        centre = unit(members["merit"].to_numpy() @ vectors[members["place"].to_numpy()])
        leading = (forms.vocabulary.stems[stem] for stem in members.head(3).filter(opener=NONE)["head"])
        return Draft(labeller.label(members), members, clauses, centre, frozenset(leading))

    drafts: list[Draft] = []
    for members, clauses in _ranked(group(vectors, merits), candidates.with_row_index("place"), forms.uses):
        if len(clauses) < _PLAINLY_COMMON * len(forms.tokens) and not _beyond_chance(members):
            continue
        draft = draft_of(members, clauses)
        place = len(drafts)
        # A merged theme has a new name, which may repeat another's.
        while repeated := [at for at, other in enumerate(drafts) if draft.repeats(other, all_clauses)]:
            other, place = drafts.pop(repeated[0]), min(place, repeated[0])
            draft = draft_of(
                pl.concat([other.members, draft.members]).sort("place"), other.clauses | draft.clauses
            )
        if not draft.is_nameless or len(draft.clauses) >= _FEWEST_NAMELESS:
            drafts.insert(place, draft)
        if len(drafts) == most:
            break
    return drafts


def _beyond_chance(members: pl.DataFrame) -> bool:
    """The model misjudges a few clauses, so on a happy site any common word has some complaints."""
    here, by_chance = members.select(pl.col("here", "by_chance").sum()).row(0)
    return bool(here > 1.5 * by_chance + 2.5 * by_chance**0.5)


def _ranked(
    groups: list[list[int]], candidates: pl.DataFrame, spoken: pl.DataFrame
) -> Iterator[tuple[pl.DataFrame, frozenset[int]]]:
    """The members and clauses of each group that enough reviews mention, weightiest first."""
    group_of = {place: number for number, members in enumerate(groups) for place in members}
    place = pl.int_range(pl.len()).over("group")
    members = candidates.with_columns(
        group=pl.Series([group_of[at] for at in range(len(candidates))])
    ).filter(place < _MOST_MEMBERS, pl.col("merit") >= _MINOR_MEMBER * pl.col("merit").max().over("group"))
    # Later members count for less, so that a heap of odd words does not outweigh one that many use.
    shares = members.select(
        "phrase", "group", share=pl.col("merit") / pl.col("weight") * pl.lit(0.88).pow(place)
    )
    totals = (
        spoken.join(shares, on="phrase")
        .group_by("group", "row")
        .agg("clause", pl.col("weight").max(), merit=(pl.col("weight") * pl.col("share")).max())
        .group_by("group")
        .agg(
            pl.col("clause").explode(),
            pl.col("merit").sum().round(6),
            clear=(pl.col("weight") >= _CLEAR).sum(),
        )
        .filter(pl.col("clear") >= _FEWEST_REVIEWS)
        .sort("merit", "group", descending=[True, False])
    )
    for number, clauses in totals.select("group", "clause").iter_rows():
        yield members.filter(group=number).drop("group"), frozenset(clauses)
