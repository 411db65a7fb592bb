// The live half of the desk: claims, matchups and power.

const MOST_ROWS = 150;

function claimRow(row) {
  const figure = row.group === "pending" ? "…" : row.value;
  const detail = [row.law && "Law", row.stated, row.was && `was ${row.was}`, row.note];
  return make(`div.claim.is-${row.group}`, { title: row.tip ?? "", "data-claim": row.id },
    make("div.says", {}, row.says, make("small", {}, detail.filter(Boolean).join(" · "))),
    make("div.figure", {}, make(`span.${row.mark ?? ""}`, {}, figure),
      row.margin && make("small", {}, row.margin.startsWith("off") ? row.margin : `margin ${row.margin}`)));
}

function claimsPane(desk) {
  const tally = make("span.tally", { role: "status" });
  const search = make("input.search", {
    type: "search", placeholder: "Filter claims", "aria-label": "Filter claims", oninput: () => list(),
  });
  const holding = make("div.soft.holding");
  const body = make("div.list");
  const summary = make("section.summary", {}, make("header", {}, make("b", {}, "Claims"), tally, search), holding);
  const folds = new Map();
  const drawn = new WeakMap();
  const isRow = (name) => name.startsWith("claim ") || name.startsWith("law ");

  function fold(group, open) {
    if (!folds.has(group)) {
      const inside = [make("summary"), make("div")];
      folds.set(group, make(`details.is-${group}`, { open, ontoggle: () => list() }, ...inside));
      body.append(folds.get(group));
    }
    return folds.get(group);
  }

  function list() {
    const wanted = search.value.trim().toLowerCase();
    const rows = [...desk.parts].filter(([name]) => isRow(name)).map(([, row]) => row)
      .filter((row) => `${row.says} ${row.id}`.toLowerCase().includes(wanted))
      .sort((first, second) => first.place - second.place);
    for (const [group, heading, open] of desk.parts.get("groups") ?? []) {
      const own = rows.filter((row) => row.group === group);
      const details = fold(group, open);
      const shown = details.open ? own.slice(0, MOST_ROWS) : [];
      shown.forEach((row) => drawn.has(row) || drawn.set(row, claimRow(row)));
      const nodes = shown.map((row) => drawn.get(row));
      if (details.open && own.length > MOST_ROWS) {
        nodes.push(make("p.note", {}, `${own.length - MOST_ROWS} more: use the filter to find them.`));
      }
      details.hidden = !own.length;
      details.firstChild.textContent = `${heading} (${own.length})`;
      // Rows that have not changed stay put, so the browser need not lay them out again.
      const inside = details.lastChild;
      [...inside.children].forEach((old) => nodes.includes(old) || old.remove());
      nodes.forEach((one, place) => one.parentNode || inside.insertBefore(one, inside.children[place] ?? null));
    }
  }

  function draw(changed) {
    if (changed.has("tally")) {
      const part = desk.parts.get("tally");
      tally.replaceChildren(...part.badges.map(([tone, text]) => make(`span.badge.${tone}`, {}, text)));
      holding.textContent = part.holding;
    }
    if ([...changed].some(isRow)) list();
  }
  return { node: make("div.claims", {}, body), summary, search, draw };
}

