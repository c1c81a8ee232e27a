"""How a scrape says that it cannot go on."""

from reviewminer.errors import ReviewminerError
from reviewminer.reviews.outcome import Outcome

SAVE_AND_IMPORT = (
    "open the reviews in a browser, save each page, and run `reviewminer import` on the saved files"
)


class Stopped(ReviewminerError):
    """A scrape cannot go on. `evidence` is the page to blame, to keep for a bug report."""

    def __init__(self, outcome: Outcome, message: str, evidence: bytes = b"") -> None:
        super().__init__(message)
        self.outcome = outcome
        self.evidence = evidence
