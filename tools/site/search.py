"""The index behind the site's search: each section's heading, prose and outputs."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag

LEFT_OUT = (
    ".cell_input, .math, .lab, #explorer, .headerlink, .downloads, .toctree-wrapper, script, style"
)


def _text(tag: Tag) -> str:
    for block in tag.select("p, li, td, th, summary"):
        block.append(" ")
    return " ".join(tag.get_text().split())


def _page(site: Path, name: str) -> dict[str, Any]:
    html = BeautifulSoup((site / f"{name}.html").read_text(encoding="utf-8"), "html.parser")
    (article,) = html.select("article.bd-article")
    for tag in article.select(LEFT_OUT):
        tag.decompose()
    sections: list[dict[str, Any]] = []
    # Going backwards, each section is taken out of its parent before the parent is read.
    for section in reversed(article.select("section[id]")):
        heading = _text(section.extract().select("h1, h2, h3, h4")[0].extract())
        outputs = " ".join(_text(output.extract()) for output in section.select(".cell_output"))
        for code in section.select(".cell, pre"):
            code.extract()
        found = {"id": section["id"], "heading": heading, "text": _text(section)}
        sections.insert(0, found | {"outputs": outputs})
    return {"address": f"{name}.html", "title": sections[0]["heading"], "sections": sections}


def index(site: Path, names: Iterable[str]) -> list[dict[str, Any]]:
    return [_page(site, name) for name in sorted(names)]
