"""A table of decisions, checked and turned into numbers."""

import os
import warnings
from collections.abc import Hashable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from helpers.arguments import check_table, plain, row_name
from helpers.files.tables import as_numbers, read_columns
from helpers.intervals import Codes, Floats
from helpers.language import refusal, say

Table: TypeAlias = pd.DataFrame | str | os.PathLike[str]
MOST_GROUPS = 100


class Decisions(NamedTuple):
    """Each row's outcome (NaN for a refusal), and the numbers of its group, unit and block."""

    outcome: Floats
    group: Codes
    unit: Codes
    block: Codes
    names: pd.Index
    unfavourable: list[str]  # the values that counted as not selected


def read_decisions(
    table: Table, outcome: Hashable, group: list, unit: list, within: list, favourable: Any
) -> Decisions:
    """A unit belongs to one group, so the groups may each number theirs from 1."""
    wanted = [outcome, *group, *unit, *within]
    if not (group and unit and all(isinstance(name, Hashable) for name in wanted)):
        raise refusal("`outcome` must name one column, and `group` and `unit` one or more.")
    if isinstance(table, str | os.PathLike):
        table = read_columns(table, map(str, wanted))
    check_table(table, "table", wanted)
    if table.empty or table.columns.isin(wanted).sum() > len(set(wanted)):
        raise refusal("`table` has no rows, or two columns with one name. Mend it.")
    labels = {name: _labels(table[name], name in group) for name in {*group, *unit, *within}}

    def combined(columns: list) -> Codes:
        codes = np.zeros(len(table), dtype=np.intp)
        for name in columns:
            own, values = labels[name]
            if (own < 0).any():
                raise refusal(
                    "{name!r} is blank in {row_name}. Fill it in, with a label such as 'not "
                    "stated' if need be, or drop the row.",
                    name=name,
                    row_name=row_name(table, int(own.argmin())),
                )
            codes = np.unique(codes * len(values) + own, return_inverse=True)[1]
        return codes

    groups = combined(group)
    if not 2 <= len(firsts := np.unique(groups, return_index=True)[1]) <= MOST_GROUPS:
        raise refusal(
            "`group` must give 2 to {most_groups} groups, not {count:,}.",
            most_groups=MOST_GROUPS,
            count=len(firsts),
        )
    levels = [labels[name][1][labels[name][0][firsts]] for name in group]
    names = pd.MultiIndex.from_arrays(levels) if group[1:] else levels[0]
    values, others = _outcomes(table[outcome], favourable)
    units, blocks = combined(group + unit), combined(within)
    return Decisions(values, groups, units, blocks, names.set_names(group), others)


def _labels(column: pd.Series, sort: bool = False) -> tuple[Codes, pd.Index]:
    """Each row's number, or -1 for a blank, and the labels. Spellings of one label are joined."""
    codes, seen = pd.factorize(column, sort=sort)
    if pd.api.types.is_numeric_dtype(seen):
        return codes, seen
    keys = pd.Series([plain(label) or None for label in seen.tolist()], dtype=object)
    if (again := keys.duplicated() & keys.notna()).any():
        spellings = ", ".join(map(repr, seen[keys == keys[again.idxmax()]]))
        warnings.warn(
            say(
                "In {name!r}, labels that differ only in spaces, width or case were read as one, "
                "such as {spellings:.200}. If they are different, rename them.",
                name=column.name,
                spellings=spellings,
            ),
            stacklevel=5,
        )
    kept = seen[keys.notna() & ~again].tolist()
    names = pd.Index([label.strip() if isinstance(label, str) else label for label in kept])
    return np.append(pd.factorize(keys)[0], -1)[codes], names


def _outcomes(column: pd.Series, favourable: Any) -> tuple[Floats, list[str]]:
    if isinstance(favourable, str):
        codes, values = _labels(column)
        chosen = np.array([plain(value) == plain(favourable) for value in values], dtype=bool)
    else:
        numbers = _numbers(column)
        if favourable is None:
            return numbers, []
        codes, values = pd.factorize(numbers)
        chosen = np.array([value == favourable for value in values.tolist()], dtype=bool)
    # One value throughout is a system that rejects everyone. Among several, this is a slip.
    if len(values) > 1 and not chosen.any():
        raise refusal(
            "`favourable` must be one value of {name!r}, not {favourable!r:.60}. It holds "
            "{values!r:.200}.",
            name=column.name,
            favourable=favourable,
            values=values[:10].tolist(),
        )
    others = [str(value).removesuffix(".0") for value in values[~chosen]]
    return np.append(chosen, np.nan)[codes], others


def _numbers(column: pd.Series) -> Floats:
    if not pd.api.types.is_numeric_dtype(column):
        try:
            column = as_numbers(column.astype("string").fillna(""))
        except ValueError as error:
            cure = say("For outcomes in words, pass favourable= the one that counts as selected.")
            raise ValueError(f"{error} {cure}") from None
    numbers = column.to_numpy(dtype=float, na_value=np.nan)
    if (infinite := np.isinf(numbers)).any():
        where = row_name(column, infinite.argmax())
        raise refusal(
            "{name!r} is infinite in {where}. Give a number, or a blank.",
            name=column.name,
            where=where,
        )
    return numbers
