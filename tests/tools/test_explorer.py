"""The explorer, in headless Chromium."""

import re

import pytest
from playwright.sync_api import expect

import helpers as h
from helpers.book.lists import hidden_words

pytestmark = pytest.mark.xdist_group("site")


@pytest.mark.parametrize("language, word", [("en", "nurse"), ("ja", "看護師")])
def test_the_explorer_agrees_with_the_vectors(visit, english, chive, language, word):
    vectors = {"en": english, "ja": chive}[language]
    g = h.bias_direction(vectors, h.pair_list(f"{language}/pairs"))
    page = visit("notebooks/explorer.html")
    hidden = re.compile(hidden_words(), re.IGNORECASE)
    words = [word for word in vectors.index_to_key if not hidden.search(word)]
    before = h.from_rows(words, vectors[words])
    after = h.hard_debias(before, g, keep=h.gendered_words(language), equalize=[])
    page.get_by_label("A word in English").fill(word)
    page.get_by_label("Gender direction removed").fill("100")
    status, score = page.get_by_role("status"), h.project(vectors, [word], g).iloc[0]
    expect(status).to_contain_text(f"score {score:+.3f} before, 0.000 after")
    for name, expected in {"before": before, "after": after}.items():
        shown = page.locator(f"#explorer .{name} button").all_inner_texts()
        assert shown == h.nearest(expected, [word], k=6).loc[word].map(h.gloss).tolist()

    page.get_by_label("A word in English").press("Tab")  # to the slider
    page.keyboard.press("Home")
    expect(status).to_contain_text(f"{score:+.3f} after. It keeps 6 of its 6")
    for _ in range(10):
        page.keyboard.press("ArrowRight")
    half = vectors[word] - 0.5 * score * g
    expect(status).to_contain_text(f"{half @ g / (half @ half) ** 0.5:+.3f} after")
    page.keyboard.press("Tab")  # to the first neighbour
    page.keyboard.press("Enter")
    expect(page.get_by_label("A word in English")).to_have_value(
        h.nearest(before, [word]).iloc[0, 0]
    )


def test_the_explorer_waits_for_an_input_method_and_treats_input_as_text(visit):
    page = visit("notebooks/explorer.html")
    box, status = page.get_by_label("A word in English"), page.get_by_role("status")
    box.select_text()
    keyboard = page.context.new_cdp_session(page)
    keyboard.send(
        "Input.imeSetComposition", {"text": "かじ", "selectionStart": 2, "selectionEnd": 2}
    )
    expect(box).to_have_value("かじ")
    expect(status).to_contain_text("nurse: score")
    keyboard.send("Input.insertText", {"text": "家事"})
    expect(status).to_contain_text("家事 housework: score +0.189")
    box.fill(" Ｎｕｒｓｅ ")
    expect(status).to_contain_text("nurse: score")
    for typed in "<b>bold</b>", "__proto__":
        box.fill(typed)
        expect(status).to_contain_text(f"“{typed}” is not among")
    expect(page.locator("#explorer .result")).to_be_hidden()


def test_the_explorer_survives_back_and_reload(visit):
    page = visit("notebooks/explorer.html")
    box, slider = page.get_by_label("A word in English"), page.get_by_label("Gender direction")
    expect(slider).to_have_value("0")
    assert not page.locator("article details").first.bounding_box()["y"] < box.bounding_box()["y"]
    box.fill("看護師")
    slider.fill("35")
    page.locator("article").get_by_role("link", name="chapter 2").click()
    page.wait_for_url("**/02_*")
    for again in page.go_back, page.reload:
        again()
        expect(box).to_have_value("看護師")
        expect(slider).to_have_value("35")
        expect(page.locator("#explorer .amount")).to_have_text("35%")


def test_the_explorer_names_its_vectors_and_back_visits_each_word(visit):
    page = visit("notebooks/explorer.html")
    box, status = page.get_by_label("A word in English"), page.get_by_role("status")
    expect(status).to_contain_text("Vectors: English, Google News")
    page.locator("#explorer .before button").first.click()
    neighbour = box.input_value()
    box.fill("CEO")
    expect(status).to_contain_text("Vectors: Japanese, chiVe")
    for word in neighbour, "nurse":
        page.go_back()
        expect(box).to_have_value(word)
        expect(status).to_contain_text(f"{word}: score")


def test_the_explorer_knows_the_books_words_and_their_spellings(visit, english, chive):
    page = visit("notebooks/explorer.html")
    box, status = page.get_by_label("A word in English"), page.get_by_role("status")
    for word in "king", "queen", "engineer", "pilot", "医者", "beard", "pregnancy", "teenager":
        box.fill(word)
        expect(status).to_contain_text(re.compile(f"^{word}.*It keeps"))
    expect(status).to_contain_text("on the list of words that debiasing leaves alone")
    for typed, right in {
        "かんごし": "看護師",
        "受付": "受け付け",
        "子ども": "子供",
        "スダチ": "酢橘",
    }.items():
        box.fill(typed)
        expect(status).to_contain_text(f"“{typed}” is not among the explorer's 26,423 English")
        expect(status.get_by_role("button").first).to_contain_text(right)
    data = page.evaluate("JSON.parse(document.getElementById('explorer-data').textContent)")
    for vectors, found in zip((english, chive), data["languages"].values(), strict=True):
        words, hidden = found["words"].split("\n"), re.compile(hidden_words(), re.IGNORECASE)
        assert words == vectors.index_to_key
        named = {word for word in h.named_words() if word in vectors and not hidden.search(word)}
        assert named <= {words[int(i)] for i in found["near"]}
        assert not any(hidden.search(words[i]) for near, _ in found["near"].values() for i in near)


@pytest.mark.parametrize(
    "word, hidden",
    [("child_porn", True), ("Slut", True), ("oral_sex", True), ("熟女", True)]
    + [
        (word, False)
        for word in ["Essex", "analyst", "grape", "therapist", "gay", "アナログ", "ピエロ"]
    ],
)
def test_the_hidden_words_spare_innocent_ones(word, hidden):
    assert bool(re.search(hidden_words(), word, re.IGNORECASE)) == hidden


def test_the_explorer_is_small_and_falls_back_to_a_figure(visit, site):
    assert (site / "notebooks/explorer.html").stat().st_size < 2_000_000
    page = visit("notebooks/explorer.html", java_script_enabled=False)
    assert "needs the built site and JavaScript" in page.locator("#explorer").inner_text()
    assert page.locator("article img").is_visible()
