// What the lab keeps for a tab: lists that are not on show, and the reader's own vectors.
// A browser may refuse to store either. The lab then remembers them until the page is left.
(window.Book ??= {}).memory = (() => {
  const DAY = 24 * 3600 * 1000;
  let held = {}, own;
  try {
    held = JSON.parse(sessionStorage.getItem("lab")) ?? {};
  } catch { /* see above */ }

  function keep(key, value) {
    held[key] = value;
    try {
      sessionStorage.setItem("lab", JSON.stringify(held));
    } catch { /* see above */ }
  }

  /** The result of one request to the store of files, once it is safely done. */
  const files = (ask) => new Promise((resolve) => {
    const opening = Object.assign(indexedDB.open("lab"), { onerror: () => resolve() });
    opening.onupgradeneeded = () => opening.result.createObjectStore("files");
    opening.onsuccess = () => {
      const job = opening.result.transaction("files", "readwrite"), request = ask(job.objectStore("files"));
      Object.assign(job, { oncomplete: () => resolve(request.result), onabort: () => resolve() });
    };
  }).catch(() => {});

  async function keepFile(loaded) {
    own = loaded;
    await files((store) => store.delete(held.file ?? 0));
    keep("file", Date.now());
    await files((store) => store.put(loaded, held.file));
  }

  return {
    keep,
    keepFile,
    kept: (key) => held[key],
    keptFile: async () => (own ??= held.file && await files((store) => store.get(held.file))),
    sweep: () => files((store) => store.delete(IDBKeyRange.upperBound(Date.now() - DAY))),
  };
})();
