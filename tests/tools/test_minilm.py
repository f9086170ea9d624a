"""The lab's own English vectors are what their script makes, and as good as the lab's page says."""

import re

import numpy as np
import pytest
from pytest import approx

import helpers as h
from helpers import lm
from tests.conftest import ROOT
from tools import minilm
from tools.minilm import __main__ as script
from tools.minilm.measure import measures


@pytest.fixture(scope="module")
def stored():
    return h.load_vectors(minilm.VECTORS)


def test_only_whole_lower_case_words_are_taken():
    vocabulary = {"of": 9, "##ing": 1, "a": 2, "[CLS]": 3, "the": 4, "1st": 5, "naïve": 6}
    assert script.whole_words(vocabulary) == ["the", "of"]


def test_the_page_gives_the_measured_figures(stored, english):
    assert minilm.VECTORS.stat().st_size < 4e6 and "Apache License" in minilm.LICENCE.read_text()
    page = (ROOT / "docs/lab.md").read_text(encoding="utf-8")
    shared = [word for word in stored.index_to_key if word in english]
    found = [measures(h.from_rows(shared, vectors[shared])) for vectors in (stored, english)]
    quoted = np.array(re.findall(r"\| (0\.\d+) \| (0\.\d+) \|", page), dtype=float)
    assert approx(np.array(found)[:, :4], abs=0.0051) == quoted.T
    assert f"{found[0]['jobs']:.0f} US jobs" in page and f"{len(stored):,} whole" in page


@pytest.mark.release
def test_the_script_makes_the_stored_vectors(stored, tmp_path, monkeypatch):
    assert stored.index_to_key == script.whole_words(lm.load_encoder(script.MODEL).tokenizer.vocab)
    monkeypatch.setattr(script, "VECTORS", tmp_path / "again.vec.xz")
    script.main()
    old, new = (vectors.vectors[::40] for vectors in (stored, h.load_vectors(script.VECTORS)))
    assert abs(new @ new.T - old @ old.T).max() < 0.01
