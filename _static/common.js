// What the site's scripts share. They are plain scripts, since modules do not load from file://.
Object.assign((window.Book ??= {}), {
  /** A text in the edition's language, with its {slots} filled. */
  t(text, values = {}) {
    return (Book.text?.[text] ?? text).replace(/\{(\w+)\}/g, (_, name) => values[name]);
  },

  /** An element. Words and typed text reach the page only as text nodes, never as markup. */
  el(name, properties = {}, ...children) {
    const [tag, ...classes] = name.split(".");
    const node = document.createElement(tag);
    if (classes.length) node.classList.add(...classes);
    for (const [key, value] of Object.entries(properties)) {
      if (key === "style") node.style.cssText = value;
      else if (key.includes("-")) node.setAttribute(key, value);
      else node[key] = value;
    }
    node.append(...children.flat(Infinity).filter((child) => child || child === 0));
    return node;
  },

  button(label, onclick, kind = "word") {
    return Book.el(`button.${kind}`, { type: "button", onclick }, label);
  },

  signed(value, places = 2) {
    const size = Math.abs(value).toFixed(places);
    return (Number(size) === 0 ? "" : value > 0 ? "+" : "−") + size;
  },

  /** Call back when a box's text changes. An input method's half-typed reading is not yet a word. */
  onTyping(box, changed) {
    box.addEventListener("input", (event) => event.isComposing || changed());
    box.addEventListener("compositionend", changed);
  },

  /** The page's address with its latest values, which the browser's bar may not have yet. */
  address: () => Object.assign(new URL(location.href), { search: Book.query ?? location.search }),

  /** Keep these values in the address, so that reload, Back and sharing restore them. */
  remember(values) {
    Book.query = `?${new URLSearchParams(values)}`;
    clearTimeout(Book.retry);
    try {
      if (Book.query !== location.search) history.replaceState(history.state, "", Book.address());
    } catch { // Safari refuses for a while after a hundred changes
      Book.retry = setTimeout(() => Book.remember(values), 1000);
    }
  },

  /** Let Back undo the next change. */
  leaveUndo() {
    try {
      history.pushState(null, "", Book.address());
    } catch { /* the change is still made */ }
  },

  /** Call back when Back or Forward brings other values. */
  onBack(restore) {
    addEventListener("popstate", () => {
      if (location.search === Book.query) return;
      clearTimeout(Book.retry);
      Book.query = undefined;
      restore();
    });
  },

  loadScript(src) {
    return new Promise((onload, reject) => {
      const onerror = () => reject(new Error(Book.t("Could not load {name}.", { name: src })));
      const script = Book.el("script", { src, onload, onerror });
      document.head.append(script);
      script.addEventListener("load", () => script.remove());
    });
  },

  /** The address of a file, given its path from the top of this edition's site. */
  url: (path) => document.documentElement.dataset.content_root + path,

  /** Up to five of `words`, commonest first, that `typed` may have been meant as. */
  spellings(typed, words, readings = []) {
    const plain = typed.normalize("NFKC").trim().toLowerCase().replace(/[\s-]+/g, "_");
    const hiragana = (text) => text.replace(/[ァ-ヶ]/g, (c) => String.fromCharCode(c.charCodeAt(0) - 96));
    const tests = [(word) => word.toLowerCase() === plain];
    if (/^[ぁ-ヶー\p{Script=Han}]+$/u.test(plain)) {
      // chiVe may write kanji for our kana (子ども, 子供), or add kana after our kanji (受付, 受け付け).
      const runs = hiragana(plain).match(/[ぁ-ゖー]+|./gu);
      const pattern = (kana, kanji) => new RegExp(
        `^${runs.map((run) => (/[ぁ-ゖー]/.test(run) ? kana(run) : kanji(run))).join("")}$`, "u");
      const written = pattern(() => ".*", (kanji) => `${kanji}[ぁ-ゖ]*`);
      const read = pattern((kana) => kana, () => ".+");
      tests.push((word, i) => written.test(word) && read.test(readings[i] || hiragana(word)));
    }
    // One slip: a letter added, dropped, changed, or swapped with the next.
    const slip = (word) => {
      let i = 0;
      while (i < plain.length && word[i] === plain[i]) i++;
      const swapped = word[i] === plain[i + 1] && word[i + 1] === plain[i];
      return [[1, 0], [0, 1], [1, 1], ...(swapped ? [[2, 2]] : [])].some(([a, b]) => word.slice(i + a) === plain.slice(i + b));
    };
    tests.push((word) => word.toLowerCase().startsWith(plain) || (plain.length > 3 && slip(word)));
    for (const test of plain ? tests : []) {
      const found = words.filter(test).slice(0, 5);
      if (found.length) return found;
    }
    return [];
  },
});
