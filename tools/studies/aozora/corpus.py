"""From Aozora Bunko's files to numbered words."""

import hashlib
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.spelling import readings, sudachi

Numbers = NDArray[np.int32]
# Sudachi's parts of speech that are kept. The first that a word has, in this order, names it.
PARTS = {
    ("名詞", "固有名詞", "人名", "名"): "given name",
    ("名詞", "固有名詞"): "proper noun",
    ("名詞", "普通名詞"): "noun",
    ("代名詞",): "pronoun",
    ("動詞",): "verb",
    ("形容詞",): "adjective",
    ("形状詞",): "adjective",
    ("副詞",): "adverb",
    ("助詞", "終助詞"): "final particle",  # わ and ぜ say who is speaking
}


class Corpus(NamedTuple):
    """A row for each work and each word, and each work's text as the numbers of its words."""

    works: pd.DataFrame
    words: pd.DataFrame
    texts: list[Numbers]


class Batch(NamedTuple):
    """Some works, tokenised. `texts` count into `tokens`, each a word and its part of speech."""

    tokens: list[tuple[str, str]]
    texts: list[Numbers]


def read_works(folder: Path, paths: list[str], checksum: str) -> list[str]:
    """Each file's text. The checksum is of all the files, end to end."""
    if absent := [path for path in paths if not (folder / path).is_file()]:
        raise ValueError(
            f"{folder} lacks {len(absent):,} of the {len(paths):,} works, such as {absent[0]}. "
            "See --help to get them."
        )
    files = [(folder / path).read_bytes() for path in paths]
    if hashlib.sha256(b"".join(files)).hexdigest() != checksum:
        raise ValueError(f"The works in {folder} are not those of the pinned commit. See --help.")
    return [file.decode("cp932").replace("\r\n", "\n") for file in files]


def body(text: str) -> str:
    """The work without its heading, key to symbols, colophon, ruby and typists' notes."""
    text = re.split(r"^底本[：:]", text.partition("\n\n")[2], flags=re.MULTILINE)[0]
    text = re.sub(r"\A\s*-{10,}\n.*?\n-{10,}\n", "", text, flags=re.DOTALL)
    for _ in range(2):  # a note may quote a note
        text = re.sub(r"［＃[^［］\n]*］", "", text)
    return re.sub(r"《[^《》\n]*》|｜", "", text).strip()


def tokenise(texts: list[str]) -> Batch:
    """Sudachi's longest units, in the spelling that chiVe holds."""
    numbers: dict[tuple[str, str], int] = {}
    parts: dict[tuple[str, ...], str | None] = {}
    coded = []
    for text in texts:
        found = []
        for sentence in re.findall(r"[^。\n]+。?", body(text)):
            for morpheme in sudachi().tokenize(sentence):
                if (tag := morpheme.part_of_speech()) not in parts:
                    parts[tag] = next((PARTS[p] for p in PARTS if tag[: len(p)] == p), None)
                if (part := parts[tag]) and (word := morpheme.normalized_form()).isalpha():
                    found.append(numbers.setdefault((word, part), len(numbers)))
        coded.append(np.array(found, dtype=np.int32))
    return Batch(list(numbers), coded)


def gather(works: pd.DataFrame, batches: list[Batch], size: int) -> Corpus:
    """Number the `size` commonest words, and drop the rest from the texts, as word2vec does."""
    tagged: Counter[tuple[str, str]] = Counter()
    for tokens, texts in batches:
        tagged.update(dict(zip(tokens, np.bincount(np.concatenate(texts)).tolist(), strict=True)))
    seen = pd.DataFrame([(*token, n) for token, n in tagged.most_common()])
    words = seen.set_axis(["word", "part", "count"], axis=1).groupby("word")
    table = words.agg({"part": "first", "count": "sum"})
    table = table.sort_values("count", ascending=False, kind="stable").head(size)
    kept: list[Numbers] = []
    lengths: list[int] = []
    for tokens, texts in batches:
        number = table.index.get_indexer([word for word, _ in tokens]).astype(np.int32)
        kept += [numbers[numbers >= 0] for numbers in map(number.take, texts)]
        lengths += map(len, texts)
    table.insert(0, "reading", readings(table.index))
    return Corpus(works.assign(words=lengths), table, kept)
