// Fades a panel's result whenever it may not answer the controls above it, and says why.
// The browser decides, since a kernel that is busy or gone cannot.

const PATIENCE_MS = 4000;
const BOXES = "textarea, input[type=text], input[type=number]";
const CONTROLS = "input, textarea, select, button, .noUi-handle";
const TYPING = "Press Enter, or click outside the box, to bring this up to date.";
const SILENT =
  "The kernel has not answered, so this may be out of date. " +
  "If it was restarted, run the notebook again.";
const GONE = "This notebook has lost its kernel. To use the controls, run the notebook again.";

function render({ model, el }) {
  const listening = new AbortController();
  let panel = null;
  let sent = 0;
  let answered = 0;
  let silent = false;
  let typing = false;
  let gone = false;
  let timer;

  function show() {
    const working = model.get("working");
    const waiting = answered < sent;
    let text = "";
    if (typing) text = TYPING;
    else if (working) text = "Working…";
    else if (waiting) text = silent ? SILENT : "Working…";
    if (working && waiting && silent) text = "Still working. If the kernel was restarted, run the notebook again.";
    if (gone) text = GONE;
    el.textContent = text;
    panel?.classList.toggle("bal-stale", Boolean(text));
  }

  // The kernel answers in order, so the answer comes once it has dealt with the change.
  function ping() {
    if (answered === sent) {
      timer = setTimeout(() => {
        silent = true;
        show();
      }, PATIENCE_MS);
    }
    sent += 1;
    show();
    setTimeout(() => model.send({ view, count: sent }));
  }

  const view = Math.random();
  model.on("change:working", show);
  // ipywidgets fires this when the kernel restarts or its connection drops. A reply revives it.
  model.on("comm_live_update", () => {
    panel = el.closest(".bal-panel");
    gone = true;
    ping();
  });
  model.on("msg:custom", (answer) => {
    if (answer.view !== view) return;
    answered = answer.count;
    gone = false;
    if (answered === sent) {
      clearTimeout(timer);
      silent = false;
    }
    show();
  });

  function listen(kind, action) {
    const heard = (event) => {
      panel = el.closest(".bal-panel");
      if (panel?.contains(event.target)) action(event);
    };
    document.addEventListener(kind, heard, { capture: true, signal: listening.signal });
  }

  listen("input", ({ target }) => {
    typing = target.matches(BOXES) && !target.closest(".bal-live");
    show();
  });
  listen("keyup", ({ key, target }) => {
    if (key === "Enter" && !target.matches("textarea")) typing = false;
    if (target.matches(CONTROLS)) ping();
  });
  for (const kind of ["change", "focusout"]) {
    listen(kind, () => {
      typing = false;
      ping();
    });
  }
  listen("pointerdown", ({ target }) => {
    // A drag may end anywhere on the page.
    if (target.closest("button, .widget-slider")) {
      document.addEventListener("pointerup", ping, { once: true, capture: true });
    }
  });
  return () => listening.abort();
}

export default { render };
