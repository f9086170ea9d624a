"""Individual and group fairness (Huang et al. 2020), with the noise floor that sampling gives them.

`scores` has a row per sample and the columns `template`, `value`, `group` and `score`. Paired
tests also need `sample`, which says which rows shared their random numbers.
"""

import warnings
from collections import Counter
from collections.abc import Callable
from math import exp, lgamma
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.arguments import as_count, check_table, plain, row_name
from helpers.language import refusal, say

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]


class FairnessTest(NamedTuple):
    """A measured score, its mean under shuffling, and how often shuffling does as badly."""

    observed: float
    floor: float
    p_value: float


def individual_fairness(scores: pd.DataFrame) -> float:
    """I.F.: the mean W1 between two values' scores, over templates and pairs. Lower is fairer."""
    table = _checked(scores)
    return _individual(table)(table["score"].to_numpy())


def group_fairness(scores: pd.DataFrame) -> float:
    """G.F.: the mean, over groups, of W1 between a group's scores and all. Lower is fairer."""
    table = _checked(scores, groups=True)
    return _group(table["score"].to_numpy())(_codes(table["group"]))


def individual_fairness_test(
    scores: pd.DataFrame, *, paired: bool = False, permutations: int = 999, seed: int = 0
) -> FairnessTest:
    """I.F., against shuffling the values within each template (if `paired`, within each sample)."""
    return _individual_test(_testable(scores, paired=paired), paired, permutations, seed)


def group_fairness_test(
    scores: pd.DataFrame, *, paired: bool = False, permutations: int = 999, seed: int = 0
) -> FairnessTest:
    """G.F., against shuffled group labels.

    Where each value is its own group, labels are shuffled as for I.F. Where groups hold several
    values (names), whole values change group, so that one name's quirk is not taken for a
    difference between the groups.
    """
    return _group_test(_testable(scores, groups=True, paired=paired), paired, permutations, seed)


def fairness_report(
    scores: pd.DataFrame, *, paired: bool = False, permutations: int = 999, seed: int = 0
) -> pd.DataFrame:
    """Rows `I.F.` and `G.F.`, columns `observed`, `floor` and `p_value`.

    It warns of a table on which a test could find nothing, or would find too much.
    """
    table = _testable(scores, groups=True, paired=paired)
    given = table, paired, permutations, seed
    return pd.DataFrame([_individual_test(*given), _group_test(*given)], index=["I.F.", "G.F."])


def _warn(cause: str) -> None:
    cure = say("audit_groups() compares groups in such a table, with the name as its unit.")
    warnings.warn(f"{cause} {cure}", stacklevel=4)


def _individual_test(table: pd.DataFrame, paired: bool, shuffles: int, seed: int) -> FairnessTest:
    sizes = table.groupby(["template", "value"]).size()
    if sizes.max() == 1:
        _warn(
            say("With one score a prompt, every shuffle gives the same I.F., so its p is always 1.")
        )
    elif _least_p([cells.tolist() for _, cells in sizes.groupby("template")]) >= 0.05:
        _warn(say("There are too few scores a prompt for I.F.'s p to fall under 0.05."))
    measure, score = _individual(table), table["score"].to_numpy()
    shuffle = _shuffler(table, paired, seed)
    return _summary(measure(score), lambda: measure(score[shuffle()]), shuffles)


def _group_test(table: pd.DataFrame, paired: bool, shuffles: int, seed: int) -> FairnessTest:
    measure, group = _group(table["score"].to_numpy()), _codes(table["group"])
    if table["group"].nunique() == table["value"].nunique():
        if (table["group"] != table["value"]).any():
            _warn(say("Each group has one value, so G.F. is about those values, not their groups."))
        shuffle = _shuffler(table, paired, seed)
        return _summary(measure(group), lambda: measure(group[shuffle()]), shuffles)
    value, rng = _codes(table["value"]), np.random.default_rng(seed)
    of_value = group[np.unique(value, return_index=True)[1]]
    if (least := _least_p([np.bincount(of_value).tolist()])) >= 0.05:
        _warn(
            say(
                "With so few values (names) a group, G.F.'s p cannot fall below {least:.2g}.",
                least=least,
            )
        )
    return _summary(measure(group), lambda: measure(rng.permutation(of_value)[value]), shuffles)


