// What a designer writes beside the numbers: scripts in multi-line boxes, and tables as grids.

const INDENT = "    ";

class ScriptBox {
  constructor(desk, path, label) {
    Object.assign(this, { desk, path, typing: false, turn: 0 });
    this.input = make("textarea", {
      spellcheck: false, wrap: "off", autocapitalize: "off", "data-path": path, "aria-label": `${label} script`,
      placeholder: path.endsWith("opening") ? "Played once, before the first round" : "",
      oninput: () => { this.typing = true; this.draw(); },
      onscroll: () => (this.gutter.scrollTop = this.input.scrollTop),
      onblur: () => this.commit(),
      onkeydown: (event) => this.press(event),
    });
    this.gutter = make("div.gutter", { "aria-hidden": "true" });
    this.sign = make("span.soft");
    this.reason = make("div.reason", { role: "alert", "data-for": path });
    // Taking the focus would commit the very text that Revert is to drop.
    const button = (name, title, onclick) =>
      make("button", { title, onclick, onmousedown: (event) => event.preventDefault() }, name);
    this.use = button("Use it", "Ctrl+Enter", () => this.commit(true));
    this.revert = button("Revert", "Show the last script that worked", () => this.drop());
    this.node = make("div.script", {},
      make("div.caption", {}, make("span.name", {}, label), this.sign, this.use, this.revert),
      make("div.code", {}, this.gutter, this.input));
  }

  get part() {
    return this.desk.parts.get(`entry ${this.path}`);
  }

  commit(again = false) {
    if (!this.typing && !(again && this.part.refused)) return;
    this.typing = false;
    this.turn = this.desk.order({ do: "enter", path: this.path, text: this.input.value });
  }

  drop() {
    this.typing = false;
    if (this.part.refused) this.turn = this.desk.order({ do: "forget", path: this.path });
    this.draw();
  }

  // Unlike setting the value, this leaves the browser's own undo working.
  replace(start, end, text) {
    this.input.setSelectionRange(start, end);
    document.execCommand(text ? "insertText" : "delete", false, text);
  }

  shiftLines(lineStart, outwards) {
    const { value, selectionStart: start, selectionEnd: end } = this.input;
    const last = end > start && value[end - 1] === "\n" ? end - 1 : end;
    const lineEnd = `${value}\n`.indexOf("\n", last);
    const old = value.slice(lineStart, lineEnd);
    const lines = outwards ? old.replace(/^ {1,4}/gm, "") : old.replace(/^(?=.)/gm, INDENT);
    if (lines === old) return;
    this.replace(lineStart, lineEnd, lines);
    const caret = Math.max(lineStart, start + lines.length - old.length);
    if (start === end) this.input.setSelectionRange(caret, caret);
    else this.input.setSelectionRange(lineStart, lineStart + lines.length);
  }

  press(event) {
    if (event.isComposing) return;
    const { value, selectionStart: start, selectionEnd: end } = this.input;
    const lineStart = value.slice(0, start).lastIndexOf("\n") + 1;
    const before = value.slice(lineStart, start);
    const command = event.ctrlKey || event.metaKey;
    if (event.key === "Enter" && (command || event.shiftKey)) this.commit(true);
    else if (event.key === "Enter") {
      const opensBlock = /:\s*$/.test(before.replace(/#.*/, ""));
      this.replace(start, end, `\n${before.match(/^ */)[0]}${opensBlock ? INDENT : ""}`);
    } else if (event.key === "Tab" && (event.shiftKey || start !== end)) this.shiftLines(lineStart, event.shiftKey);
    else if (event.key === "Tab") this.replace(start, end, INDENT.slice(before.length % INDENT.length));
    else if (event.key === "Backspace" && start === end && /^( {4})+$/.test(before)) this.replace(start - INDENT.length, end, "");
    else if (event.key === "Escape") this.node.closest("details").querySelector("summary").focus();
    else return;
    event.preventDefault();
  }

  draw() {
    const { part, input } = this;
    const settled = !this.typing && this.turn <= this.desk.heard;
    if (settled && input.value.trimEnd() !== part.text.trimEnd()) input.value = part.text.trimEnd();
    const count = input.value.split("\n").length;
    const faulty = settled ? part.lines : [];
    const numbers = `${count} ${faulty}`;
    if (numbers !== this.numbers) {
      this.numbers = numbers;
      input.rows = Math.min(Math.max(count, 2), 12);
      const line = (_, index) => make(faulty.includes(index + 1) ? "div.faulty" : "div", {}, index + 1);
      this.gutter.replaceChildren(...Array.from({ length: count }, line));
      const first = this.gutter.querySelector(".faulty");
      if (first) input.scrollTop = first.offsetTop - input.clientHeight / 2;
      this.gutter.scrollTop = input.scrollTop;
    }
    this.node.classList.toggle("changed", part.changed);
    this.node.classList.toggle("refused", Boolean(part.refused));
    input.setAttribute("aria-invalid", Boolean(part.refused));
    Object.assign(this.sign, { textContent: this.typing ? "not yet in use" : part.sign, title: part.tip });
    this.use.hidden = !this.typing;
    this.revert.hidden = !this.typing && !part.refused;
    this.reason.textContent = part.refused;
    if (part.refused) this.node.append(this.reason);
    else this.reason.remove();
    if (part !== this.drawn && (part.refused || part.changed)) this.node.closest("details").open = true;
    this.drawn = part;
  }
}

function scriptsPane(desk) {
  const node = make("section.scripts", { hidden: true });
  let boxes = [];

  function draw() {
    const scripts = desk.parts.get("scripts");
    if (scripts.length && !boxes.length) {
      boxes = scripts.map(([path, label]) => new ScriptBox(desk, path, label));
      const open = scripts.some(([, , isWritten]) => isWritten);
      const summary = make("summary", {}, open ? "Script" : "Write the round as a script");
      const keys = make("div.key", {}, "Tab indents. Ctrl+Enter, or leaving the box, puts a script to use.");
      node.append(make("details", { open }, summary, ...boxes.map((box) => box.node), keys));
      node.hidden = false;
    }
    boxes.forEach((box) => box.draw());
  }
  return { node, draw };
}

function tablesPane(desk) {
  const node = make("section.tables", { hidden: true });
  const entries = [];

  function grid({ name, columns, rows }, lockable) {
    const reasons = make("div.reasons");
    const body = rows.map(([label, paths]) => {
      const cells = paths.map((path, index) => {
        const says = `${name} ${label} ${paths.length > 1 ? columns[index] : ""}`.trim();
        const entry = new Entry(desk, path, says, { unit: path, lockable: lockable.has(path), reasons });
        entries.push(entry);
        return make("td", { colSpan: paths.length > 1 ? 1 : Math.max(1, columns.length) }, entry.node);
      });
      return make("tr", {}, make("th", { title: label }, label), ...cells);
    });
    const head = make("tr", {}, make("th"), ...columns.map((column) => make("th", { title: column }, column)));
    const table = make("table", {}, columns.length > 0 && make("thead", {}, head), make("tbody", {}, ...body));
    table.style.width = `${112 + 62 * Math.max(1, columns.length)}px`;
    const summary = make("summary", {}, `Table: ${name}`);
    return make("details", { open: rows.length <= 8 }, summary, make("div.grid", {}, table), reasons);
  }

  function draw() {
    const tables = desk.parts.get("tables");
    if (tables.length && node.hidden) {
      const lockable = new Set(desk.parts.get("lockable"));
      node.append(...tables.map((table) => grid(table, lockable)));
      node.hidden = false;
    }
    entries.forEach((entry) => entry.draw());
  }
  return { node, draw };
}
