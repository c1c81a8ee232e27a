"""Themes: what reviews complain about and what they praise. Other parts import only from here."""

from reviewminer.insights.themes.definitions import SIDES, Side, Theme, read_themes, write_themes
from reviewminer.insights.themes.discovery import find_themes
from reviewminer.insights.themes.grievances import Grievances, find_grievances
from reviewminer.insights.themes.matching import mentions
from reviewminer.insights.themes.measures import MeasuredTheme, tally_batch
from reviewminer.insights.themes.quotes import choose_quotes
from reviewminer.insights.themes.terms import stems_of

__all__ = [
    "SIDES", "Grievances", "MeasuredTheme", "Side", "Theme", "choose_quotes", "find_grievances",
    "find_themes", "mentions", "read_themes", "stems_of", "tally_batch", "write_themes",
]  # fmt: skip
