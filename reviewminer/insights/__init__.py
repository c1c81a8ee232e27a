"""Summaries, themes, trends and comparisons: typed results from reviews and scores."""
