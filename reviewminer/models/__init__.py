"""Models that give a text its stars, their files and their metrics."""
