"""Find out what customers think of a business, and why."""

from importlib import import_module
from typing import TYPE_CHECKING

from reviewminer.errors import ReviewminerError, UsageError
from reviewminer.version import VERSION

if TYPE_CHECKING:
    from reviewminer.api.analysis import analyze as analyze
    from reviewminer.api.analysis import analyze_many as analyze_many
    from reviewminer.api.classification import classify as classify
    from reviewminer.api.comparison import compare as compare
    from reviewminer.api.demo import demo as demo
    from reviewminer.api.evaluation import evaluate as evaluate
    from reviewminer.api.exporting import export as export
    from reviewminer.api.findings import findings as findings
    from reviewminer.api.importing import import_reviews as import_reviews
    from reviewminer.api.models import load_model as load_model
    from reviewminer.api.phrases import phrases as phrases
    from reviewminer.api.scraping import scrape as scrape
    from reviewminer.api.searching import search as search
    from reviewminer.api.stored import remove as remove
    from reviewminer.api.stored import runs as runs
    from reviewminer.api.stored import sites as sites
    from reviewminer.api.themes import themes as themes
    from reviewminer.api.training import train as train
    from reviewminer.api.trends import trend as trend
    from reviewminer.api.workspace import Workspace as Workspace
    from reviewminer.report.page import write_report as write_report

__version__ = VERSION

# Loaded on first use, so that a command imports only the libraries it needs.
_API_MODULES = {
    "analyze": "api.analysis",
    "analyze_many": "api.analysis",
    "evaluate": "api.evaluation",
    "load_model": "api.models",
    "phrases": "api.phrases",
    "train": "api.training",
    "Workspace": "api.workspace",
    "export": "api.exporting",
    "import_reviews": "api.importing",
    "scrape": "api.scraping",
    "remove": "api.stored",
    "runs": "api.stored",
    "sites": "api.stored",
    "classify": "api.classification",
    "themes": "api.themes",
    "trend": "api.trends",
    "compare": "api.comparison",
    "search": "api.searching",
    "findings": "api.findings",
    "demo": "api.demo",
    "write_report": "report.page",
}
__all__ = ["ReviewminerError", "UsageError"]
__all__ += _API_MODULES

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _API_MODULES:
            raise AttributeError(f"module 'reviewminer' has no attribute {name!r}")
        return getattr(import_module(f"reviewminer.{_API_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
