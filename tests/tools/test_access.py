"""axe-core finds nothing serious, on any page of either edition."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.tools.test_site import BOTH, LAPTOP, PHONE

pytestmark = pytest.mark.xdist_group("access")
EVERY = [*BOTH, "search", "ja/search", "course/hands-on-handout", "ja/course/hands-on-answers"]
QUICK = "docs/lab", "ja/notebooks/explorer"


def serious(page):
    found = (
        Axe()
        .run(page, options={"resultTypes": ["violations"], "preload": False})
        .response["violations"]
    )
    grave = [one for one in found if one["impact"] in ("serious", "critical")]
    return {one["id"]: [node["html"][:200] for node in one["nodes"][:3]] for one in grave}


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=[pytest.mark.release] * (n not in QUICK)) for n in EVERY]
)
def test_no_serious_finding(visit, name):
    """Between them, the editions cover a light laptop and a dark phone."""
    size, scheme = (PHONE, "dark") if name.startswith("ja/") else (LAPTOP, "light")
    page = visit(
        f"{name}.html" + "?q=WEAT" * name.endswith("search"), viewport=size, color_scheme=scheme
    )
    if name.endswith("/lab"):
        expect(page.locator("#lab-screener .verdict")).to_be_visible()
    page.evaluate("document.querySelectorAll('article details').forEach((d) => d.open = true)")
    page.evaluate("() => new Promise((done) => requestAnimationFrame(() => setTimeout(done, 50)))")
    # An opened cell fades in, and its text has little contrast until it has.
    page.wait_for_function("document.getAnimations().every((a) => a.playState != 'running')")
    assert serious(page) == {}


def test_a_planted_fault_is_found(visit):
    page = visit("course/hands-on-handout.html")
    page.evaluate("document.body.append(document.createElement('button'))")
    assert list(serious(page)) == ["button-name"]


def test_icon_buttons_are_named_in_the_pages_language(visit):
    page = visit("ja/docs/setup.html", viewport=PHONE)
    names = re.findall(r'- button "(.*?)"', page.locator("body").aria_snapshot())
    assert len(names) > 4 and [name for name in names if name.isascii()] == []
