"""Export files: a format's reader makes tables of text, whose columns are then recognised and converted."""
