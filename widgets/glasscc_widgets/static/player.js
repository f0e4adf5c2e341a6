// Flips a scene's frames, lights what a piece points at, and filters tables.
// The listeners are on the window, once, so they serve every scene however it got there.
(() => {
  const root = document.documentElement;
  if (root.dataset.gcPlayers) return;
  root.dataset.gcPlayers = "on"; // only now does the stylesheet show the controls
  const SCENE = ".gc-scene:has(> script)"; // an untrusted output has lost its script
  const scenes = new WeakMap();

  function sceneOf(element) {
    if (!scenes.has(element)) {
      const [hidden, ...steps] = JSON.parse(element.querySelector(":scope > script").textContent);
      const find = (selector) => element.querySelector(selector);
      const things = [...element.querySelectorAll("[data-key]")];
      const at = Number(find(".gc-count b")?.textContent);
      scenes.set(element, { element, find, hidden, steps, things, at, timer: null });
    }
    return scenes.get(element);
  }

  function frameAt({ hidden: hiddenAtFirst, steps }, number) {
    const hidden = new Set(hiddenAtFirst), written = new Map();
    for (const [, , , show = [], hide = [], write = []] of steps.slice(0, number)) {
      for (const key of show) hidden.delete(key);
      for (const key of hide) hidden.add(key);
      for (const [key, text] of write) written.set(key, text);
    }
    const [sentence, lit, near] = steps[number - 1];
    return { hidden, written, sentence, lit: new Set(lit), near: new Set(near) };
  }

  function put(element, name, value) {
    if (!value) element.removeAttribute(name);
    else if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }

  function go(scene, wanted) {
    const { find, steps } = scene;
    const at = (scene.at = Math.max(1, Math.min(wanted, steps.length)));
    const { hidden, written, sentence, lit, near } = frameAt(scene, at);
    for (const thing of scene.things) {
      const key = Number(thing.dataset.key), isHidden = hidden.has(key);
      put(thing, "style", isHidden && "visibility:hidden");
      put(thing, "data-mark", !isHidden && (lit.has(key) ? "lit" : near.has(key) && "near"));
      if ("was" in thing.dataset) thing.firstChild.textContent = written.get(key) ?? thing.dataset.was;
    }
    const code = (textContent) => Object.assign(document.createElement("code"), { textContent });
    const parts = sentence.split(/`([^`]+)`/).map((text, i) => (i % 2 ? code(text) : text));
    find(".gc-sentence").replaceChildren(...parts);
    find(".gc-count b").textContent = find(".gc-slider input").value = at;
    for (const [name, end] of Object.entries({ first: 1, back: 1, next: steps.length, last: steps.length })) {
      put(find(`[data-go=${name}]`), "aria-disabled", at === end && "true");
    }
    revealMarks(scene);
  }

  const panesOf = ({ element }) => element.querySelectorAll(".gc-panel > :last-child");

  function revealMarks(scene) {
    for (const pane of panesOf(scene)) {
      for (const mark of ["near", "lit"]) reveal(pane, `[data-mark=${mark}]`);
    }
  }

  // Scroll the pane alone: scrollIntoView would move the notebook too.
  function reveal(pane, selector) {
    const found = [...pane.querySelectorAll(selector)].filter((thing) => thing.getClientRects().length);
    const size = (selector) => pane.querySelector(selector)?.getBoundingClientRect();
    const view = pane.getBoundingClientRect();
    const top = view.top + (size("thead")?.height ?? 0);
    const left = view.left + (size(".gc-grid tr > :first-child")?.width ?? 0);
    const boxes = (things) => things.map((thing) => thing.getBoundingClientRect());
    const down = boxes(found.filter((thing) => !thing.closest("thead")));
    const across = boxes(found.filter((thing) => !thing.closest(".gc-grid tr > :first-child") && !thing.matches("tr")));
    pane.scrollTop += distance(down.map((box) => [box.top, box.bottom]), top, view.top + pane.clientHeight);
    pane.scrollLeft += distance(across.map((box) => [box.left, box.right]), left, view.left + pane.clientWidth);
  }

  // How far to scroll to centre all the spans or, if they cannot fit, the last; 0 if they are in view.
  function distance(spans, from, to) {
    if (!spans.length) return 0;
    const all = spans.reduce(([a, b], [start, end]) => [Math.min(a, start), Math.max(b, end)]);
    const [start, end] = all[1] - all[0] <= to - from ? all : spans.at(-1);
    if (start >= from - 1 && end <= to + 1) return 0;
    return start - from - Math.max(0, (to - from - (end - start)) / 2);
  }

  function pause(scene) {
    clearTimeout(scene.timer);
    scene.timer = null;
    put(scene.find("[data-go=play]"), "aria-pressed", null);
  }

  function playFrom(scene, number) {
    go(scene, number);
    if (scene.at === scene.steps.length || !scene.element.isConnected) return pause(scene);
    put(scene.find("[data-go=play]"), "aria-pressed", "true");
    const timeToRead = Math.min(700 + 22 * scene.steps[scene.at - 1][0].length, 4000);
    scene.timer = setTimeout(() => playFrom(scene, scene.at + 1), timeToRead);
  }

  function press(scene, name) {
    const { at, timer, steps: { length } } = scene;
    pause(scene);
    if (name !== "play") go(scene, { first: 1, back: at - 1, next: at + 1, last: length }[name]);
    else if (timer === null) playFrom(scene, at === length ? 1 : at + 1);
  }

  function point(scene, piece) {
    const keys = new Set(piece?.dataset.pointsAt.split(" "));
    for (const thing of scene.things) thing.toggleAttribute("data-pointed", keys.has(thing.dataset.key));
    for (const pane of piece ? panesOf(scene) : []) {
      if (!pane.contains(piece)) reveal(pane, "[data-pointed]");
    }
  }

  function filter(box) {
    const words = box.value.toLowerCase().split(/\s+/).filter(Boolean);
    const rows = [...box.closest(".gc-panel").querySelectorAll("tbody tr")];
    for (const row of rows) {
      const text = [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase();
      row.hidden = !words.every((word) => text.includes(word));
    }
    const shown = rows.filter((row) => !row.hidden).length;
    box.previousSibling.textContent = words.length ? `${shown} of ${rows.length}` : "";
  }

  // Capturing at the window, we hear of a key before JupyterLab's shortcuts do.
  const on = (type, selector, act) =>
    addEventListener(type, (event) => {
      const target = event.target.closest?.(selector), element = target?.closest(SCENE);
      if (element) act(sceneOf(element), target, event);
    }, true);

  on("click", "[data-go]", (scene, button, { detail: clicks }) => {
    press(scene, button.dataset.go);
    if (clicks) scene.element.focus({ preventScroll: true }); // so that Space plays
  });
  on("input", ".gc-slider input", (scene, slider) => {
    pause(scene);
    go(scene, slider.valueAsNumber);
  });
  on("input", ".gc-search input", (scene, box) => filter(box));
  for (const type of ["pointerover", "focusin"]) on(type, "[data-points-at]", point);
  for (const type of ["pointerout", "focusout"]) on(type, "[data-points-at]", (scene) => point(scene));
  // The stylesheet starts an animation whenever a player comes onto the page.
  on("animationstart", ".gc-player", revealMarks);

  const KEYS = { Home: "first", ArrowLeft: "back", " ": "play", ArrowRight: "next", End: "last" };
  on("keydown", "*", (scene, target, event) => {
    const { key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
    if (target.matches(".gc-search input")) return;
    const button = (key === "Enter" || key === " ") && target.dataset.go;
    const name = scene.steps.length && (button || KEYS[key]);
    // Up and down are left to the browser, to move the slider or to scroll a panel.
    if (name || (key.startsWith("Arrow") && target !== scene.element)) event.stopPropagation();
    if (!name) return;
    event.preventDefault();
    press(scene, name);
  });
})();
