// The editable half of the desk: the rules and the roster.

// Children that are strings become text nodes, so a user's text is never markup.
function make(spec, props = {}, ...children) {
  const [tag, ...classes] = spec.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ").trim();
  for (const [key, value] of Object.entries(props)) {
    if (key.includes("-") || key === "role") node.setAttribute(key, value);
    else node[key] = value;
  }
  node.append(...children.filter((child) => child || child === 0));
  return node;
}

// One value in a box. `desk.order` returns a turn, and `desk.heard` is the last one answered.
class Entry {
  constructor(desk, path, label, { formula = false, tick = false, unit = null, lockable = Boolean(unit), reasons }) {
    Object.assign(this, { desk, path, label, unit, reasons, typing: false, turn: 0 });
    this.input = make("input", {
      type: "text", spellcheck: false, autocomplete: "off", inputMode: formula ? "text" : "numeric",
      "data-path": path, "aria-label": label,
      oninput: () => (this.typing = true),
      onfocus: () => formula || this.input.select(),
      onblur: () => this.commit(),
      onkeydown: (event) => this.press(event),
    });
    if (tick) Object.assign(this.input, { type: "checkbox", onchange: () => this.commit() });
    this.sign = make("span.sign");
    this.proposed = make("span.proposed");
    this.reason = make("div.reason", { role: "alert", "data-for": path });
    this.lock = !lockable ? null : lockButton(`Lock ${label} against re-tuning`, path, desk);
    this.node = make("span.entry", {}, this.lock, this.input, this.sign, this.proposed);
  }

  get part() {
    return this.desk.parts.get(`entry ${this.path}`);
  }

  commit(again = false) {
    if (!this.typing && !(again && this.part?.refused)) return;
    this.typing = false;
    const text = this.input.type === "checkbox" ? String(this.input.checked) : this.input.value;
    this.turn = this.desk.order({ do: "enter", path: this.path, text });
  }

  press(event) {
    if (event.isComposing) return;
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const command = event.ctrlKey || event.metaKey;
    if (event.key === "Enter") {
      this.commit(true);
      if (this.unit) this.input.select();
    } else if (event.key === "Escape") {
      this.typing = false;
      if (this.part.refused) this.turn = this.desk.order({ do: "forget", path: this.path });
      this.draw();
    } else if (step && this.unit) {
      const column = [...this.input.closest("tbody").querySelectorAll("input")].filter(
        (input) => input.closest("td").cellIndex === this.input.closest("td").cellIndex,
      );
      column[column.indexOf(this.input) + step]?.focus();
    } else if (command && event.key.toLowerCase() === "z" && !this.typing) {
      this.desk.order({ do: event.shiftKey ? "redo" : "undo" });
    } else if (event.altKey && event.code === "KeyL" && this.lock) {
      this.desk.order({ do: "lock", target: event.shiftKey ? this.unit : this.path });
    } else return;
    event.preventDefault();
  }

  draw() {
    const { part, input } = this;
    if (!part) return;
    // What is being typed, or is on its way to the kernel, is never written over.
    const settled = !this.typing && this.turn <= this.desk.heard;
    if (settled && input.type === "checkbox") input.checked = part.text === "True";
    else if (settled && input.value !== part.text) {
      input.value = part.text;
      if (this.unit && document.activeElement === input) input.select();
    }
    if (part === this.drawn) return;
    this.drawn = part;
    const proposed = part.proposed !== null;
    const states = { changed: part.changed, locked: part.locked, refused: part.refused, previewed: proposed };
    this.node.className = ["entry", part.mark, ...Object.keys(states).filter((key) => states[key])].join(" ");
    input.title = part.tip;
    input.setAttribute("aria-invalid", Boolean(part.refused));
    this.sign.textContent = part.sign;
    this.proposed.textContent = proposed ? `→${part.proposed}` : "";
    this.lock?.setAttribute("aria-pressed", part.locked);
    this.reason.textContent = part.refused && `${this.label}: ${part.refused}`;
    if (part.refused) this.reasons.append(this.reason);
    else this.reason.remove();
    // A reason must not be hidden in a closed fold.
    if (part.refused || part.changed) this.node.closest("details")?.setAttribute("open", "");
  }
}

function lockButton(title, target, desk) {
  return make("button.lock", {
    title, tabIndex: -1, "aria-label": title, "data-lock": target,
    // Taking the focus would commit a half-typed value, and could move the padlock mid-click.
    onmousedown: (event) => event.preventDefault(),
    onclick: () => desk.order({ do: "lock", target }),
  });
}

