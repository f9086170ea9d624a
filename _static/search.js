// Search of the book's prose and outputs, section by section, and the marking of a match on arrival.
// It looks for substrings, so Japanese needs no splitting into words.
document.addEventListener("DOMContentLoaded", async () => {
  const { t, el } = Book, asked = new URLSearchParams(location.search);
  const results = document.getElementById("search-results");
  const query = (asked.get(results ? "q" : "find") ?? "").normalize("NFKC").trim();
  const stem = (word) => word.replace(/^([a-z]{4,}?)(?:ing|ed|es)$|^([a-z]{3,}[b-rt-z])s$/i, "$1$2");
  const literal = (word) => word.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replace(/['’]/g, "['’]");
  const wordsOf = (text) => text.split(/[\s()[\]{}【】〈〉《》]+/).map((word) => word.replace(/^h\.|[,.;:?、。]+$/g, "")).filter(Boolean);
  // Every second piece is between quotation marks, and must be found whole and in order.
  const terms = query.split(/["“”「」『』]/).flatMap((piece, quoted) => (quoted % 2
    ? wordsOf(piece).map(literal).join("[\\s\\p{P}]*")
    : wordsOf(piece).map((word) => literal(stem(word)).replace(/i[sz](e|ation)?$/i, "i[sz]")))).filter(Boolean);
  if (!terms.length) return;
  const pattern = (source) => new RegExp(source, "giu");
  const [any, phrase] = [terms.join("|"), terms.join("[a-z]*[ _-]?")].map(pattern);
  const count = (text, regex) => text.match(regex)?.length ?? 0;
  const marked = (text) => text.split(pattern(`((?:${any.source})[a-z]*)`))
    .map((part, i) => (i % 2 ? el("mark", {}, part) : part));

  function markTheMatch() {
    const section = document.getElementById(decodeURIComponent(location.hash.slice(1))) ?? document.querySelector("article");
    const walker = document.createTreeWalker(section, NodeFilter.SHOW_TEXT), texts = [], marks = [];
    while (walker.nextNode()) texts.push(walker.currentNode);
    for (const node of texts.filter((one) => count(one.data, any) && !one.parentElement.closest(".cell_input, .math, .lab, script, style"))) {
      const parts = marked(node.data), whole = count(node.data, phrase) > 0;
      marks.push(...parts.filter((part) => part instanceof Element).map((mark) => ({ mark, whole })));
      node.replaceWith(...parts);
    }
    const best = (marks.find(({ whole }) => whole) ?? marks[0])?.mark;
    best?.closest("details")?.setAttribute("open", "");
    // Figures and formulas above it take their sizes late, and would push it away.
    const arrive = async () => {
      await window.MathJax?.startup?.promise;
      setTimeout(() => best?.scrollIntoView({ block: "center", behavior: "instant" }), 50);
    };
    addEventListener("load", arrive);
  }

  function snippet(text) {
    const at = Math.max(0, text.search(count(text, phrase) ? phrase : any));
    const start = at < 70 ? 0 : at - 70 + (text.slice(at - 70, at).indexOf(" ") + 1);
    return marked(`${start ? "…" : ""}${text.slice(start, at + 130)}${text.length > at + 130 ? "…" : ""}`);
  }

  function rank({ address, title, sections }) {
    const found = sections
      .filter(({ heading, text, outputs }) => terms.every((term) => count(`${heading} ${text} ${outputs}`, pattern(term))))
      .map((one) => ({ ...one, weight: 1 + 6 * count(one.heading, phrase) + Math.min(4, count(one.text, phrase)) }))
      .sort((a, b) => b.weight - a.weight);
    const weight = 30 * count(title, phrase) + found.slice(0, 3).reduce((sum, one) => sum + one.weight, 0);
    // A chapter explains a term, and the appendix only lists it.
    return { address, title, found, weight: address.startsWith("notebooks/") ? 4 * weight : weight };
  }

  if (!results) return markTheMatch();
  for (const box of document.querySelectorAll("input[name=q]")) box.value = query;
  await Book.loadScript(Book.url("_static/search-index.js"));
  const pages = Book.pages.map(rank).filter(({ found }) => found.length).sort((a, b) => b.weight - a.weight);
  results.append(
    el("p", {}, pages.length ? t("Pages that mention “{query}”: {count}", { query, count: pages.length })
      : t("No section mentions “{query}”. The search covers the text and the outputs, but not the code or the pictures.", { query })),
    ...pages.map(({ address, title, found }) => el("section", {}, el("h3", {}, title), found.slice(0, 3).map(({ id, heading, text, outputs }) => (
      el("p", {}, el("a", { href: `${Book.url(address)}?${new URLSearchParams({ find: query })}#${id}` }, heading), el("br"), snippet(count(text, any) || !count(outputs, any) ? text : outputs)))))));
});
