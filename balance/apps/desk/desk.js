// The desk's frame. The kernel holds all the state, and posts the named parts that changed.

const FADE_MS = 400;

function button(desk, text, order, kind = "") {
  return make(`button.${kind}`, { onclick: () => desk.order(order) }, text);
}

function barPane(desk) {
  const [title, state] = [make("b"), make("span.soft.state")];
  const [undo, redo, reset] = ["Undo", "Redo", "Reset"].map((text) => button(desk, text, { do: text.toLowerCase() }));
  const retune = button(desk, "Re-tune", { do: "retune" }, "primary");
  const keep = make("input", { type: "checkbox", onchange: () => desk.order({ do: "keep", edits: keep.checked }) });
  const save = () => desk.order({ do: "save", name: name.value });
  const name = make("input.variant", {
    type: "text", placeholder: "variant name", "aria-label": "Variant name", spellcheck: false,
    onkeydown: (event) => event.key === "Enter" && save(),
  });
  const node = make("div.bar", {},
    make("span.heading", {}, title, state),
    make("span.set", {}, undo, redo, reset),
    make("span.set", {}, retune, make("label", { title: "Re-tune leaves the stats that you typed alone" }, keep, "Keep my edits")),
    make("span.set", {}, name, make("button", { onclick: save }, "Save as variant")));

  function draw() {
    const bar = desk.parts.get("bar");
    Object.assign(title, { textContent: bar.title, title: bar.title });
    state.textContent = bar.state;
    Object.assign(undo, { disabled: !bar.undo, title: bar.undo && `Undo ${bar.undo}` });
    Object.assign(redo, { disabled: !bar.redo, title: bar.redo && `Redo ${bar.redo}` });
    reset.disabled = !bar.reset;
    if (desk.heard === desk.turn) keep.checked = bar.keep;
    retune.disabled = Boolean(desk.parts.get("proposal")?.running);
  }
  return { node, draw };
}

function noticePane(desk) {
  const node = make("div.notice", { role: "status", hidden: true });

  function draw(changed) {
    if (!changed.has("notice")) return;
    const { text, tone, overwrite } = desk.parts.get("notice");
    Object.assign(node, { hidden: !text, className: `notice ${tone ?? ""}` });
    node.replaceChildren(make("span", {}, text));
    if (overwrite) node.append(button(desk, "Overwrite", { do: "save", name: overwrite, overwrite: true }));
    node.append(button(desk, overwrite ? "Cancel" : "Close", { do: "dismiss" }));
  }
  return { node, draw };
}

function proposalPane(desk) {
  const node = make("section.proposal", { hidden: true });
  const progress = make("span.progress", { role: "status" });
  const stop = button(desk, "Stop", { do: "stop" });
  const working = make("header", {}, make("b", {}, "Re-tuning"), make("i.spinner"), progress, stop);

  function draw(changed) {
    if (!changed.has("proposal")) return;
    const part = desk.parts.get("proposal");
    node.hidden = !part;
    if (!part) return node.replaceChildren();
    if (part.running) {
      progress.textContent = part.progress;
      stop.textContent = part.stopping ? "Stopping…" : "Stop";
      stop.disabled = part.stopping;
      // Stop stays the same element, or a click that spans two posts would be lost.
      if (!working.isConnected) node.replaceChildren(working);
      return;
    }
    const options = part.options.map((text, option) => {
      const tab = button(desk, text, { do: "choose", option }, "tab");
      tab.setAttribute("aria-selected", option === part.chosen);
      return tab;
    });
    const choices = make("span.set", {}, part.apply && button(desk, "Apply", { do: "apply" }, "primary"),
      button(desk, part.apply ? "Discard" : "Close", { do: "discard" }));
    node.replaceChildren(
      make("header", {}, make("b", {}, "Preview"), ...options, choices),
      // The kernel's card renderer has escaped this.
      make("div.preview", {}, part.fault && make("p.bad", {}, part.fault), make("div", { innerHTML: part.html }),
        part.kept && make("p.note", {}, part.kept)));
  }
  return { node, draw };
}

function render({ model, el }) {
  const view = Math.random().toString(36).slice(2);
  const desk = {
    parts: new Map(), turn: 0, heard: 0,
    order(order) {
      model.send({ ...order, view, turn: ++desk.turn });
      waiting(true);
      return desk.turn;
    },
  };
  const panes = [barPane, noticePane, proposalPane, rulesPane, rosterPane, claimsPane, chartsPane].map((pane) => pane(desk));
  const [bar, notice, proposal, rules, roster, claims, charts] = panes.map((pane) => pane.node);
  const root = make("div.bal.desk.mathjax_ignore.opening",
    // Without both, typing "dd" could delete the cell, and Enter would move to its code.
    { "data-lm-suppress-shortcuts": "true", onkeydown: (event) => event.stopPropagation() },
    make("p.note.unopened", {}, "Opening the desk. If it stays shut, run this cell again."),
    bar, notice, proposal,
    make("div.halves", {}, make("div.edit", {}, rules, roster), make("div.live", {}, claims, charts)));

  // A busy or dead kernel must not leave old figures looking current.
  let fade = null;
  function waiting(unheard) {
    root.dataset.waiting = unheard;
    if (unheard) fade ??= setTimeout(() => root.classList.add("faded"), FADE_MS);
    else {
      clearTimeout(fade);
      fade = null;
      root.classList.remove("faded");
    }
  }

  function receive({ changed, gone, whole }) {
    if (!whole && !desk.parts.size) return;
    const names = new Set([...Object.keys(changed), ...gone, ...(whole ? desk.parts.keys() : [])]);
    if (whole) desk.parts.clear();
    gone.forEach((name) => desk.parts.delete(name));
    Object.entries(changed).forEach(([name, part]) => desk.parts.set(name, part));
    desk.heard = desk.parts.get("heard")[view] ?? 0;
    root.classList.remove("opening");
    waiting(desk.heard < desk.turn);
    panes.forEach((pane) => pane.draw(names));
  }

  model.on("msg:custom", receive);
  el.append(root);
  desk.order({ do: "open" });
  return () => model.off("msg:custom", receive);
}

export default { render };
