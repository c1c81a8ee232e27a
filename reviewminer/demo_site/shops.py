"""Composes each shop's invented reviews from shops.toml, the same every time."""

import re
import tomllib
from datetime import date, timedelta
from importlib.resources import files
from random import Random
from typing import Any

from reviewminer.demo_site.server import ListedReview

_BOOK = tomllib.loads(files(__package__).joinpath("shops.toml").read_text(encoding="utf-8"))
SHOPS: tuple[str, ...] = tuple(_BOOK["shops"])

# For each number of stars: the tone of the title and the ending, and how many praises and complaints.
_MIXES = {
    1: ("angry", [(0, 1), (0, 2), (0, 2)]),
    2: ("let_down", [(0, 1), (0, 1), (1, 2)]),
    3: ("mixed", [(1, 1)]),
    4: ("pleased", [(1, 0), (2, 0), (2, 1)]),
    5: ("delighted", [(1, 0), (2, 0), (2, 0)]),
}
_CHOICE = re.compile(r"\[([^\[\]]*)\]")


def invented_reviews(name: str) -> list[ListedReview]:
    """Newest first."""
    shop = _BOOK["shops"][name]
    random = Random(name)
    plans: list[tuple[date, int, str | None]] = [
        (_day(random, _BOOK["first_day"]), stars, None)
        for stars, count in enumerate(shop["stars"], 1)
        for _ in range(count)
    ]
    if surge := shop.get("surge"):
        plans += [
            (_day(random, surge["since"]), random.choice([1, 1, 2]), surge["complaint"])
            for _ in range(surge["reviews"])
        ]
    plans.sort(key=lambda plan: plan[0])
    return [_review(random, shop, number, *plan) for number, plan in enumerate(plans, 1)][::-1]


def _day(random: Random, first: date) -> date:
    return first + timedelta(days=random.randint(0, (_BOOK["last_day"] - first).days))


def _review(
    random: Random, shop: dict[str, Any], number: int, day: date, stars: int, complaint: str | None
) -> ListedReview:
    def say(sentences: list[str]) -> str:
        sentence = _CHOICE.sub(lambda choice: random.choice(choice[1].split("|")), random.choice(sentences))
        return sentence.format(item=item)

    def topics(kind: str, count: int) -> list[str]:
        chosen = random.choices(list(shop[kind]), list(shop[kind].values()), k=count)
        return list(dict.fromkeys(chosen))

    item = random.choice(shop["items"])
    tone, mixes = _MIXES[stars]
    praises, complaints = random.choice(mixes)
    good = [say(_BOOK["praise"][topic]) for topic in topics("praise", praises)]
    bad = [complaint] if complaint else topics("complaints", complaints)
    sentences = [say(_BOOK["openings"])] if random.random() < 0.6 else []
    sentences += good + [say(_BOOK["complaints"][topic]) for topic in bad]
    if random.random() < 0.6:
        sentences.append(say(_BOOK["endings"][tone]))
    answered = random.random() < shop["reply_share"] * (1 if stars <= 3 else 0.2)
    reply = say(_BOOK["replies"]["sorry" if stars <= 3 else "thanks"]) if answered else None
    title = say(_BOOK["titles"][tone]) if random.random() < 0.6 else ""
    return ListedReview(number, stars, day, f"Invented shopper {number}", title, " ".join(sentences), reply)
