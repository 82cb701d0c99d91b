"""A reader's own text as training data. `js/models/corpus.ts` is the port."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from likeliest.decoding.problem import Problem
from likeliest.decoding.sheets import text_from
from likeliest.errors import InputError
from likeliest.objectives.corpus_tokens import split_tokens
from likeliest.objectives.tokenizer import FIRST_WORD, UNKNOWN, Vocabulary

MAX_MEGABYTES = 5
MAX_BYTES = MAX_MEGABYTES * 2**20
MIN_TOKENS = 500  # so that the held-out tenth is longer than a training window
COMMONEST = 2000
HELD_OUT_BATCHES = 8  # the same ones at every measurement, here and in the page
LONGEST_LINE = 24  # the tokens that a model is asked to write


@dataclass(frozen=True, eq=False)
class Corpus:
    vocabulary: Vocabulary  # the commonest first
    train: NDArray[np.int32]
    held_out: NDArray[np.int32]  # the text's last tenth
    unknown_share: float

    def summary(self) -> dict[str, float]:
        return {
            "train_tokens": len(self.train),
            "held_out_tokens": len(self.held_out),
            "words": len(self.vocabulary) - FIRST_WORD,
            "unknown_share": self.unknown_share,
        }


def read(path: Path | str, encoding: str = "utf-8") -> Corpus:
    path = Path(path)
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    _check_size(len(content), path.name)
    try:
        text = text_from(content, encoding)
    except Problem as problem:
        reasons = {
            "wrong_encoding": f"is not {encoding.upper()} text. "
            "Name its encoding with --encoding, such as gb18030, utf-16le or windows-1252.",
            "document": "is a Word or PDF document. Save it as plain text (.txt) first.",
            "workbook": "is a zip or Office file, not text. Save it as plain text (.txt) first.",
        }
        raise InputError(
            f"{path.name} {reasons[problem.code]}" if problem.code in reasons else str(problem)
        ) from None
    return _count(text, path.name)


def make(text: str) -> Corpus:
    _check_size(len(text[: MAX_BYTES + 1].encode(errors="surrogatepass")), "the text")
    return _count(text, "the text")


def _check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{name} is larger than {MAX_MEGABYTES} MB. Use a part of it.")


def _count(text: str, name: str) -> Corpus:
    if "\0" in text:
        raise InputError(f"{name} holds zero bytes, so it is not plain text.")
    # Tokens are numbered as they first appear, which also breaks ties between equally common ones.
    numbers: dict[str, int] = {}
    tokens = split_tokens(f"\n{text}\n")
    stream = np.fromiter((numbers.setdefault(token, len(numbers)) for token in tokens), np.int32)
    if len(stream) - 2 < MIN_TOKENS:  # the two line breaks around it are ours
        raise InputError(
            f"{name} is too short to train on: it needs at least {MIN_TOKENS} tokens, "
            f"and has {max(0, len(stream) - 2)}."
        )

    counts = np.bincount(stream)
    kept = np.argsort(-counts, kind="stable")[:COMMONEST]
    ids = np.full(len(numbers), UNKNOWN, np.int32)
    ids[kept] = FIRST_WORD + np.arange(len(kept))
    distinct = list(numbers)
    train, held_out = np.split(ids[stream], [len(stream) - len(stream) // 10])
    unknown = len(stream) - int(counts[kept].sum())
    return Corpus(Vocabulary(distinct[n] for n in kept), train, held_out, unknown / len(stream))
