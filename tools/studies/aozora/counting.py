"""Chapter 1's counting, PPMI and SVD, made quick enough to repeat on millions of words.

A test holds `train` to the result of the plain versions in `helpers.cooccurrence`.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import eigsh

from helpers.vocabulary import Array
from tools.studies.aozora.corpus import Numbers

WINDOW = 5


class Trained(NamedTuple):
    """UΣ, V, and each word's total of co-occurrences. A word that never occurs has zeros."""

    rows: Array
    contexts: Array
    totals: Array


def count(texts: Sequence[Numbers], words: int) -> sparse.csr_array:
    """How often each of `words` numbered words is within the window of each other."""
    table = np.zeros(words * words, dtype=np.int32)
    for text in texts:
        for gap in range(1, WINDOW + 1):
            left, right = text[:-gap], text[gap:]
            np.add.at(table, np.minimum(left, right) * words + np.maximum(left, right), np.int32(1))
    blocks = np.array_split(table.reshape(words, words), 10)
    half = sparse.vstack([sparse.csr_array(block).astype(np.float32) for block in blocks])
    del table, blocks
    return (half + half.T).tocsr()


def train(texts: Sequence[Numbers], words: int, size: int) -> Trained:
    table = count(texts, words)
    totals = table.sum(axis=1, dtype=float)
    root = (totals / np.sqrt(totals.sum())).astype(np.float32)
    table.data /= root[table.indices]
    table.data /= np.repeat(root, np.diff(table.indptr))
    np.log(np.maximum(table.data, 1), out=table.data)
    table.eliminate_zeros()
    # The table is symmetric, so its singular vectors are its eigenvectors, at half the cost.
    start = np.random.default_rng(0).normal(size=words).astype(np.float32)
    values, contexts = eigsh(table, k=size, v0=start, tol=1e-5)
    contexts = contexts[:, np.argsort(-abs(values))]
    return Trained(table @ contexts, contexts, totals)


def company(texts: Sequence[Numbers], word: int, words: int) -> sparse.csr_array:
    """A row for each text: what it adds to one word's row of the counts."""
    rows = []
    for text in texts:
        gaps = np.r_[-WINDOW:0, 1 : WINDOW + 1]
        places = (np.flatnonzero(text == word)[:, None] + gaps).ravel()
        near = text[places[(places >= 0) & (places < len(text))]]
        rows.append(sparse.csr_array(np.bincount(near, minlength=words)[None]))
    return sparse.vstack(rows).tocsr()
