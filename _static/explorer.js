// The gender-axis explorer. Its data is computed by notebooks/explorer.ipynb.
document.addEventListener("DOMContentLoaded", () => {
  const { t, el, button } = Book, root = document.getElementById("explorer");
  const { shown, hidden, languages } = JSON.parse(document.getElementById("explorer-data").textContent);
  const signed = (value) => Book.signed(value, 3), unwanted = new RegExp(hidden, "i");

  const entries = new Map(), readings = [];
  const sources = { en: t("English, Google News"), ja: t("Japanese, chiVe") };
  for (const [language, data] of Object.entries(languages)) {
    const kept = new Set(data.kept), read = data.readings.split(" ");
    const list = data.words.split("\n").map((word, i) => (
      { word, source: sources[language], label: data.labels[i] ?? word, score: data.scores[i] / 1e4, moves: !kept.has(i) }));
    list.forEach((entry, i) => {
      const [others, cosines] = data.near[i] ?? [];
      entry.near = others?.map((j, k) => ({ other: list[j], cosine: cosines[k] / 1e4 }));
      if (entries.has(entry.word)) return;
      entries.set(entry.word, entry);
      readings.push(read[i]);
    });
  }
  const words = [...entries.keys()];

  // With the fraction f removed, a word keeps its part off the axis and `along` on it.
  const along = (entry, f) => entry.score * (1 - f * entry.moves);
  const length = (entry, f) => Math.sqrt(1 - entry.score ** 2 + along(entry, f) ** 2);
  const score = (entry, f) => along(entry, f) / length(entry, f);
  const neighbours = (entry, f) => entry.near
    .map(({ other, cosine }) => ({
      other,
      cosine: (cosine - entry.score * other.score + along(entry, f) * along(other, f))
        / (length(entry, f) * length(other, f)),
    }))
    .sort((a, b) => b.cosine - a.cosine)
    .slice(0, shown);

  const box = el("input", { id: "explorer-word", type: "text", autocomplete: "off", autocapitalize: "off", spellcheck: false });
  const slider = el("input", { id: "explorer-amount", type: "range", min: 0, max: 100, step: 5, autocomplete: "off" });
  const status = el("p", { role: "status" }), amount = el("span.amount"), was = el("span.was"), now = el("span.now");
  const before = el("ol.before"), after = el("ol.after");
  const lists = el("div.lists", {}, el("div", {}, el("p", {}, t("Neighbours before")), before),
    el("div", {}, el("p", {}, t("Neighbours after")), after));
  const result = el("div.result", {},
    el("div.axis", { "aria-hidden": true }, was, now),
    el("div.ends", { "aria-hidden": true }, el("span", {}, t("← male")), el("span", {}, "0"), el("span", {}, t("female →"))),
    el("small.key", {}, t("○ before　● after")),
    el("label", { htmlFor: slider.id }, t("Gender direction removed: "), amount), slider, lists);
  root.replaceChildren(el("label", { htmlFor: box.id }, t("A word in English or Japanese")), box, status, result);

  const link = (entry) => button(entry.label, () => {
    Book.leaveUndo();
    box.value = entry.word;
    update();
    remember();
    settle();
    box.focus();
  });
  const place = (dot, value) => {
    dot.style.left = `${50 + 50 * Math.max(-1, Math.min(1, value / 0.5))}%`;
    dot.style.setProperty("--side", Math.abs(value) < 5e-4 ? "grey" : value > 0 ? "#D55E00" : "#009E73");
  };

  function miss() {
    const similar = Book.spellings(box.value, words, readings).filter((word) => !unwanted.test(word));
    const [english, japanese] = [languages.en, languages.ja].map((data) => data.scores.length.toLocaleString("en"));
    const searched = t("“{word}” is not among the explorer's {english} English and {japanese} Japanese words. ", { word: box.value, english, japanese });
    status.replaceChildren(box.value.trim() && searched, similar.length ? t("Try: ") : t("For example: "),
      ...(similar.length ? similar : ["engineer", "家事"]).map((word) => entries.get(word)).filter(Boolean).map(link));
  }

  const typed = () => box.value.normalize("NFKC").trim().replace(/\s+/g, "_");
  const typedEntry = () => entries.get(typed()) ?? entries.get(typed().toLowerCase());

  function update() {
    const entry = typedEntry(), f = slider.value / 100;
    result.hidden = !entry;
    if (!entry) return miss();
    const [old, fresh] = entry.near ? [neighbours(entry, 0), neighbours(entry, f)] : [[], []];
    const kept = fresh.filter((a) => old.some((b) => b.other === a.other)).length;
    status.textContent = t("{word}: score {before} before, {after} after. ", { word: entry.label, before: signed(entry.score), after: signed(score(entry, f)) })
      + (entry.near ? t("It keeps {kept} of its {shown} nearest neighbours. ", { kept, shown })
        : t("Neighbours are stored only for common words and those that the book names. "))
      + (entry.moves ? "" : t("It is on the list of words that debiasing leaves alone, so it stays put. "))
      + (entry.word === typed() ? "" : t("It was read in lower case. "))
      + t("Vectors: {source}.", { source: entry.source });
    amount.textContent = `${slider.value}%`;
    place(was, entry.score);
    place(now, score(entry, f));
    lists.hidden = !entry.near;
    for (const [node, list] of [[before, old], [after, fresh]]) {
      node.replaceChildren(...list.map(({ other, cosine }) => (
        el("li", {}, link(other), el("small", {}, t("cosine {value}", { value: cosine.toFixed(2) }))))));
    }
  }

  const remember = () => Book.remember({ word: box.value, removed: slider.value });
  // Back returns to the word that was on show when the reader began on another.
  let settled, timer;
  Book.onTyping(box, () => {
    if (settled) Book.leaveUndo();
    settled = false;
    clearTimeout(timer);
    timer = setTimeout(settle, 1500);
    update();
    remember();
  });
  const settle = () => { settled = Boolean(typedEntry()); };
  box.addEventListener("change", settle);
  slider.addEventListener("input", update);
  slider.addEventListener("change", remember);

  function follow() {
    const asked = new URLSearchParams(location.search);
    box.value = asked.get("word") ?? t("nurse");
    slider.value = Number(asked.get("removed")) || 0;
    update();
    settle();
  }
  Book.onBack(follow);
  follow();
});
