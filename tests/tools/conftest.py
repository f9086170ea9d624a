"""Chromium, and the built site on loopback."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.loopback import serving
from tools.site import lab as lab_tool
from tools.site.browser import HOW, find_browser

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def address(site):
    with pytest.MonkeyPatch.context() as patch, serving(site, patch) as found:
        yield found


@pytest.fixture(scope="module")
def browser():
    path = find_browser()
    assert path, HOW
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


class Tabs:
    """Tabs that the tests take in turn, since opening one costs more than loading most pages."""

    def __init__(self, browser, address):
        self.browser, self.address = browser, address
        self.idle, self.busy, self.problems = [], [], []

    def _refuse(self, route):
        self.problems.append(f"left the site: {route.request.url}")
        route.abort()

    def _new(self, **options):
        page, note = self.browser.new_page(**options), self.problems.append
        page.route(lambda url: not url.startswith((self.address, "file:", "blob:")), self._refuse)
        page.on("pageerror", lambda error: note(str(error)))
        page.on("console", lambda m: m.type == "error" and note(f"{m.text} {m.location}"))
        return page

    def open(self, name, viewport=None, color_scheme="light", **options):
        """A test that gives any other option gets a tab of its own."""
        page = self.idle.pop() if self.idle and not options else self._new(**options)
        self.busy.append((page, bool(options)))
        page.set_viewport_size(viewport or {"width": 1280, "height": 720})
        page.emulate_media(color_scheme=color_scheme)
        page.goto(name if name.startswith("file:") else self.address + name)
        return page

    def hand_back(self):
        """Clear the tabs in use, and return what went wrong in them."""
        while self.busy:
            page, own = self.busy.pop()
            if own:
                page.close()
                continue
            page.evaluate("localStorage.clear(), sessionStorage.clear()")
            page.goto("about:blank")
            self.idle.append(page)
        found, self.problems[:] = list(self.problems), []
        return found


@pytest.fixture(scope="module")
def tabs(browser, address):
    return Tabs(browser, address)


@pytest.fixture
def visit(tabs):
    """Open pages, and afterwards fail on any console error or request that left the site."""
    yield tabs.open
    assert tabs.hand_back() == []


@pytest.fixture(scope="session")
def lab(site, test_vectors, tmp_path_factory):
    """The address of the lab, in a copy of the site that has vectors."""
    copy = shutil.copytree(site, tmp_path_factory.mktemp("lab") / "site")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BIAS_BOOK_VECTORS", str(test_vectors))
        lab_tool.main([str(copy)])
    assert "Apache License" in (copy / "lab-vectors/LICENSE-chiVe.txt").read_text()
    return (copy / "docs/lab.html").as_uri()
