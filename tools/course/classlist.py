"""A class list, as a registry or a learning platform saves it."""

from pathlib import Path
from typing import NamedTuple

from helpers.arguments import plain
from helpers.files.tables import MissingColumn, read_columns

MOST = 2000
NAMES = [
    *([one] for one in ("name", "full name", "student name", "氏名", "名前", "学生氏名")),
    ["first name", "last name"],
    ["first name", "surname"],
    ["姓", "名"],
    ["student"],
]
IDS = "id", "student id", "id number", "student number", "学籍番号", "学生番号", "username"


class Learner(NamedTuple):
    id: str
    name: str

    @property
    def identity(self) -> str:
        """What the learner's table depends on, whatever its case, width and spacing."""
        return "".join(str(plain(self.id or self.name)).split())


def read_class(path: Path) -> list[Learner]:
    for columns in NAMES:
        try:
            table = read_columns(path, columns)
            break
        except MissingColumn:
            continue
    else:
        raise ValueError(f"{path} has no column of names. Give it the heading `name`, or `氏名`.")
    if len(table) > MOST:
        raise ValueError(f"{path} has {len(table):,} rows, and the most is {MOST:,}.")
    headings = {str(plain(column)).replace("_", " "): column for column in table}
    ids = next((table[headings[one]] for one in IDS if one in headings), None)
    found: dict[str, tuple[str, Learner]] = {}
    for number, row in table[columns].iterrows():
        learner = Learner("" if ids is None else ids[number], " ".join(" ".join(row).split()))
        where = f"{table.index.name} {number}"
        if not learner.name:
            raise ValueError(f"{path}, {where} has no name. Fill it in, or delete the row.")
        if learner.identity in found:
            raise ValueError(
                f"{path}, {where} repeats {learner.id or learner.name!r}, from "
                f"{found[learner.identity][0]}. Delete one, or give each an `id` of their own."
            )
        found[learner.identity] = where, learner
    return [learner for _, learner in found.values()]
