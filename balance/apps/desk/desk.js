// The desk's frame. The kernel holds all the state, and posts the named parts that changed.

const FADE_MS = 400;
const EXPLAIN_MS = 3000;
const KERNEL_TROUBLE = {
  busy: "Waiting for the kernel, so the figures are out of date. If it was restarted, run this cell again: any draft will be offered back.",
  lost: "This desk has lost its kernel, and takes no more edits. Run this cell again (or Run All): any draft will be offered back.",
};

// A busy or dead kernel must not leave old figures looking current.
function kernelWatch(root, body) {
  const node = make("div.message.ask.kernel", { role: "alert", hidden: true });
  let timers = [];

  function show(trouble) {
    Object.assign(node, { hidden: !trouble, textContent: KERNEL_TROUBLE[trouble] ?? "" });
    body.inert = trouble === "lost";
    root.classList.toggle("lost", trouble === "lost");
    root.classList.toggle("faded", Boolean(trouble));
  }

  function stopWaiting(trouble) {
    timers.forEach(clearTimeout);
    timers = [];
    show(trouble);
  }

  function waiting(unheard) {
    root.dataset.waiting = unheard;
    if (!unheard) stopWaiting(null);
    else if (!timers.length && !body.inert) {
      timers = [setTimeout(() => root.classList.add("faded"), FADE_MS), setTimeout(() => show("busy"), EXPLAIN_MS)];
    }
  }
  return { node, waiting, lost: () => stopWaiting("lost") };
}

function render({ model, el }) {
  const view = Math.random().toString(36).slice(2);
  const desk = {
    parts: new Map(), turn: 0, heard: 0,
    order(order) {
      kernel.waiting(true);
      try {
        model.send({ ...order, view, turn: ++desk.turn });
      } catch {
        kernel.lost();
      }
      return desk.turn;
    },
  };
  const open = () => desk.order({ do: "open" });
  const top = [barPane(desk), savePane(desk), messagePane(desk, "offer"), proposalPane(desk), messagePane(desk, "notice")];
  const editors = [messagePane(desk, "warnings"), rulesPane(desk), scriptsPane(desk), tablesPane(desk), rosterPane(desk)];
  const results = resultsPane(desk);
  const nodes = (panes) => panes.map((pane) => pane.node);
  const body = make("div.body", {}, ...nodes(top), make("div.halves", {}, make("div.edit", {}, ...nodes(editors)), results.node));
  const root = make("div.bal.desk.mathjax_ignore.opening",
    // Without both, typing "dd" could delete the cell, and Enter would move to its code.
    { "data-lm-suppress-shortcuts": "true", onkeydown: (event) => event.stopPropagation() });
  const kernel = kernelWatch(root, body);
  root.append(make("p.note.unopened", {}, "Opening the desk. If it stays shut, run this cell again."), kernel.node, body);

  function receive({ changed, gone, whole }) {
    if (!whole && !desk.parts.size) return;
    const names = new Set([...Object.keys(changed), ...gone, ...(whole ? desk.parts.keys() : [])]);
    if (whole) desk.parts.clear();
    gone.forEach((name) => desk.parts.delete(name));
    Object.entries(changed).forEach(([name, part]) => desk.parts.set(name, part));
    desk.heard = desk.parts.get("heard")[view] ?? 0;
    root.classList.remove("opening");
    kernel.waiting(desk.heard < desk.turn);
    [...top, ...editors, results].forEach((pane) => pane.draw(names));
  }

  // ipywidgets fires this when the kernel restarts or its connection drops. A reply revives the desk.
  function connectionChanged() {
    kernel.lost();
    open();
  }

  model.on("msg:custom", receive);
  model.on("comm_live_update", connectionChanged);
  el.append(root);
  open();
  return () => {
    model.off("msg:custom", receive);
    model.off("comm_live_update", connectionChanged);
  };
}

export default { render };
