// How the lab reads what is typed into its boxes. It knows nothing of the page.
(window.Book ??= {}).typing = (() => {
  const BREAK = /[\n,;、，；]/, ANY_BREAK = /[\s,;、，；]/;
  const tidy = (text) => text.replace(/[^\S\n]*[/／][^\S\n]*/g, "/");
  const split = (text, breaks) => [...new Set(text.split(breaks).map((item) => item.trim().replace(/\s+/g, "_")).filter(Boolean))];

  /** A box's items. Commas and lines part them, and a space belongs to a phrase, as in registered_nurse. */
  const items = (key, text) => split(key === "pairs" ? tidy(text) : text, BREAK);

  /** In links of version 1, spaces parted all pairs, and any words that had no commas between them. */
  function oldItems(key, text) {
    if (key === "pairs") return split(text.replace(/ *[/／] */g, "/"), ANY_BREAK);
    return split(text, BREAK.test(text.trim()) ? BREAK : ANY_BREAK);
  }

  /** The spellings to try, in order. Version 1 did not try another case. */
  function forms(word, old) {
    const narrow = word.normalize("NFKC"), lower = narrow.toLowerCase();
    return old ? [word, narrow] : [word, narrow, lower, lower[0].toUpperCase() + lower.slice(1), narrow.toUpperCase()];
  }

  /** The fewest known words that spell `word`, as システム and エンジニア spell システムエンジニア. */
  function parts(word, known) {
    const spaced = word.split(/[_・-]/).filter(Boolean);
    if (spaced.length > 1) return spaced.map(known).filter(Boolean);
    const usable = (piece) => /^(\p{Script=Han}|[ぁ-ヶー\p{Script=Han}]{2,}|.{4,})$/u.test(piece) && known(piece);
    const best = [[]];
    for (let end = 1; end <= Math.min(word.length, 40); end++) {
      for (let start = 0; start < end; start++) {
        const piece = best[start] && usable(word.slice(start, end));
        if (piece && !(best[end]?.length <= best[start].length + 1)) best[end] = [...best[start], piece];
      }
    }
    return best[word.length]?.length <= 3 ? best[word.length] : [];
  }

  const isJapanese = (word) => /[ぁ-ヶ\p{Script=Han}]/u.test(word);
  return { items, oldItems, forms, parts, isJapanese };
})();
