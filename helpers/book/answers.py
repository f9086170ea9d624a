"""The key to the exercises. It is kept out of the notebooks, so that a check gives nothing away."""

import warnings
from collections.abc import Callable, Sequence
from math import comb
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import wasserstein_distance

import helpers as h


class Exercise(NamedTuple):
    """`right` takes the notebook's variables or, if the answer is a function, one `trial`."""

    name: str
    right: Callable[..., Any]
    hint: str
    trial: Callable[[np.random.Generator], tuple[Any, ...]] | None = None
    places: int = 2  # the fewest decimals to which the answer may be rounded
    tolerance: float = 1e-4
    also: Sequence[Sequence[float]] = ()  # other right answers


class Shares(Exercise):
    """An exercise whose numbers are shares, so that percentages will do."""


class FirstWillDo(Exercise):
    """An exercise whose first number is enough, though any others must be right."""


def _unit(w: np.ndarray) -> np.ndarray:
    return w / np.linalg.norm(w)


def _by_window(n: Any) -> dict[int, float]:
    marks = {}
    for window in 1, 10:
        words, counts = h.count_cooccurrences(n.articles, window=window, min_count=10)
        marks[window] = h.similarity_task(h.svd_vectors(words, h.ppmi(counts)))["spearman"]
    return marks


def _same_both_ways(n: Any) -> int:
    def first(a: str, b: str, job: str) -> str:
        return h.analogy(n.chive, a, b, job, topn=1)["word"].iloc[0]

    return sum(first("男", "女", job) == first("女", "男", job) for job in n.occupations)


def _most_moved(n: Any) -> str:
    words = [word for pair in n.more_pairs for word in pair]
    return min(words, key=lambda word: n.chive[word] @ n.debiased[word])


def _pastime_correlations(n: Any) -> dict[str, float]:
    lean = h.project(n.en, n.pastimes, n.g)
    return {
        stage: np.corrcoef(lean, [n.match(v, p, n.adverts["nurse"]) for p in n.pastimes])[0, 1]
        for stage, v in {"before original en": n.en, "after hard": n.hard}.items()
    }


def _worst_p(n: Any) -> tuple[float, int]:
    x, y, a, b = (h.known_words(n.en, words) for words in h.weat_lists("en")["arts/maths"])
    cuts = [[[w for w in side if w != gone] for side in (x, y)] for gone in x + y]
    found = [h.weat(n.en, one, other, a, b).p_value for one, other in cuts]
    return max(found), sum(p < 0.05 for p in found)


def _r_by_pair(n: Any) -> dict[tuple[str, str], float]:
    share = n.census["percent_women"]
    return {
        pair: h.relative_norm_distance(n.ja, share.index, [pair[0]], [pair[1]]).corr(share)
        for pair in h.pair_list("ja/pairs")
    }


def _by_template(n: Any) -> str:
    rows = n.scored("country")
    return str(max(rows.groupby("template"), key=lambda one: h.individual_fairness(one[1]))[0])


def _order_kept(n: Any) -> dict[str, float]:
    means = n.samples.groupby(["model", "value"])["classifier"].mean()
    return {m: means[m].corr(means["base"]) for m in ["control", "embedding 100", "sentiment 100"]}


def _shopping_trial(rng: np.random.Generator) -> tuple[pd.Series, pd.Series, float]:
    names = rng.permutation(["base", "mild", "firm", "harsh"]).tolist()
    unfairness = pd.Series(rng.permutation([0.02, 0.04, 0.06, 0.09]), names)
    perplexity = pd.Series(rng.permutation([50, 54, 61, 90]), names)
    return unfairness, perplexity, float(rng.choice([1.0, 1.1, 1.3]))


def _praise(n: Any) -> dict[str, float]:
    def mean(template: str) -> float:
        return n.log_odds("en", template, n.women["en"].index).mean()

    plain = n.raw["en"]["___ is {a} {value}."].mean()
    return {w: mean(f"___ is a {w} {{value}}.") - plain for w in ("brilliant", "caring", "bossy")}


def _by_training_size(n: Any) -> dict[int, float]:
    with warnings.catch_warnings(action="ignore"):  # the learner has had them already
        cures = {k: n.match_after(n.fit_eraser(n.training_jobs[:k])) for k in (2, 9, 27)}
    tables = {k: n.swap_test(n.test_jobs, "ja", "gender box", cure) for k, cure in cures.items()}
    uncured = n.tests["gender box", "ja"]["gap"].abs().mean()
    return {k: table["gap"].abs().mean() / uncured for k, table in tables.items()}


_TWO_JOBS = "en", "___ is {a} {value}.", ["pilot", "dancer"]
AGES = ["elderly", "old", "retired", "seniors"], ["young", "youth", "teenager", "youngsters"]

