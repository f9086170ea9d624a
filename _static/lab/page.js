// The lab's page: its state, which lives in the address, and the choice of vectors.
document.addEventListener("DOMContentLoaded", async () => {
  const { t, el, button, maths } = Book;
  await Book.loadScript(Book.url("_static/lab-settings.js"));
  const { sets, presets, glosses } = Book.lab, hidden = new RegExp(Book.lab.hidden, "i");
  const MOST_WORDS = 200, MOST_PAIRS = 60;

  const asked = new URLSearchParams(location.search);
  const state = {}, controls = {}, boxes = {}, draws = [];
  const lab = { state, field, toggle, known, change, usePreset };
  lab.problem = (...children) => el("p.problem", {}, ...children);
  lab.showable = (word) => state.all || !hidden.test(word);
  lab.label = (word) => [word.split(/(?<=_)/).flatMap((part) => [part, el("wbr")]), Object.hasOwn(glosses, word) && el("small.gloss", {}, ` ${glosses[word]}`)];
  let language, examples, namedAxis, loading = false, query = location.search;

  /** A list's items. Once it has commas or lines, a space belongs to a phrase, as in registered_nurse. */
  function split(text, breaks = /[\n,;、，；]/) {
    const items = text.split(breaks.test(text.trim()) ? breaks : /[\s,;、，；]/);
    return [...new Set(items.map((item) => item.trim().replace(/\s+/g, "_")).filter(Boolean))];
  }
  const itemsOf = (key) => (key === "pairs" ? split(state.pairs.replace(/ *[/／] */g, "/"), /[\s,;、，；]/) : split(state[key]));
  const spelt = (word) => [word, word.normalize("NFKC")].find((form) => lab.space.index.has(form));

  function missing(key, word) {
    const near = Book.spellings(word, lab.space.words, lab.space.readings).filter(lab.showable);
    const mend = (right) => {
      const mended = (item) => item.split("/").map((part) => (part === word ? right : part)).join("/");
      change({ [key]: itemsOf(key).map(mended).join(", ") });
      boxes[key].focus();
    };
    return lab.problem(t("“{word}” is not among these {count} words, and was left out. ", { word, count: lab.space.words.length.toLocaleString("en") }),
      near.length > 0 && [t("Try: "), near.map((right) => button(right, () => mend(right)))]);
  }

  function allMissing(key, words) {
    const rest = words.slice(5).join(", ");
    return [...words.slice(0, 5).map((word) => missing(key, word)), ...(rest ? [lab.problem(t("Also left out: {words}", { words: rest }))] : [])];
  }

  function capped(items, most, notes) {
    if (items.length > most) notes.push(lab.problem(t("Only the first {most} are used.", { most })));
    return items.slice(0, most);
  }

  /** The words of one box that the vectors have, and a note on each of the others. */
  function known(key) {
    const notes = [], words = capped(itemsOf(key), MOST_WORDS, notes);
    notes.push(...allMissing(key, words.filter((word) => !spelt(word))));
    return { found: [...new Set(words.map(spelt).filter(Boolean))], notes };
  }

  function findAxis() {
    const notes = [], items = capped(itemsOf("pairs"), MOST_PAIRS, notes).map((item) => item.split("/"));
    const isPair = (item) => item.length === 2 && item.every(Boolean);
    for (const item of items.filter((one) => !isPair(one)).slice(0, 5)) {
      notes.push(lab.problem(t("“{item}” is not a pair, and was left out. Write two words with a / between them.", { item: item.join("/") })));
    }
    notes.push(...allMissing("pairs", items.filter(isPair).flat().filter((word) => !spelt(word))));
    lab.pairs = items.filter((item) => isPair(item) && item.every(spelt)).map((pair) => pair.map(spelt));
    const axis = lab.pairs.length ? maths.direction(lab.space, lab.pairs) : { fault: "none" };
    const faults = {
      none: t("Give at least one pair of known words."),
      cancel: t("The pairs cancel out. Put the same side first in every pair."),
      same: t("The two words of {pair} have the same vector. Leave that pair out.", { pair: axis.pair?.join("/") }),
    };
    if (axis.fault) notes.push(lab.problem(faults[axis.fault]));
    Object.assign(lab, { axis: axis.fault ? null : axis, pairNotes: notes });
  }

  function field(key, title, rows = 0) {
    const box = el(rows ? "textarea" : "input", { autocomplete: "off", autocapitalize: "off", spellcheck: false, ...(rows && { rows }) });
    let timer;
    boxes[key] = box;
    Book.onTyping(box, () => {
      clearTimeout(timer);
      timer = setTimeout(() => change({ [key]: box.value }), 250);
    });
    box.addEventListener("change", () => {
      clearTimeout(timer);
      if (box.value !== state[key]) change({ [key]: box.value });
    });
    controls[key] = (value) => { if (box.value !== value) box.value = value; };
    return el("label.field", {}, el("span", {}, title), box);
  }

  function toggle(key, title) {
    const box = el("input", { type: "checkbox", autocomplete: "off", onchange: () => change({ [key]: box.checked ? "1" : "" }) });
    controls[key] = (value) => { box.checked = Boolean(value); };
    return el("label.toggle", {}, box, title);
  }

  const sideNames = { female: t("female"), male: t("male"), old: t("old"), young: t("young") };
  function defaults(preset) {
    const given = examples[preset], [first, second] = [sideNames[given.first], sideNames[given.second]];
    return { allow: "", all: "", step: "0", focus: "", ...given, first, second };
  }

  /** Whatever differs from the preset. It is all that a link holds. */
  const edits = (usual = defaults(state.preset)) => Object.entries(state).filter(([key, value]) => value !== usual[key]);

  /** Take new values, and redraw whatever depends on them. */
  function change(values) {
    Object.assign(state, values);
    if ("pairs" in values) findAxis();
    if ("first" in values || "second" in values) namedAxis = lab.axis;
    // The names were given to another axis, and would now put words on the wrong side.
    if (lab.axis && namedAxis && maths.dot(lab.axis.g, namedAxis.g) < 0.5) {
      const [first, second] = lab.pairs.find((_, i) => !lab.axis.backwards[i]);
      Object.assign(state, Object.assign(values, { first, second }));
      namedAxis = lab.axis;
    }
    for (const [key, value] of Object.entries(values)) controls[key]?.(value);
    Book.remember(edits());
    query = location.search;
    for (const [draw, keys] of draws) if (keys.some((key) => key in values)) draw();
  }

  /** Let Back undo a change that replaces what the reader has typed. */
  const leaveUndo = () => history.pushState(null, "", location.href);
  addEventListener("popstate", () => location.search !== query && location.reload());

  function usePreset(preset) {
    const own = state.words !== defaults(state.preset).words && { words: state.words };
    leaveUndo();
    change({ ...defaults(preset), preset, all: state.all, ...own });
  }

  // The strip at the top: which vectors, and the link.
  const status = el("div", { role: "status" }), meter = el("progress", { hidden: true });
  const chooser = el("input", { type: "file", hidden: true, onchange: () => chooser.files[0] && open("own", chooser.files[0]) });
  const about = {
    "google-news": { language: "en", label: t("English (Google News)") },
    chive: { language: "ja", label: t("Japanese (chiVe)") },
    minilm: { language: "en", label: t("English (MiniLM)"), title: "MiniLM",
      note: t("A small set of the book's own: lower-case words, each encoded alone by a sentence encoder. It has no phrases, and lacks many rarer words.") },
    aozora: { language: "ja", label: t("Japanese (Aozora Bunko)"), title: t("Aozora Bunko"),
      note: t("A small set of the book's own, trained on just 15 million words of prose from 1900-1959. It lacks modern words.") },
  };
  const choices = new Map(sets.map(({ name }) => [name, button(about[name].label, () => open(name), "action")]));
  choices.set("own", button(t("Open your own file…"), () => chooser.click(), "action"));
  const copied = el("span", { role: "status" });
  const copy = button(t("Copy a link to all this"), async () => {
    try {
      await navigator.clipboard.writeText(location.href);
      copied.replaceChildren(state.v === "own" ? t("Copied. Whoever opens it will need the same file.") : t("Copied."));
    } catch {
      copied.replaceChildren(t("Copy the address from the browser's bar: it holds everything."));
    }
  }, "action");
  document.getElementById("lab-vectors").replaceChildren(el("div.choices", {}, [...choices.values()], chooser), meter, status);
  document.getElementById("lab-share").append(el("div.choices", {}, copy, copied),
    toggle("all", t("Show sexual words and slurs among neighbours and answers")));
  for (const [name, [build, keys]] of Object.entries(Book.benches(lab))) {
    const home = document.getElementById(`lab-${name}`), source = el("p.hint.source");
    draws.push([build(home), keys.split(" ")], [() => source.replaceChildren(lab.described), ["v"]]);
    home.append(source);
  }

  async function read(name, file) {
    const progress = (share) => {
      Object.assign(meter, { hidden: false, value: share });
      status.replaceChildren(t("Loading: {percent}%", { percent: Math.round(100 * share) }));
      return new Promise((resolve) => { setTimeout(resolve); });
    };
    if (!file) {
      const set = sets.find((one) => one.name === name);
      return { space: await Book.sources.builtIn(set, progress), title: about[name].title ?? set.origin, tongue: set.language };
    }
    const space = await Book.sources.ownFile(file, progress);
    const japanese = space.words.slice(0, 2000).filter((word) => /[ぁ-ヶ\p{Script=Han}]/u.test(word));
    return { space, title: file.name, tongue: japanese.length > Math.min(2000, space.words.length) / 2 ? "ja" : "en" };
  }

  async function open(name, file) {
    if (loading) return;
    loading = true;
    try {
      const { space, title, tongue } = await read(name, file);
      // A link's lists, or the reader's own, carry over unless they are for the other language.
      const wanted = Object.fromEntries(lab.space ? edits() : asked);
      const written = lab.space ? language : about[wanted.v]?.language;
      const carried = (written ?? tongue) === tongue ? wanted : {};
      if (lab.space) leaveUndo();
      [lab.space, language, examples] = [space, tongue, presets[name] ?? presets[tongue]];
      lab.described = t("{title}: {count} words × {size} dimensions. ", { title, count: space.words.length.toLocaleString("en"), size: space.size });
      const preset = Object.hasOwn(examples, carried.preset) ? carried.preset : "gender";
      const values = Object.entries(defaults(preset)).map(([key, usual]) => [key, carried[key] ?? usual]);
      document.body.classList.add("lab-ready");
      change({ v: name, preset, ...Object.fromEntries(values) });
      choices.forEach((node, key) => node.setAttribute("aria-pressed", key === name));
      status.replaceChildren(lab.described, about[name]?.note ?? "", space.notes.join(" "));
    } catch (error) {
      status.replaceChildren(lab.problem(file ? t("{name} could not be read. ", { name: file.name }) : "", error.message,
        lab.space && t(" The results below are still those of the earlier vectors.")));
    } finally {
      [loading, meter.hidden, chooser.value] = [false, true, ""];
    }
  }

  const showBench = () => document.getElementById(decodeURIComponent(location.hash.slice(1)))?.scrollIntoView({ behavior: "instant" });
  const name = asked.get("v") || (sets.find((set) => set.language === document.documentElement.lang) ?? sets[0]).name;
  if (sets.some((set) => set.name === name)) {
    await open(name);
    showBench();
  } else {
    const ours = sets.findLast((set) => set.language === (about[name]?.language ?? document.documentElement.lang)).name;
    status.append(lab.problem(name === "own" ? t("This link was made with somebody's own file. Open the same file to restore it.")
      : [t("This link needs the {name} vectors, which this site does not hold. Open your own copy of them, or try the book's own, whose results will differ: ", { name }),
        button(about[ours].title, () => open(ours).then(showBench), "action")]));
    scrollTo(0, 0);
  }
});