function matchupsPane(desk) {
  const conditions = make("div.conditions");
  const matrix = make("div.matrix");
  const key = make("div.key", {}, "Row attacks column: chance to win, in percent. A notch marks one that has moved. " +
    "Only underlined ones are free of assumed values. A blank is an attack that the rules forbid.");
  const cells = new Map();

  function build(units) {
    cells.clear();
    const head = units.map(([, name]) => make("th", { title: name }, make("span", {}, name)));
    const rows = units.map(([attacker, name]) => make("tr", {}, make("th", { title: name }, name),
      ...units.map(([defender, other]) => {
        const cell = make("td", { "data-duel": `${attacker} ${defender}` });
        cells.set(`duel ${attacker} ${defender}`, [cell, `${name} attacks ${other}`]);
        return cell;
      })));
    const table = make("table", {}, make("thead", {}, make("tr", {}, make("th"), ...head)), make("tbody", {}, ...rows));
    table.style.minWidth = `${80 + 16 * units.length}px`;
    table.style.maxWidth = `${96 + 40 * units.length}px`;
    matrix.replaceChildren(table);
  }

  function tick() {
    desk.order({ do: "look", when: [...conditions.querySelectorAll(":checked")].map((box) => box.value) });
  }

  function draw(changed) {
    if (changed.has("conditions")) {
      const known = desk.parts.get("conditions");
      if (!conditions.children.length) {
        conditions.append(...known.map(([name, says]) =>
          make("label", { title: says }, make("input", { type: "checkbox", value: name, onchange: tick }), name)));
      }
      conditions.querySelectorAll("input").forEach((box, place) => (box.checked = known[place][2]));
    }
    if (changed.has("matrix")) build(desk.parts.get("matrix"));
    for (const name of changed.has("matrix") ? cells.keys() : changed) {
      if (!cells.has(name)) continue;
      const [cell, pairing] = cells.get(name);
      const [text, colour, kinds, tip] = desk.parts.get(name);
      Object.assign(cell, { textContent: text, title: `${pairing}: ${tip}` });
      cell.className = `${kinds} ${colour ? "shaded" : ""} ${text.length > 2 ? "long" : ""}`;
      cell.style.backgroundColor = colour;
    }
  }
  return { node: make("div.matchups", {}, conditions, matrix, key), draw };
}

function powerPane(desk) {
  const node = make("div.power");

  function draw(changed) {
    if (!changed.has("power")) return;
    const units = desk.parts.get("power");
    if (!units) return node.replaceChildren(make("p.note", {}, "This game has no power index."));
    const edge = 1.04 * Math.max(1, ...units.flatMap((unit) => [unit.index ?? 0, unit.ceiling ?? 0]));
    const along = (value) => `${(100 * Math.max(value, 0)) / edge}%`;
    node.replaceChildren(...units.flatMap((unit, place) => {
      const limit = units.find((other) => other.tier === unit.tier && other.limit)?.limit;
      const heading = unit.tier !== units[place - 1]?.tier &&
        make("div.tier", {}, `Tier ${unit.tier}`, limit && make("span.soft", {}, ` ceiling ${limit}`));
      const bar = make(`i.length.${unit.mark ?? ""}`, { style: `width:${along(unit.index ?? 0)}` });
      const ceiling = unit.limit && make(`i.ceiling.${unit.guessed ? "guessed" : ""}`, { style: `left:${along(unit.ceiling)}` });
      const row = make(`div.unit.${unit.over ? "over" : ""}`, { title: unit.tip, "data-power": unit.id },
        make("span.name", {}, unit.name), make("span.track", {}, bar, ceiling),
        make(`span.index.${unit.mark ?? ""}`, {}, unit.text, unit.over && " over"));
      return heading ? [heading, row] : [row];
    }));
  }
  return { node, draw };
}

// The tally is always in view. The style sheet shows more than one pane where there is room.
function resultsPane(desk) {
  const claims = claimsPane(desk);
  const panes = { Claims: claims, Matchups: matchupsPane(desk), Power: powerPane(desk) };
  const tabs = Object.keys(panes).map((name) => make("button.tab", { role: "tab", "data-tab": name, onclick: () => show(name) }, name));
  const over = make("span.badge.fails");
  const node = make("div.live", {}, claims.summary, make("header.tabs", { role: "tablist" }, ...tabs, over),
    claims.node, make("div.panes", {}, panes.Matchups.node, panes.Power.node));

  function show(chosen) {
    node.dataset.tab = chosen;
    tabs.forEach((tab) => tab.setAttribute("aria-selected", tab.dataset.tab === chosen));
  }

  function draw(changed) {
    Object.values(panes).forEach((pane) => pane.draw(changed));
    const count = (desk.parts.get("power") ?? []).filter((unit) => unit.over).length;
    Object.assign(over, { hidden: !count, textContent: `${count} over the ceiling` });
  }
  // In a tall window the claims have a place of their own, and no tab.
  const tall = matchMedia("(min-height: 901px)");
  claims.search.addEventListener("input", () => tall.matches || show("Claims"));
  const showFirst = () => show(tall.matches ? "Matchups" : "Claims");
  tall.addEventListener("change", showFirst);
  showFirst();
  return { node, draw };
}
