"""How a notebook shows a table: fit for a projector, and in the edition's language.

Only what is shown changes. The table itself keeps every word, and its English labels.
"""

import re
import sys
from functools import cache
from typing import Any

import pandas as pd

from helpers.language import edition, say
from helpers.shipped import gloss, hidden_words

_shown = [False]


@cache
def _unfit() -> re.Pattern[str]:
    return re.compile(hidden_words(), re.IGNORECASE)


def show_hidden(show: bool = True) -> None:
    """Show the sexual words and slurs that a notebook's tables hide, or hide them again."""
    _shown[0] = show


def veiled(text: str) -> str:
    """Some words, with any sexual word or slur hidden. A notebook's tables do this themselves.

    >>> veiled("nurse (0.52), naked (0.47)")
    'nurse (0.52), [hidden] (0.47)'
    """
    if _shown[0]:
        return text
    pieces = re.split(r"([,;] | / | \(-?\d[^)]*\))", text)
    return "".join(say("[hidden]") if _unfit().search(piece) else piece for piece in pieces)


def _fit(table: Any) -> tuple[Any, str]:
    """A DataFrame or a Series with its words veiled, and a note of how many were."""
    counts = []

    def veil(cell: Any) -> Any:
        if not isinstance(cell, str):
            return cell
        counts.append((new := veiled(cell)).count(say("[hidden]")) - cell.count(say("[hidden]")))
        return new

    fit = table.rename(index=veil).map(veil)
    note = say("Sexual words or slurs hidden: {count}. To see them, run h.show_hidden().")
    return (fit, note.format(count=sum(counts))) if any(counts) else (table, "")


def _html(table: pd.DataFrame) -> str:
    table, note = _fit(table)
    if edition() == "ja":
        names = {axis: [*map(gloss, getattr(table, axis).names)] for axis in ("index", "columns")}
        table = table.rename(index=gloss, columns=gloss).rename_axis(**names)
        table = table.map(lambda cell: gloss(cell) if isinstance(cell, str) else cell)
    return table._repr_html_() + f"<p><small>{note}</small></p>" * bool(note)


def _plain(table: Any, printer: Any, cycle: bool) -> None:
    table, note = _fit(table)
    printer.text(f"{table!r}\n{note}" if note else repr(table))


def dress_tables() -> None:
    """Have the running notebook, if there is one, show tables in this way."""
    if "IPython" in sys.modules and (shell := sys.modules["IPython"].get_ipython()):
        formatters = shell.display_formatter.formatters
        formatters["text/html"].for_type(pd.DataFrame, _html)
        for kind in pd.DataFrame, pd.Series:
            formatters["text/plain"].for_type(kind, _plain)
