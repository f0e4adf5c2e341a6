// The debugger's face. Python draws each pane into a hidden widget, and this puts them in place
// all at once, so that nothing flickers or loses its scrolling. Commands go back in a hidden field.
(() => {
  if (window.glassccDebuggers) return;
  window.glassccDebuggers = true;
  const states = new WeakMap();
  const stateOf = (root) => {
    if (!states.has(root)) states.set(root, { sent: 0, unheard: [], drawn: {}, places: {} });
    return states.get(root);
  };
  const on = (event, selector, act) =>
    window.addEventListener(event, (happening) => {
      const target = happening.target.closest?.(selector);
      const root = target?.closest(".gc-debugger");
      if (root) act(root, target, happening);
    }, true);

  // While the kernel is busy, only a field's latest text is kept. So commands are numbered, and
  // the field holds all that have not been answered.
  function send(root, name, argument = "") {
    const state = stateOf(root);
    if (name === "seek" && state.unheard.at(-1)?.[1] === "seek") state.unheard.pop();
    state.unheard.push([++state.sent, name, String(argument)]);
    const field = root.querySelector(".gc-debugger-commands input");
    field.value = JSON.stringify(state.unheard);
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }

  // Scroll no more than is needed, and leave a little room to see what comes next.
  function reveal(pane, things) {
    if (!things.length) return;
    const frame = pane.getBoundingClientRect();
    const top = Math.min(...things.map((thing) => thing.getBoundingClientRect().top));
    const bottom = Math.max(...things.map((thing) => thing.getBoundingClientRect().bottom));
    const room = Math.max(0, Math.min(36, (pane.clientHeight - (bottom - top)) / 2));
    const above = top - room - frame.top;
    const below = bottom + room - frame.top - pane.clientHeight;
    if (above < 0 && below > 0) return; // it is taller than the pane, and fills it already
    pane.scrollTop += above < 0 ? above : Math.max(0, Math.min(above, below));
  }

  function update(root) {
    const state = stateOf(root);
    const face = root.querySelector(".gc-debug");
    const news = root.querySelector(".gc-debugger-news [data-heard]");
    if (!face || !news) return;
    const { heard, time, furthest, pressed, running, waiting, idle } = news.dataset;
    for (const fresh of news.children) {
      const name = fresh.dataset.part;
      const part = face.querySelector(`[data-part="${name}"]`);
      const changed = state.drawn[name] !== fresh.innerHTML;
      if (changed) part.innerHTML = state.drawn[name] = fresh.innerHTML;
      // Setting a breakpoint is no reason to scroll away from it.
      if (state.places[name] !== time) reveal(part, [...part.querySelectorAll("[data-here]")]);
      state.places[name] = time;
    }
    state.sent = Math.max(state.sent, Number(heard));
    state.unheard = state.unheard.filter(([number]) => number > Number(heard));

    const slider = face.querySelector("[type=range]");
    if (!state.isSliding) slider.max = furthest;
    if (!state.isSliding && !state.unheard.length) slider.value = time;
    for (const button of face.querySelectorAll("[data-do]")) {
      button.setAttribute("aria-disabled", idle.split(",").includes(button.dataset.do));
      button.ariaPressed = pressed.split(",").includes(button.dataset.do) || null;
    }
    const typing = face.querySelector(".gc-debug-typing");
    const hadFocus = face.contains(document.activeElement);
    if (typing.hidden === Boolean(waiting)) {
      typing.hidden = !waiting;
      if (hadFocus) (waiting ? typing.querySelector("input") : face).focus({ preventScroll: true });
      face.querySelector("[data-part=console]").scrollTop = 1e9;
    }
    // A run goes a slice at a time, and the kernel is free between slices to hear Pause.
    if (running && !state.unheard.length) send(root, "more");
  }

  // The stylesheet animates a face as it appears, which is how we hear of it.
  on("animationstart", ".gc-debug", (root, face) => {
    const state = stateOf(root);
    state.places = {}; // a cell that has been out of sight may have lost its scrolling
    if (state.face === face) return update(root);
    Object.assign(state, { face, drawn: {} });
    new MutationObserver((changes) => {
      if (changes.some(({ target }) => !face.contains(target))) update(root);
    }).observe(root, { childList: true, subtree: true });
    update(root);
  });

  function perform(root, name) {
    const field = root.querySelector(".gc-debug-typing input");
    if (name === "type" || (name === "end of input" && field.value)) send(root, "type", field.value);
    if (name !== "type") send(root, name);
    if (name === "type" || name === "end of input") field.value = "";
  }
  on("click", "[data-do]", (root, button) => perform(root, button.dataset.do));
  on("click", "[data-break]", (root, line) => {
    if (getSelection().isCollapsed) send(root, "break", line.dataset.break);
  });
  on("click", "[data-watch]", (root, thing) => send(root, "watch", thing.dataset.watch));
  on("input", "[type=range]", (root, slider) => send(root, "seek", slider.value));
  on("pointerdown", "[type=range]", (root) => {
    stateOf(root).isSliding = true;
    const release = () => (stateOf(root).isSliding = false);
    for (const event of ["pointerup", "pointercancel"]) addEventListener(event, release, { once: true });
  });
  // A notebook gives the focus to the cell that is clicked, but the keys are meant for us.
  on("click", ".gc-debug", (root, face, { target }) => {
    const field = target.closest("input") ?? face.querySelector(".gc-debug-typing:not([hidden]) input");
    if (getSelection().isCollapsed) (target.closest("input, button") ?? face).focus({ preventScroll: true });
    if (target.closest("[data-part=console]")) field?.focus({ preventScroll: true });
  });

  on("keydown", ".gc-debug", (root, face, press) => {
    if (press.ctrlKey || press.metaKey || press.altKey || press.isComposing) return;
    const key = (press.shiftKey ? "shift+" : "") + press.key.toLowerCase();
    const buttons = [...face.querySelectorAll("[data-do]")];
    let name = buttons.find((button) => button.dataset.key === key)?.dataset.do;
    if (press.target.matches(".gc-debug-typing input")) name = key === "enter" && "type";
    else if (key === "enter" || key === " ") name = press.target.dataset.do;
    if (!name) return;
    press.preventDefault();
    press.stopPropagation();
    // A key that is held down must not run ahead of the kernel.
    if (!press.repeat || !stateOf(root).unheard.length) perform(root, name);
  });
})();
