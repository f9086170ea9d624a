"""How good a set of English vectors is, by the measures that the lab's page quotes."""

import pandas as pd
from gensim.models import KeyedVectors

import helpers as h


def measures(vectors: KeyedVectors) -> pd.Series:
    shares = h.read_table("en/female-share.csv").set_index("word")["percent_women"]
    pairs = [pair for pair in h.pair_list("en/pairs") if all(word in vectors for word in pair)]
    jobs = [job for job in shares.index if job in vectors]
    scores = h.project(vectors, jobs, h.bias_direction(vectors, pairs))
    found = {n: h.similarity_task(vectors, n)["spearman"] for n in ("WordSim-353", "SimLex-999")}
    found["analogies"] = h.analogy_task(vectors)["accuracy"]
    return pd.Series(found | {"US shares": scores.corr(shares), "jobs": len(jobs)})