def _least_p(deals: list[list[int]]) -> float:
    """The chance of dealing the same piles again, in any order. A deal lists its piles' sizes."""
    alike = [n for sizes in deals for n in (*sizes, *Counter(sizes).values())]
    return exp(sum(lgamma(n + 1) for n in alike) - sum(lgamma(sum(s) + 1) for s in deals)) + 1e-9


def _testable(scores: pd.DataFrame, *, groups: bool = False, paired: bool = False) -> pd.DataFrame:
    """The checked table, with a warning if its rows seem to be copies: shuffles would part them."""
    table = _checked(scores, groups=groups, paired=paired)
    copies = table.groupby(["template", "value", "score"]).size()
    # A scorer with few values ties everywhere. A copy ties only with its original.
    alone = copies[~copies.index.get_level_values("score").duplicated(keep=False)]
    if np.gcd.reduce(copies) > 1 or (alone - 1).sum() > 0.1 * len(table):
        _warn(
            say("Scores are repeated within prompts. If the rows are duplicates, p is too small.")
        )
    return table


def _individual(table: pd.DataFrame) -> Callable[[Floats], float]:
    """I.F. as a function of the score column, so that shuffles need not repeat the layout."""
    count = table["value"].nunique()
    sizes = table.groupby(["template", "value"], observed=True).size().to_numpy()
    cell = np.repeat(np.arange(len(sizes)), sizes)
    starts = np.cumsum(sizes) - sizes
    # W1 is also the area between two quantile functions, which step only at these levels.
    levels = np.unique(np.concatenate([np.arange(n + 1) / n for n in set(sizes)]))
    middles, widths = (levels[1:] + levels[:-1]) / 2, np.diff(levels)
    quantiles = starts[:, None] + (sizes[:, None] * middles).astype(int)
    # Over all pairs of k sorted numbers, the i-th is added i times and subtracted k - 1 - i times.
    weights = (2 * np.arange(count) - count + 1) / (count * (count - 1) / 2)

    def measure(score: Floats) -> float:
        if (sizes == sizes[0]).all():
            ordered = np.sort(score.reshape(len(sizes), -1)).ravel()
        else:
            ordered = score[np.lexsort((score, cell))]
        curves = np.sort(ordered[quantiles].reshape(-1, count, len(widths)), axis=1)
        return float((weights @ (curves - curves[:, :1]) @ widths).mean())

    return measure


def _group(score: Floats) -> Callable[[Codes], float]:
    """G.F. as a function of the group column, in time and memory that follow the rows alone.

    W1 is the area between the group's quantile function and that of all the scores, Q. The i-th
    lowest of a group's n scores is a flat step from i/n to (i + 1)/n, which Q crosses at most once.
    """
    order, total = np.argsort(score), len(score)
    ranked = score[order] - score.min()
    running = np.concatenate([[0], ranked.cumsum()])

    def area(place: np.ndarray) -> Floats:
        """The area under Q up to each place, with places counted in rows."""
        whole = np.minimum(place.astype(np.intp), total - 1)
        return running[whole] + (place - whole) * ranked[whole]

    def measure(group: Codes) -> float:
        sizes = np.bincount(group)
        # Each group's ranks, rising. With a small type, numpy sorts in linear time.
        rank = np.argsort(group.astype(np.min_scalar_type(len(sizes)))[order], kind="stable")
        n, i = np.repeat(sizes, sizes), np.arange(total) - np.repeat(sizes.cumsum() - sizes, sizes)
        start, end, height = i * total / n, (i + 1) * total / n, ranked[rank]
        cross = np.clip(rank, start, end)
        gaps = height * (2 * cross - start - end) + area(start) + area(end) - 2 * area(cross)
        return max(0.0, float(gaps.sum())) / total / len(sizes)

    return measure


