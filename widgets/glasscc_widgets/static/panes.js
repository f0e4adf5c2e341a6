// Pointing at a line of code, or reaching it with the arrow keys, lights its counterparts.
// The listeners are on the document, once, so they serve every picture however it got there.
(() => {
  if (document.glassccPanes) return;
  document.glassccPanes = true;
  const ROW = ".gc-pane [data-line]";
  let current = null;

  function choose(row) {
    if (row === current) return;
    for (const lit of current?.closest(".gc-panes").querySelectorAll("[data-lit]") ?? []) {
      delete lit.dataset.lit;
    }
    CSS.highlights?.delete("gc-part");
    current = row;
    if (!row) return;
    const { line, step, part } = row.dataset;
    for (const pane of row.closest(".gc-panes").children) {
      const isSource = pane.matches(".gc-source");
      const related = [...pane.querySelectorAll(`[data-line="${line}"]`)];
      let exact = related.filter((other) => !step || isSource || other.dataset.step === step);
      // LLVM IR and P-code have steps of their own, so they are matched by the source they cover.
      if (!exact.length) exact = related.filter(({ dataset }) => dataset.step && dataset.part === part);
      for (const other of related) other.dataset.lit = "near";
      for (const other of exact) other.dataset.lit = "exact";
      if (isSource && step && related.length) underline(related[0], ...part.split(" ").map(Number));
      if (!pane.contains(row)) reveal(exact.length ? exact : related);
    }
  }

  // Mark the characters from `start` to `end`, which Python counted in code points.
  function underline(row, start, end) {
    const margin = row.firstChild.textContent.length;
    const characters = [...row.textContent.trimEnd()];
    const [from, to] = [start, end].map((n) => characters.slice(0, margin + n).join("").length);
    const range = new Range();
    const texts = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
    for (let seen = 0, text; (text = texts.nextNode()); seen += text.length) {
      if (seen <= from) range.setStart(text, Math.min(from - seen, text.length));
      if (seen <= to) range.setEnd(text, Math.min(to - seen, text.length));
    }
    CSS.highlights?.set("gc-part", new Highlight(range));
  }

  // Scroll the pane alone: scrollIntoView would move the notebook from under the pointer.
  function reveal(rows) {
    if (!rows.length) return;
    const pre = rows[0].closest("pre");
    const top = rows[0].offsetTop;
    const bottom = rows.at(-1).offsetTop + rows.at(-1).offsetHeight;
    if (top >= pre.scrollTop && bottom <= pre.scrollTop + pre.clientHeight) return;
    pre.scrollTop = top - Math.max(0, (pre.clientHeight - (bottom - top)) / 2);
  }

  const chosenIn = (pre) => (pre.contains(current) ? current : null);

  // The light stays on when the pointer leaves, so that one can go and scroll another pane.
  for (const type of ["mousemove", "pointerdown"]) {
    document.addEventListener(type, (event) => {
      const row = event.target.closest?.(ROW);
      if (row) choose(row);
    });
  }

  document.addEventListener("focusin", ({ target }) => {
    if (!target.matches?.(".gc-pane pre") || chosenIn(target)) return;
    choose(target.querySelector("[data-lit=exact]") ?? target.querySelector(ROW));
  });

  document.addEventListener("keydown", (event) => {
    if (!event.target.matches?.(".gc-pane pre")) return;
    if (event.key === "Escape") return choose(null);
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!move) return;
    event.preventDefault();
    event.stopPropagation();
    const rows = [...event.target.querySelectorAll(ROW)];
    const next = rows[rows.indexOf(chosenIn(event.target)) + move];
    if (!next) return;
    choose(next);
    reveal([next]);
  }, true);
})();
