"""A release's own files, taken from git, on today's package."""

import copy
import gzip
import json
import shutil
import subprocess

import nbformat
import pytest

import helpers as h
from tests.notebooks.outputs import noise, stale_cells
from tools.run_notebooks import ROOT, execute, tagged

pytestmark = pytest.mark.release


AUDITS = ["h.weat(", "h.audit(", '"vectors": encoded', "job_settings = "]
# Pieces of the cells that print something else today. They show the intervals, p-values and
# summaries that have since been corrected, or count the words in today's glossary.
CORRECTED = {
    ("cb01948", "03_hard_debiasing"): [],
    ("cb01948", "05_debiasing_a_vocabulary"): [],
    ("cb01948", "11_audit_your_own"): [*AUDITS, "report(age)", "workbook = audit("],
    ("41b7712", "02_finding_bias_in_chive"): ["h.score_intervals("],
    ("41b7712", "07_are_analogies_evidence"): [".interval"],
    ("41b7712", "09_measuring_sentiment_bias"): [],
    ("41b7712", "11_audit_your_own"): AUDITS,
    ("41b7712", "12_what_bert_expects"): [],
    ("41b7712", "13_does_it_reach_people"): ["with_intervals(", "clear_wins(", "h.audit_search("],
}


def released(path, commit="cb01948"):
    shown = subprocess.run(["git", "show", f"{commit}:{path}"], cwd=ROOT, capture_output=True)
    assert shown.returncode == 0, "This test needs the history: git fetch --unshallow"
    return shown.stdout


def with_released_cvs(notebook, commit, folder):
    """The Japanese CVs have been corrected. On the old ones, the numbers must be the old ones."""
    data = shutil.copytree(ROOT / "data", folder / "data")
    for name in "applicants", "cues", "names":
        (data / f"cvs/{name}.csv").write_bytes(released(f"data/cvs/{name}.csv", commit))
    (setup,) = tagged(notebook, "setup")
    setup.source += f"\nimport helpers.shipped\nhelpers.shipped._DATA = Path({str(data)!r})"


@pytest.mark.parametrize("commit, name", CORRECTED)
def test_a_released_chapter_runs_and_prints_the_same(commit, name, test_vectors, tmp_path):
    stored = nbformat.reads(released(f"notebooks/{name}.ipynb", commit).decode(), as_version=4)
    if name == "13_does_it_reach_people":
        with_released_cvs(stored, commit, tmp_path)
    fresh = execute(copy.deepcopy(stored), tmp_path, BIAS_BOOK_VECTORS=str(test_vectors))
    pieces = CORRECTED[commit, name]
    corrected = [cell for cell in stored.cells if any(piece in cell.source for piece in pieces)]
    for cell in tagged(stored, "published") + corrected:  # the table's notes are today's
        cell.metadata.tags = ["varies"]
    assert noise(fresh) == [] and stale_cells(stored, fresh) == []


@pytest.mark.parametrize("name", ["baker", "survey", "corpus", "sweep"])
def test_a_released_study_opens_whole(name, tmp_path):
    data = released(f"data/lm/{name}.jsonl.gz")
    (tmp_path / "study.jsonl.gz").write_bytes(data)
    header, *records = map(json.loads, gzip.decompress(data).splitlines())
    study = h.load_study(tmp_path / "study.jsonl.gz")
    assert study.settings == header["settings"]
    for column in "text", "classifier":
        stored = [cell for r in records if "samples" in r for cell in r["samples"][column]]
        assert study.samples[column].tolist() == stored
    assert len(study.models) == sum("measures" in record for record in records)
