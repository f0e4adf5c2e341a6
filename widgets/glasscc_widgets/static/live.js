// What a workbench needs and ipywidgets cannot do: type at the cursor, copy, and pick in a picture.
(() => {
  if (window.glassccBenches) return;
  window.glassccBenches = true;
  const FIELDS = ".gc-bench-input :is(textarea, input)";
  const lastField = new WeakMap();
  const on = (event, selector, act) =>
    document.addEventListener(event, (happening) => {
      const target = happening.target.closest?.(selector);
      const bench = target?.closest(".gc-bench");
      if (bench) act(target, bench, happening);
    }, true);

  on("focusin", FIELDS, (field, bench) => {
    field.spellcheck = false;
    lastField.set(bench, field);
  });
  on("mousedown", "[data-insert]", (button, bench, press) => press.preventDefault());
  on("click", "[data-insert]", (button, bench) => {
    const field = lastField.get(bench) ?? bench.querySelector(FIELDS);
    if (!lastField.has(bench)) field.selectionStart = field.value.length;
    field.focus();
    // Unlike setting the value, this counts as typing: it can be undone, and the widget hears it.
    document.execCommand("insertText", false, button.dataset.insert);
  });
  on("click", "[data-copy]", (button, bench) => {
    getSelection().selectAllChildren(bench.querySelector(".gc-bench-cell pre"));
    // `navigator.clipboard` is missing where a class's server has no https.
    button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  });

  const lastPick = new WeakMap();
  const pick = (thing, bench) => {
    if (bench.matches(".gc-bench-stale")) return;
    const { scrollLeft, scrollTop } = bench.querySelector(".gc-picking .gc-figure") ?? {};
    lastPick.set(bench, { name: thing.dataset.pick, scrollLeft, scrollTop });
    // The field keeps every pick, so none is lost while the kernel is busy.
    const field = bench.querySelector(".gc-bench-picks input");
    field.value += ` ${thing.dataset.pick}`;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  };
  on("click", "[data-pick]", pick);
  on("keydown", "g[data-pick]", (thing, bench, press) => {
    if (press.key !== "Enter" && press.key !== " ") return;
    press.preventDefault();
    press.stopPropagation();
    pick(thing, bench);
  });
  on("focusin", FIELDS, (field, bench) => lastPick.delete(bench));
  // The answer is a new picture, which takes over the scrolling and the focus of the old.
  on("animationstart", ".gc-picking", (picture, bench) => {
    const last = lastPick.get(bench);
    if (!last) return;
    picture.querySelector(".gc-figure")?.scrollTo(last.scrollLeft, last.scrollTop);
    if (picture.contains(document.activeElement)) return; // the student has moved on already
    picture.querySelector(`[data-pick="${last.name}"]`)?.focus({ preventScroll: true });
  });
})();