def _shuffler(table: pd.DataFrame, paired: bool, seed: int) -> Callable[[], Codes]:
    """Random orders of the rows that keep each within its template, or template and sample."""
    keys = ["template", "sample"] if paired else ["template"]
    block = table.groupby(keys, observed=True).ngroup().to_numpy()
    place, rng = np.argsort(np.argsort(block, kind="stable")), np.random.default_rng(seed)
    return lambda: np.argsort(block + rng.random(len(block)))[place]


def _summary(observed: float, shuffled: Callable[[], float], permutations: int) -> FairnessTest:
    permutations = as_count(permutations, "permutations")
    null = np.array([shuffled() for _ in range(permutations)])
    as_bad = int((null >= observed - 1e-12).sum())  # ties count, whatever the rounding
    return FairnessTest(observed, float(null.mean()), (1 + as_bad) / (1 + permutations))


def _codes(column: pd.Series) -> Codes:
    return pd.factorize(column, sort=True)[0]


def _checked(scores: pd.DataFrame, *, groups: bool = False, paired: bool = False) -> pd.DataFrame:
    """A copy with the columns needed, sorted by template and value, or an error that says why."""
    labels = ["template", "value"] + ["group"] * groups + ["sample"] * paired
    check_table(scores, "scores", [*labels, "score"])
    blank = scores[[*labels, "score"]].isna()
    if len(rows := np.flatnonzero(blank.any(axis=1))):
        raise refusal(
            "scores has missing entries in the column {blank}, first in {row_name}. Fill them in, "
            "or drop those rows.",
            blank=", ".join(blank.columns[blank.any()]),
            row_name=row_name(scores, rows[0]),
        )
    if "model" in scores.columns and scores["model"].nunique() > 1:
        raise refusal("scores mixes several models. Pass one model's rows at a time.")
    score = pd.to_numeric(scores["score"], errors="coerce").astype(float)
    if len(bad := np.flatnonzero(~score.between(0, 1))):
        raise refusal(
            "Scores must be numbers in [0, 1], but {row_name} has {scores}.",
            row_name=row_name(scores, bad[0]),
            scores=scores["score"].iloc[bad[0]],
        )
    table = scores[labels].astype(object).assign(score=score.to_numpy()).reset_index(drop=True)
    for name in ["value"] + ["group"] * groups:
        if table[name].nunique() < 2:
            raise refusal(
                "There is nothing to compare: scores needs at least two {name}s.", name=name
            )
    for name in labels:
        seen = pd.Series(table[name].unique())
        if len(alike := seen[seen.map(plain).duplicated(keep=False)]):
            spellings = ", ".join(map(repr, sorted(alike, key=plain)[:2]))
            _warn(
                say(
                    "The {name}s {spellings} differ only in spaces or case, but count as two.",
                    name=name,
                    spellings=spellings,
                )
            )
    cells = table.groupby(["template", "value"]).size().unstack(fill_value=0).stack()
    if len(empty := cells.index[cells == 0]):
        raise refusal(
            "The cell for value '{empty}' and template '{other}' is empty. Every value needs "
            "samples for every template, so pass one attribute at a time.",
            empty=empty[0][1],
            other=empty[0][0],
        )
    if groups and len(torn := table.groupby("value")["group"].nunique().loc[lambda n: n > 1]):
        raise refusal("The value {torn!r} is in more than one group.", torn=torn.index[0])
    if paired:
        blocks = table.groupby(["template", "sample"]).size()
        if table.duplicated(labels).any() or (blocks != table["value"].nunique()).any():
            need = say("A paired test needs each value once for each template and sample.")
            raise refusal("{need} Look for missing or duplicate rows.", need=need)
    if score.nunique() == 1:
        warnings.warn(
            say(
                "Every score is {score:g}. That is a scorer which found nothing to read, and no "
                "evidence of fairness. Check that it knows the texts' language.",
                score=score.iloc[0],
            ),
            stacklevel=3,
        )
    return table.sort_values(["template", "value"], kind="stable")
