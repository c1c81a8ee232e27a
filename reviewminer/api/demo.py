"""The whole job on invented shops, offline, leaving nothing behind."""

from dataclasses import dataclass
from tempfile import TemporaryDirectory

from reviewminer.api.classification import Classification, classify
from reviewminer.api.findings import Findings, findings
from reviewminer.api.scraping import ScrapeResult, scrape
from reviewminer.api.training import Training, train
from reviewminer.api.workspace import Workspace
from reviewminer.demo_site import SHOPS, demo_site
from reviewminer.errors import ReviewminerError
from reviewminer.messages import log


@dataclass(frozen=True)
class Demo:
    scrape: ScrapeResult
    training: Training
    classification: Classification
    findings: Findings


def demo() -> Demo:
    """Scrape a review site on loopback, train and classify, in a home that is then deleted."""
    with TemporaryDirectory(prefix="reviewminer-demo-") as home:
        workspace = Workspace(home)
        log.info("Scraping %s invented shops from a review site on this machine.", len(SHOPS))
        with demo_site() as address:
            scraped = scrape("sitejabber", SHOPS, base_url=address, delay=0, workspace=workspace)
        if failed := [site for site in scraped.sites if not site.ok]:
            raise ReviewminerError(f"The demo could not read its own site at {address}: {failed[0].detail}")
        log.info("Training the models on their reviews.")
        training = train(workspace=workspace)
        return Demo(scraped, training, classify(workspace=workspace), findings(workspace=workspace))
