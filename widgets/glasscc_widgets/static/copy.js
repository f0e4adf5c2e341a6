// The button above a listing selects it and copies it.
(() => {
  if ("gcCopies" in document.documentElement.dataset) return;
  document.documentElement.dataset.gcCopies = "";
  document.addEventListener("click", ({ target }) => {
    const button = target.closest?.(".gc-listings button");
    if (!button) return;
    getSelection().selectAllChildren(button.closest(".gc-listings > div").querySelector("pre"));
    // `navigator.clipboard` is missing where a class's server has no https.
    button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
})();
