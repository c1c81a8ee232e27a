"""From groups of phrases to a short list in which no two themes say the same."""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from reviewminer.arrays import Weights
from reviewminer.insights.themes import generic
from reviewminer.insights.themes.candidates import NONE
from reviewminer.insights.themes.definitions import Side
from reviewminer.insights.themes.forms import Forms
from reviewminer.insights.themes.grouping import group, meanings
from reviewminer.insights.themes.labels import Labeller
from reviewminer.insights.themes.lexicon import lexicon, unit
from reviewminer.insights.themes.names import LOADED, NOUN, RARE_NOUN, Name
from reviewminer.insights.themes.terms import stem_keys, stems_of

_MOST_MEMBERS = 20
_MINOR_MEMBER = 0.02  # of the merit of the group's best
_FEWEST_REVIEWS, _CLEAR = 3, 0.45  # a theme needs this many reviews, with this much force
_FEWEST_NAMELESS = 6  # clauses
_ONE_WORD_SHARE = 0.25  # of the first theme's clauses, for a label such as "rude" to be worth showing
_LOUDER, _BYSTANDER = 0.8, 0.4  # a lean this much greater leaves other phrases in its clause this much
_FAINT = 0.78  # of the usual force: such clauses were judged by their reviews, not by their own words
_PLAINLY_COMMON = 0.02  # clauses a review
_SOME_CLAUSES, _MOST_CLAUSES = 0.2, 0.7  # shares in common, beyond chance
_SYNONYMS = 0.66  # the cosine between two words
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

    @property
    def names(self) -> list[str]:
        return self.name.text.partition(" (")[0].split(" and ")

    def is_worth_listing(self, side: Side, first: "Draft") -> bool:
        """One word that is no noun says little: "rude" must be common, and "emailed" is no praise."""
        if not self.is_nameless:
            return True
        text, clauses = self.name.text, len(self.clauses)
        too_little = clauses < _ONE_WORD_SHARE * len(first.clauses) or (
            side == "praise" and text.endswith("ed")
        )
        return clauses >= _FEWEST_NAMELESS and (" " in text or not too_little)

    def repeats(self, other: "Draft", all_clauses: int) -> bool:
        """Told by the clauses in common, and by the labels: "fast shipping" repeats "shipping"."""
        words, others = (set(stems_of(" ".join(draft.names).split())) for draft in (self, other))
        fewer, more = sorted((len(self.clauses), len(other.clauses)))
        common = len(self.clauses & other.clauses) / fewer - more / all_clauses
        named_alike = words & others & (self.leading | other.leading)
        dependent = any(draft.is_nameless or draft.name.text.startswith("no ") for draft in (self, other))
        likeness = float(self.centre @ other.centre) if dependent else 0
        related = named_alike or likeness >= _AKIN
        if words <= others or words >= others or self._names_part_of(other) or other._names_part_of(self):
            return True
        return likeness >= _CLOSE or common >= (_SOME_CLAUSES if related else _MOST_CLAUSES)

    def _names_part_of(self, other: "Draft") -> bool:
        """A bare "delivery" adds nothing to "fast delivery", nor to "fast shipping" if they are akin.

        Nor does "quick delivery", and "support team" adds nothing to "friendly team".
        """
        described_alike = self.name.quality and _alike([self.name.quality], other.name.quality.split())
        bare = [name for name in self.names if " " not in name]
        if described_alike or self.name.fitness == NOUN:
            bare += {self.names[0].split()[-1]} - set(generic.VAGUE.split())
        # "Cancelled orders" is about cancelling, not about orders.
        subjects = [name.split()[-1] for name in other.names if "ed " not in name]
        akin = self.centre @ other.centre > 2 * _AKIN
        return bool(set(stems_of(bare)) & set(stems_of(subjects)) or (akin and _alike(bare, subjects)))


def _alike(words: list[str], others: list[str]) -> bool:
    one, two = (lexicon().vectors_of(stem_keys(stems_of(each))) for each in (words, others))
    return bool((one @ two.T > _SYNONYMS).any())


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
        if draft.is_worth_listing(labeller.side, drafts[0] if drafts else draft):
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
        "phrase",
        "group",
        "lean",
        "person",
        share=(pl.col("merit") / pl.col("weight")).pow(0.6) * pl.lit(0.88).pow(place),
    )
    # "The table is overpriced" is about prices: the table only stands by. A rude driver does not.
    stands_by = pl.col("lean").max().over("clause") - pl.col("lean").max().over("clause", "group") > _LOUDER
    own = pl.col("weight") * pl.when(stands_by & ~pl.col("person")).then(_BYSTANDER).otherwise(1)
    faint = _FAINT * spoken["weight"].to_numpy().mean()
    totals = (
        spoken.join(shares, on="phrase")
        .with_columns(own=own)
        .group_by("group", "row")
        .agg("clause", pl.col("weight", "own", "lean").max(), merit=(pl.col("own") * pl.col("share")).max())
        .group_by("group")
        .agg(
            pl.col("clause").explode(),
            pl.col("merit").sum().round(6),
            clear=(pl.col("own") >= _CLEAR).sum(),
            force=pl.col("weight").mean().round(6),
            lean=pl.col("lean").mean().round(6),
        )
        .filter(pl.col("clear") >= _FEWEST_REVIEWS, (pl.col("force") >= faint) | (pl.col("lean") > LOADED))
        .sort("merit", "group", descending=[True, False])
    )
    for number, clauses in totals.select("group", "clause").iter_rows():
        yield members.filter(group=number).drop("group"), frozenset(clauses)
