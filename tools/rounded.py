"""Vectors at one byte a number, as the lab and the book's own sets hold them."""

import numpy as np
from gensim.models import KeyedVectors


def rounded(rows: np.ndarray) -> np.ndarray:
    """Each row fills the range of int8. Readers scale it to length one, so no scale is stored.

    >>> rounded(np.array([[0.3, -0.4], [0, 0]])).tolist()
    [[95, -127], [0, 0]]
    """
    widest = abs(rows).max(axis=1, keepdims=True)
    return np.round(127 * rows / np.where(widest, widest, 1)).astype(np.int8)


def as_text(vectors: KeyedVectors) -> str:
    """word2vec's text format, in whole numbers."""
    rows = zip(vectors.index_to_key, rounded(vectors.vectors).tolist(), strict=True)
    lines = [f"{word} {' '.join(map(str, row))}\n" for word, row in rows]
    return "".join([f"{len(vectors)} {vectors.vector_size}\n", *lines])
