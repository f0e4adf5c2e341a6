// The two things that a workbench needs and ipywidgets cannot do: type at the cursor, and copy.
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
})();
