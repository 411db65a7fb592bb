// Above the two halves: the toolbar, the messages and the re-tune.

function button(desk, text, order, kind = "") {
  return make(`button.${kind}`, { onclick: () => desk.order(order) }, text);
}

function barPane(desk) {
  const [title, state] = [make("b"), make("span.soft.state")];
  const [undo, redo, reset] = ["Undo", "Redo", "Reset"].map((text) => button(desk, text, { do: text.toLowerCase() }));
  const retune = button(desk, "Re-tune", { do: "retune" }, "primary");
  const keep = make("input", { type: "checkbox", onchange: () => desk.order({ do: "keep", edits: keep.checked }) });
  const aim = make("select.aim", { "aria-label": "Aim of the re-tune", onchange: () => desk.order({ do: "aim", least: aim.value === "least" }) },
    make("option", { value: "matchups" }, "to keep matchups"), make("option", { value: "least" }, "by the least change"));
  const keeping = make("label", { title: "Re-tune leaves the stats that you typed alone" }, keep, "Keep my edits");
  const node = make("div.bar", {},
    make("span.heading", {}, title, state),
    make("span.set", {}, undo, redo, reset),
    make("span.set", {}, retune, aim, keeping));

  function draw() {
    const bar = desk.parts.get("bar");
    Object.assign(title, { textContent: bar.title, title: bar.title });
    state.textContent = desk.parts.get("saved").counts;
    Object.assign(undo, { disabled: !bar.undo, title: bar.undo && `Undo ${bar.undo}` });
    Object.assign(redo, { disabled: !bar.redo, title: bar.redo && `Redo ${bar.redo}` });
    reset.disabled = !bar.reset;
    if (desk.heard === desk.turn) {
      keep.checked = bar.keep;
      aim.value = bar.least ? "least" : "matchups";
    }
    // Keeping matchups never undoes an edit, so it has no use for the choice.
    keeping.style.display = bar.least ? "" : "none";
    retune.disabled = Boolean(desk.parts.get("proposal")?.running);
  }
  return { node, draw };
}

function savePane(desk) {
  const save = () => desk.order({ do: "save", name: name.value, says: says.value });
  const field = (kind, label, placeholder) => make(`input.${kind}`, {
    type: "text", placeholder, "aria-label": label, autocomplete: "off",
    onkeydown(event) {
      if (event.key === "Enter" && !event.isComposing) save();
    },
    // A question about saving holds the name and description as they were.
    oninput() {
      if (desk.parts.get("notice").tone === "ask") desk.order({ do: "dismiss" });
    },
  });
  const name = field("variant", "Variant name", "variant name");
  const says = field("description", "Variant description", "what it changes, and why (optional)");
  const status = make("span.badge", { role: "status" });
  const node = make("div.bar.save", {}, make("span.saved", {}, status), name, says,
    make("button", { onclick: save }, "Save as variant"));

  function draw() {
    const { tone, text, tip } = desk.parts.get("saved");
    Object.assign(status, { className: `badge ${tone}`, textContent: text, title: tip });
  }
  return { node, draw };
}

// A line of text from the part of this name, with the buttons that answer it.
function messagePane(desk, name) {
  const node = make("div", { role: "status", hidden: true });

  function draw(changed) {
    if (!changed.has(name)) return;
    const { text, tone, buttons = [] } = desk.parts.get(name);
    Object.assign(node, { hidden: !text, className: `message ${name} ${tone ?? ""}` });
    node.replaceChildren(make("span", {}, text), ...buttons.map(([label, order]) => button(desk, label, order)));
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
    if (part.outdated) {
      const choices = make("span.set", {}, button(desk, "Re-tune again", { do: "retune" }), button(desk, "Close", { do: "discard" }));
      return node.replaceChildren(make("header", {}, make("b", {}, "Out of date"), make("span.why", { role: "status" }, part.outdated), choices));
    }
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
