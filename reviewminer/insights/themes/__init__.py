"""Themes: what reviews complain about and what they praise."""

from reviewminer.insights.themes.definitions import Side, Theme, read_themes, write_themes
from reviewminer.insights.themes.discovery import find_themes
from reviewminer.insights.themes.matching import mentions

__all__ = ["Side", "Theme", "find_themes", "mentions", "read_themes", "write_themes"]