function rulesPane(desk) {
  const node = make("section.rules");
  let entries = [];

  function fields(rules) {
    const reasons = make("div.reasons");
    const labelled = rules.map(({ path, label, formula, tick }) => {
      const entry = new Entry(desk, path, label, { formula, tick, reasons });
      entries.push(entry);
      return make(`label.${formula ? "formula" : tick ? "tick" : "number"}`, {}, make("span.name", {}, label), entry.node);
    });
    return [make("div.fields", {}, ...labelled), reasons];
  }

  function draw(changed) {
    if (changed.has("rules") && !entries.length) {
      const rules = desk.parts.get("rules");
      const modifiers = rules.filter((rule) => rule.modifier);
      node.hidden = !rules.length;
      node.append(
        make("header", {}, make("b", {}, "Combat")),
        ...fields(rules.filter((rule) => rule.formula && !rule.modifier)),
        ...fields(rules.filter((rule) => !rule.formula && !rule.modifier)),
      );
      const summary = make("summary", {}, `Modifiers (${modifiers.length})`);
      if (modifiers.length) node.append(make("details.modifiers", {}, summary, ...fields(modifiers)));
    }
    entries.forEach((entry) => entry.draw());
  }
  return { node, draw };
}

function rosterPane(desk) {
  const turn = (by) => () => desk.order({ do: "look", page: desk.parts.get("pager").page + by });
  const search = make("input.search", {
    type: "search", placeholder: "Filter: names, classes", "aria-label": "Filter units",
    title: "Separate several with commas. Matchups and power follow the filter.",
    oninput: () => desk.order({ do: "look", search: search.value }),
  });
  const back = make("button", { onclick: turn(-1), "aria-label": "Previous units" }, "‹");
  const on = make("button", { onclick: turn(1), "aria-label": "Next units" }, "›");
  const span = make("span.soft");
  const pager = make("span.pager", {}, span, back, on);
  const grid = make("div.grid");
  const key = make("div.key", {},
    make("span.assumed", {}, "† assumed"), make("span.edited", {}, "* edited"),
    make("span", {}, "Re-tune leaves locked values alone"));
  const node = make("section.roster", {}, make("header", {}, make("b", {}, "Roster"), pager, search), grid, key);
  let rows = [];
  let built = "";

  function build({ stats, units }) {
    const body = make("tbody");
    rows = units.map(([unit, name]) => {
      const reasons = make("td.reasons", { colSpan: stats.length + 1 });
      const entries = stats.map(
        ([stat, label]) => new Entry(desk, `${unit}.${stat}`, `${name} ${label}`, { unit, reasons }),
      );
      const lock = lockButton(`Lock all of ${name} against re-tuning`, unit, desk);
      const cells = entries.map((entry) => make("td", {}, entry.node));
      body.append(make("tr", {}, make("th", { title: name }, lock, name), ...cells), make("tr", {}, reasons));
      return { lock, entries };
    });
    const labels = stats.map(([, label]) => make("th", {}, make("span", {}, label)));
    const head = make("tr", {}, make("th", {}, "Unit"), ...labels);
    // Many labels fit only on their sides.
    const crowded = stats.length > 9;
    const table = make(crowded ? "table.crowded" : "table", {}, make("thead", {}, head), body);
    const digits = Math.max(...rows.flatMap((row) => row.entries.map((entry) => Math.min(entry.part.text.length, 6))));
    table.style.minWidth = `${112 + Math.max(crowded ? 31 : 39, 13 + 8 * digits) * stats.length}px`;
    grid.replaceChildren(units.length ? table : make("p.note", {}, "No unit matches the filter."));
  }

  function draw(changed) {
    const roster = desk.parts.get("roster");
    if (changed.has("roster") && built !== (built = JSON.stringify(roster))) build(roster);
    if (changed.has("pager")) {
      const part = desk.parts.get("pager");
      if (document.activeElement !== search) search.value = part.search;
      pager.hidden = part.pages < 2;
      span.textContent = part.span;
      back.disabled = part.page === 0;
      on.disabled = part.page === part.pages - 1;
    }
    for (const { lock, entries } of rows) {
      entries.forEach((entry) => entry.draw());
      lock.setAttribute("aria-pressed", entries.every((entry) => entry.part.locked));
    }
  }
  return { node, draw };
}
