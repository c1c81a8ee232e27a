"""How large a file's parts may be. Each limit is far above real use."""

REVIEW_CHARACTERS = 100_000
LINE_CHARACTERS = 16_000_000
COLUMN_COUNT = 5_000
JSON_DEPTH = 64
WHOLE_FILE_BYTES = 512_000_000
"""For what cannot be streamed: a JSON document, or a workbook once unzipped."""
DECOMPRESSED_BYTES = 100_000_000_000
COMPRESSION_RATIO = 500
"""Reviews shrink about four times. Only applied past RATIO_FREE_BYTES."""
RATIO_FREE_BYTES = 64_000_000
