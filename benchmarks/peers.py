"""The peers, each as its own users would write it. Run as `peers.py JOB ARGUMENTS...` by speed.py."""

import re
import sqlite3
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

TAG, TOKEN, WORD, SENTENCE_END = map(re.compile, (r"<[^>]+>", r"[\w']+|[^\w\s]", r"[\w']+", r"[.!?\n]+"))


def reviews(database: str, skip: int = 0, limit: int = -1) -> Iterator[tuple[int, str]]:
    query = "SELECT Score, Summary, Text FROM Reviews LIMIT ? OFFSET ?"
    for stars, title, text in sqlite3.connect(database).execute(query, (limit, skip)):
        yield stars, TAG.sub(" ", f"{title}. {text}").lower()


def fasttext_train(database: str, folder: str) -> None:
    import fasttext

    prepared = Path(folder, "fasttext.txt")
    with prepared.open("w", encoding="utf-8") as file:
        file.writelines(
            f"__label__{stars} {' '.join(TOKEN.findall(text))}\n" for stars, text in reviews(database)
        )
    # With as few as two threads its training ends in NaN.
    model = fasttext.train_supervised(
        str(prepared), dim=10, epoch=5, lr=0.25, wordNgrams=2, thread=12, verbose=0
    )
    model.save_model(str(Path(folder, "fasttext.bin")))


def fasttext_predict(database: str, folder: str) -> None:
    import fasttext

    model = fasttext.load_model(str(Path(folder, "fasttext.bin")))
    print(len(model.predict([" ".join(TOKEN.findall(text)) for _, text in reviews(database)], k=5)[0]))


def plain_averager(database: str, rows: str) -> None:
    def ngrams(text: str) -> Iterator[str]:
        for words in map(WORD.findall, SENTENCE_END.split(text)):
            yield from (" ".join(words[at : at + n]) for n in (3, 4, 5) for at in range(len(words) - n + 1))

    sums: dict[str, int] = defaultdict(int)
    counts: dict[str, int] = defaultdict(int)
    for stars, text in reviews(database, 0, int(rows)):
        for ngram in ngrams(text):
            sums[ngram] += stars
            counts[ngram] += 1
    errors = []
    for stars, text in reviews(database, int(rows), int(rows)):
        if values := [sums[ngram] / counts[ngram] for ngram in ngrams(text) if ngram in counts]:
            errors.append((sum(values) / len(values) - stars) ** 2)
    print((sum(errors) / len(errors)) ** 0.5)


def nltk_bayes(database: str, rows: str) -> None:
    """Prints the reviews a second of NLTK's `train` and of its `classify`, with features made beforehand."""
    from nltk import NaiveBayesClassifier

    texts = [
        (set(WORD.findall(text)), stars) for stars, text in reviews(database, 0, int(rows)) if stars in (1, 5)
    ]
    common = [word for word, _ in Counter(word for words, _ in texts for word in words).most_common(1000)]
    examples = [({word: word in words for word in common}, stars) for words, stars in texts]
    started = time.perf_counter()
    classifier = NaiveBayesClassifier.train(examples)
    trained = time.perf_counter()
    classifier.classify_many([features for features, _ in examples])
    print(len(examples) / (trained - started), len(examples) / (time.perf_counter() - trained))


def sqlite_copy(database: str, empty_store: str) -> None:
    """The rows into our own tables and indexes, keyed by their ids."""
    insert = (
        "INSERT INTO reviews (key, listing_id, first_seen, source_id, product, author, helpful, rating,"
        " date, title, text) VALUES (?, 1, datetime(), ?, ?, ?, ?, ?, ?, ?, ?)"
    )
    query = (
        "SELECT Id, Id, ProductId, ProfileName, HelpfulnessNumerator, Score,"
        " date(Time, 'unixepoch'), Summary, Text FROM Reviews"
    )
    with sqlite3.connect(empty_store) as store:
        store.executemany(insert, sqlite3.connect(database).execute(query))
    store.close()


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