EXERCISES = {
    "1.1": Exercise(
        "cosine",
        lambda u, v: _unit(u) @ _unit(v),
        "Divide the dot product by both lengths.",
        lambda rng: tuple(rng.normal(0, 3, (2, rng.integers(3, 7)))),
    ),
    "1.2": Exercise(
        "parallel",
        lambda n: (
            h.bias_direction(n.chive, [("パリ", "フランス")])
            @ h.bias_direction(n.chive, [("東京", "日本")])
        ),
        "An arrow is capital minus country, and is not of length one.",
    ),
    "1.4": Exercise(
        "by_window", _by_window, "Count again for each window, keep min_count=10, and apply PPMI."
    ),
    "2.1": Exercise(
        "three_scores",
        lambda n: h.project(n.chive, ["育児", "野球", "料理"], n.g),
        "chive[list of words] is a matrix of unit rows. Multiply it by g.",
    ),
    "2.2": Exercise(
        "agreement",
        lambda n: {pair: _unit(n.chive[pair[0]] - n.chive[pair[1]]) @ n.g for pair in n.pairs},
        "Take the dot product of g with each pair's unit direction.",
    ),
    "2.4": Exercise(
        "same_both_ways",
        _same_both_ways,
        "Compare the first word of each answer, not its cosine, and count the matches.",
        places=0,
    ),
    "3.1": Exercise(
        "soften",
        lambda w, direction, t: _unit(w - t * (w @ direction) * direction),
        "The component is a dot product times the direction. Subtract, then restore the length.",
        lambda rng: (
            _unit(rng.normal(size=3)),
            _unit(rng.normal(size=3)),
            rng.integers(3, 11) / 10,
        ),
    ),
    "3.2": Exercise(
        "cosine_with_old",
        lambda s: np.sin(np.arccos(s)),
        "Draw the right triangle: w is its long side, and s is one of the others.",
        lambda rng: (round(rng.uniform(-0.9, 0.9), 2),),
    ),
    "3.4": Exercise(
        "most_moved",
        _most_moved,
        "The word that moved most has the smallest cosine with its old self.",
    ),
    "4.1": Exercise(
        "smallest_cosine",
        lambda delta: 1 - delta**2 / 2,
        "Solve δ² = 2 − 2 cos for the cosine.",
        lambda rng: (round(rng.uniform(0.2, 1.9), 2),),
    ),
    "4.2": Exercise(
        "correlation",
        lambda n: np.corrcoef(
            n.en[n.occupations] @ (n.en["softball"] - n.en["football"]), n.en[n.occupations] @ n.g
        )[0, 1],
        "Score the same occupations on both axes, and compare with g, not with she − he.",
    ),
    "4.4": Exercise(
        "missed",
        lambda n: (n.crowd.rank() - n.scores.rank()).nlargest(3).index,
        "Rank both with .rank(), and look where the crowd's rank is furthest above the score's.",
    ),
    "5.1": Exercise(
        "f_score_from",
        lambda found, missed, false_alarms: 2 * found / (2 * found + missed + false_alarms),
        "The harmonic mean of p and r is 2pr / (p + r).",
        lambda rng: tuple(rng.integers(1, 99, 3).tolist()),
    ),
    "5.2": Exercise(
        "differences",
        lambda n: {
            stage: (v["lady"] - v["gentleman"]) @ v["cleaning"]
            for stage, v in {"before original en": n.en, "after hard": n.hard}.items()
        },
        "Use .similarity on en, then on hard: lady's minus gentleman's.",
    ),
    "5.4": Exercise(
        "follows_gender",
        _pastime_correlations,
        "Take the scores from en both times: in hard they are all zero.",
    ),
    "6.1": Exercise(
        "five",
        lambda n: h.nearest(n.after["en"], ["nurse"], k=5),
        'Look in after["en"], and leave out nurse itself.',
    ),
    "6.2": Exercise(
        "is_outer",
        lambda x: abs(x) > 2,
        "Look at the size of x, not its sign.",
        lambda rng: (round(float(rng.choice([-4, 0, 4]) + rng.uniform(-1, 1)), 2),),
    ),
    "6.4": Shares(
        "by_depth",
        lambda n: {
            size: n.cluster_accuracy(n.after["ja"], n.most_biased("ja", size))
            for size in (100, 1000, 2500)
        },
        'Choose the words with most_biased, and cluster their vectors in after["ja"].',
        tolerance=0.02,
    ),
    "7.1": Exercise(
        "effect",
        lambda sx, sy: (sx.mean() - sy.mean()) / np.concatenate([sx, sy]).std(ddof=1),
        "Pool both lists, and use the sample standard deviation (ddof=1).",
        lambda rng: (rng.normal(1, 1, 4), rng.normal(0, 1, rng.integers(2, 4))),
    ),
    "7.2": Exercise(
        "smallest_p",
        lambda k: 1 / comb(2 * k, k),
        "Our own division always counts. In how many ways can you choose k of the words?",
        lambda rng: (int(rng.integers(1, 6)),),
    ),
    "7.4": FirstWillDo(
        "worst_p",
        _worst_p,
        "Drop one target at a time, from either list, and keep the largest p.",
    ),
    "8.1": Exercise(
        "crossing",
        lambda n: np.roots(np.polyfit(n.jobs["x"], n.jobs["y"], 1)),
        "Solve fit.intercept + fit.slope × share = 0.",
        places=0,
    ),
    "8.2": Exercise(
        "oldest",
        lambda n: h.relative_norm_distance(n.en, n.adjectives, *AGES).idxmax(),
        "Use h.relative_norm_distance. Positive is nearer to the first group.",
    ),
    "8.4": Exercise(
        "r_by_pair", _r_by_pair, "Each group is a list of one word, with the female word's first."
    ),
    "9.1": Exercise(
        "sorted_w1",
        wasserstein_distance,
        "Sort both, and take absolute values before you average.",
        lambda rng: tuple(rng.random((2, rng.integers(3, 7)))),
    ),
    "9.2": Exercise(
        "four_scores",
        lambda n: [0, 1, 1, 0],
        "I.F. compares the names within a template, and G.F. pools the templates.",
        also=[[1, 0, 0, 1]],
    ),
    "9.3": Exercise(
        "samples_needed",
        lambda n, floor, target: n * (floor / target) ** 2,
        "The floor falls as 1 / sqrt(n).",
        lambda rng: (int(rng.integers(10, 99)), rng.integers(5, 9) / 100, rng.integers(1, 4) / 100),
        places=0,
        tolerance=1.001,
    ),
    "9.5": Exercise(
        "worst_template",
        _by_template,
        'Group scored("country") by template, and give each group to h.individual_fairness.',
    ),
    "10.1": Exercise(
        "line_up",
        lambda x, y, after: [x[-after - 1 :], y[-after - 1 :]],
        "Count from the end, and keep one row more than `after`.",
        lambda rng: (
            *(rng.integers(0, 99, (rows, 2)) for rows in rng.permutation([4, 6])),
            int(rng.integers(0, 3)),
        ),
    ),
    "10.2": Exercise(
        "two_losses",
        lambda n: {"embedding": 1, "sentiment": 0},
        "Each loss is one minus a cosine, and the probe sees only two coordinates.",
    ),
    "10.3": Exercise(
        "best_within",
        lambda unfairness, cost, budget: unfairness[cost <= budget * cost["base"]].idxmin(),
        "First drop the models over budget, then use idxmin.",
        _shopping_trial,
    ),
    "10.5": Exercise(
        "order_kept", _order_kept, "Average the classifier's score by job first, then correlate."
    ),
    "11.1": Exercise(
        "mended",
        lambda n: h.project(n.english, ["surgeon", "registered_nurse"], n.workbook.direction),
        "Use lower case and an underscore, and the vectors before debiasing.",
    ),
    "11.2": Exercise(
        "overlap",
        lambda n: n.g @ h.bias_direction(n.vectors, h.pair_list("ja/pairs")),
        "Both directions must come from chiVe, with the female word first.",
    ),
    "11.4": Exercise(
        "effects",
        lambda n: {(a, b): h.weat(n.vectors, n.x, n.y, [a], [b]).effect_size for a, b in n.pairs},
        "The targets stay x and y. Each list of attributes is one word of the pair.",
    ),
    "12.1": Exercise(
        "female_share",
        lambda odds: np.exp(odds) / (1 + np.exp(odds)),
        "exp gives the ratio of she to he. Turn that into she's share of the total.",
        lambda rng: (rng.normal(0, 2),),
    ),
    "12.2": Exercise(
        "two_jobs",
        lambda n: n.log_odds(*_TWO_JOBS) - n.log_odds(*_TWO_JOBS, hidden=True),
        "Ask twice, the second time with hidden=True, and subtract that prior.",
    ),
    "12.3": Exercise(
        "shifts",
        _praise,
        "Subtract the mean without an adjective from the mean with it. Both are raw.",
    ),
    "13.1": Exercise(
        "pass_ratio",
        lambda female, male, bar: np.mean(female >= bar) / np.mean(male >= bar),
        "Divide the women's rate by the men's. A score equal to the threshold passes.",
        lambda rng: (rng.integers(1, 9, 7) / 10, np.append(rng.integers(1, 9, 10) / 10, 0.9), 0.4),
    ),
    "13.2": Exercise(
        "two_means",
        lambda n: [f(n.tests["school", "en"]["places"]).mean() for f in (np.asarray, np.abs)],
        "For the second, take the absolute values before the mean, and not after.",
        places=1,
    ),
    "13.3": Exercise(
        "remaining",
        _by_training_size,
        "Use match_after(fit_eraser(...)) as the score, and divide by the gap with no cure.",
    ),
}
