"""Rebuild the starter model from the two training files in $REVIEWMINER_DATA/corpus."""

import os
import tempfile
from pathlib import Path

import reviewminer as rm
from reviewminer.models.files import STARTER, write_model
from reviewminer.models.training.trainer import Settings, train_models

TRAINING_FILES = ("business_train.csv.gz", "finefoods_train.csv.gz")
MOST_FEATURES = 370_000  # at 22 bytes each, this keeps the file under 10 MB


def main() -> None:
    corpus = Path(os.environ["REVIEWMINER_DATA"]) / "corpus"
    with tempfile.TemporaryDirectory() as home:
        workspace = rm.Workspace(home)
        rm.import_reviews([corpus / name for name in TRAINING_FILES], workspace=workspace)
        with workspace.open_store() as store:
            everything = store.select()
            frames = store.batches(everything, ["rating", "title", "text"])
            trained = train_models(
                frames, store.count(everything), ["linear"], Settings(most_features=MOST_FEATURES)
            )
    starter = trained.models["linear"]
    write_model(starter, STARTER)
    print(
        f"{trained.texts:,} texts, {len(starter.arrays['keys']):,} features, {STARTER.stat().st_size:,} bytes"
    )
    print(starter.kept_back)


if __name__ == "__main__":
    main()
