// Help for small screens: figures that enlarge, cues on whatever scrolls, and a drawer that closes.
document.addEventListener("DOMContentLoaded", () => {
  const { t, el } = Book;

  function enlarge(image) {
    const large = el("img", { src: image.src, alt: image.alt });
    const dialog = el("dialog.enlarged", { onclick: () => dialog.close(), onclose: () => dialog.remove() },
      Book.button(t("Close"), () => dialog.close(), "close"), el("div", { tabIndex: 0 }, large));
    document.body.append(dialog);
    dialog.showModal();
  }
  for (const image of document.querySelectorAll("article img")) {
    const frame = Book.button([], () => enlarge(image), "figure");
    frame.title = t("Enlarge the figure");
    image.replaceWith(frame);
    frame.append(image, el("small", {}, t("Tap to enlarge")));
  }

  // On a phone, book.css stacks each row of a table of sentences, with the headings in its cells.
  for (const table of document.querySelectorAll("article table")) {
    const cells = [...table.querySelectorAll("tbody td")], headings = [...table.rows[0].cells].reverse();
    const width = (cell) => cell.textContent.replace(/[^\0-\u2fff]/g, "xx").length;
    if (table.closest(".tag_published, section:has(> #verdicts)") || !cells.some((cell) => width(cell) > 60)) continue;
    table.classList.add("stacked");
    for (const cell of cells) {
      const row = cell.parentElement, heading = headings[row.cells.length - 1 - cell.cellIndex];
      if (cell.cellIndex && row.cells.length > 2) cell.dataset.heading = heading?.textContent.trim() ?? "";
    }
  }

  /** Keep the cells that name each row in view: all of them if there is room, or else the last. */
  function pinHeadings(box) {
    const table = box.querySelector("table:not(.stacked)"), first = table?.tBodies[0]?.rows[0];
    if (!first) return;
    table.querySelectorAll(".pinned").forEach((cell) => cell.classList.remove("pinned"));
    const start = table.getBoundingClientRect().left, edges = (cell) => cell.getBoundingClientRect();
    const last = [...first.querySelectorAll("th")].at(-1) ?? first.cells[0], end = edges(last).right;
    const from = end - start < 0.6 * box.clientWidth ? start : edges(last).left;
    const names = [...table.querySelectorAll("th, td")].filter((cell) => edges(cell).right < end + 1 && edges(cell).left > from - 1);
    for (const [cell, left] of names.map((one) => [one, edges(one).left - from])) {
      cell.classList.add("pinned");
      cell.style.left = `${left}px`;
    }
  }

  // A box that hides something fades out on that side, and says so.
  const boxes = document.querySelectorAll("article :is(.output.text_html, .pst-scrollable-table-container, div.math, pre)");
  for (const box of boxes) {
    if (box.querySelector("#explorer")) continue;
    const cue = el("div.scroll-cue", { hidden: true, "aria-hidden": true }, t("scroll sideways →"));
    box[box.querySelector("table") ? "before" : "after"](cue);
    const update = () => {
      const spare = box.scrollWidth - box.clientWidth;
      cue.hidden = spare < 2;
      if (!cue.hidden) box.tabIndex = 0;
      box.classList.toggle("scrolls", !cue.hidden);
      box.classList.toggle("more-right", spare - box.scrollLeft > 2);
    };
    box.addEventListener("scroll", update, { passive: true });
    new ResizeObserver(() => {
      update();
      if (!cue.hidden) pinHeadings(box);
    }).observe(box);
  }

  // The switch stays in view. The other edition gets the same section, and the same search or state of the lab.
  const other = document.querySelector(".edition-switch a");
  if (other) document.querySelector(".article-header-buttons")?.prepend(other.parentElement);
  other?.addEventListener("click", () => {
    const parts = [...document.querySelectorAll("article [id^=part-]")];
    const here = parts.findLast((part) => part.parentElement.getBoundingClientRect().top < innerHeight / 3);
    Object.assign(other, { search: Book.address().search, hash: here && here !== parts[0] ? here.id : "" });
  });

  // The theme's buttons show only an icon.
  const names = {
    ".primary-toggle": t("Contents of the book"),
    ".secondary-toggle": t("Contents of this page"),
    ".dropdown-download-buttons > button": t("Download this page"),
    ".btn-fullscreen-button": t("Full screen"),
    ".theme-switch-button": t("Light or dark"),
    ".search-button__button, .search-button-field": t("Search the book"),
    ".headerlink": t("Link to this section"),
    ".toctree-toggle": t("Show the pages under this one"),
    ".copybtn": t("Copy the code"),
  };
  addEventListener("load", () => { // by when the last of them has been added
    for (const [selector, name] of Object.entries(names)) {
      for (const node of document.querySelectorAll(selector)) node.setAttribute("aria-label", name);
    }
  });

  document.addEventListener("click", ({ target }) => target.closest("a[href]")?.closest("dialog[open]")?.close());
});
