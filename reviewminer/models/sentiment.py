"""Predicted stars in words."""

NEGATIVE_BELOW = 2.5
POSITIVE_ABOVE = 3.5
SENTIMENTS = ("positive", "neutral", "negative", "unscored")


def sentiment_of(stars: float | None) -> str:
    if stars is None:
        return "unscored"
    return "negative" if stars < NEGATIVE_BELOW else "positive" if stars > POSITIVE_ABOVE else "neutral"
