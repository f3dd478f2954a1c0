// The table of runs, the selected run's parameters, and the verdict. Python wrote every number.

function tableOf(label, headings, rows) {
  const head = element("tr", {}, ...headings.map((text) => element("th", { scope: "col" }, text)));
  const body = element("tbody", {}, ...rows);
  return element("table", { "aria-label": label }, element("thead", {}, head), body);
}

class Readouts {
  constructor(player) {
    this.player = player;
    this.runs = element(".runs");
    this.parameters = element(".parameters");
    this.account = element(".account");
    this.root = element("section.readouts", { tabindex: 0, "aria-label": "Numbers" },
      this.account, this.runs, this.parameters);
    this.lead = element("span.muted");
    this.sentence = element("span.sentence", { role: "status" });
    this.reveal = button("reveal", "Reveal", () => player.reveal());
    this.verdict = element(".verdict", {}, element("p", {}, this.lead, " ", this.sentence), this.reveal);
  }

  // What a run has come to at the cursor. `veil` is what may be said while answers are hidden.
  state(index) {
    const { playback, page: { parts }, place, moment } = this.player;
    const run = playback.runs[index], veil = moment?.runs[index];
    const [cost, ...values] = itemAt(parts[run.rows], place).split(" ");
    let status = run.statuses.findLast(([from]) => from <= place)[1];
    if (veil?.cut && status === "diverged") status = "unfinished";
    const step = grouped(itemAt(wholeNumbers(parts[run.steps]), place));
    return { ...run, solved: true, ...veil, cost, values, status, step };
  }

  show() {
    const { player } = this, { playback, selected } = player;
    this.reveal.hidden = !player.hasSecrets;
    const states = playback.runs.map((_, index) => this.state(index));
    const alone = { ...playback.solution, solved: !player.hiding, values: [], verdict: "There are no runs." };
    const own = states[selected] ?? alone;
    this.root.classList.toggle("runless", own === alone);
    this.runs.hidden = own === alone;
    if (this.builtFor?.[0] !== playback || this.builtFor[1] !== selected) this.build(states, own);
    this.builtFor = [playback, selected];
    states.forEach((state, index) => this.showRun(state, this.rows[index]));
    this.showParameters(own);
    this.showAccount();
    setText(this.lead, states.length > 1 ? `Outcome of ${own.label}` : "Outcome");
    setText(this.sentence, own.verdict);
  }

  build(states, own) {
    const { player } = this, { parts } = player.page;
    const focused = this.rows?.findIndex((row) => row.querySelector("button:focus"));
    this.rows = states.map((state, index) => {
      const box = element("input", {
        type: "checkbox", "aria-label": `Show ${state.label}`,
        onchange: () => player.toggle(state.colour),
      });
      box.checked = !player.unseen.has(state.colour);
      const name = button("name", state.label, () => player.select(index),
        { "aria-pressed": index === player.selected, title: "Show its parameters and outcome" });
      const swatch = element("canvas.swatch", { width: 96, height: 32, "aria-hidden": true });
      const first = element("td", {}, element(".run", {}, element("label", {}, box, swatch), name));
      const cells = [0, 1, 2, 3].map(() => element("td"));
      return element(index === player.selected ? "tr.selected" : "tr", {}, first, ...cells);
    });
    const errors = ["Training RMSE", ...(parts[own.names].includes("Hold-out RMSE") ? ["Hold-out RMSE"] : [""])];
    const headings = ["Run", "Status", "Step", ...(player.page.errors ? errors : ["Cost", "Converges"])];
    this.runs.classList.toggle("errors", player.page.errors);
    this.runs.replaceChildren(tableOf("Runs", headings, this.rows));
    this.rows[focused]?.querySelector("button").focus();

    const symbols = parts[own.symbols];
    this.terms = parts[own.names].map((name, index) => {
      const text = index < symbols.length && !own.scaled ? `${symbols[index]}  ${name}` : name;
      const cells = [0, 1, 2].slice(+!own.scaled).map(() => element("td"));
      return element("tr", {}, element("th", { scope: "row" }, text), ...cells);
    });
    const cost = element("tr", {}, element("th", { scope: "row" }, "Cost J"), element("td"), element("td"));
    const names = ["In the data’s units", "", "Exact", ...(own.scaled ? ["Scaled"] : [])];
    const rows = [...this.terms];
    rows.splice(symbols.length, 0, (this.cost = cost));
    // With a hold-out the errors are the point, and many terms would push them out of sight.
    if (parts[own.names].includes("Hold-out RMSE")) rows.push(...rows.splice(0, symbols.length));
    this.table = tableOf("Parameters", names, rows);
    this.parameters.replaceChildren(this.table);
  }

  showRun(state, row) {
    const { parts, errors } = this.player.page;
    const error = (name) => state.values[parts[state.names].lastIndexOf(name)] ?? "";
    const last = errors ? ["RMSE", "Hold-out RMSE"].map(error) : [state.cost, state.converges];
    [state.status, state.step, ...last].forEach((text, column) => setText(row.cells[column + 1], text));
    row.cells[1].className = state.status;
    const context = row.querySelector("canvas").getContext("2d");
    context.reset();
    context.scale(4, 4);
    context.moveTo(1, 4);
    context.lineTo(23, 4);
    new Painter(context, this.player.page.parts, this.player.dark, new Set(), 0).stroke(state.pen);
  }

  // The update is worked out for the run and at the steps that the plots are drawn in full for.
  showAccount() {
    const { playback: { accounts, selected }, tick, hiding, moment } = this.player;
    const account = hiding ? moment.tick === tick && moment.account : accounts[tick];
    const [title, rule, numbers, cost] = (selected === this.player.selected && account) || [];
    this.account.hidden = !title;
    this.account.replaceChildren(element("b", {}, title), element("p", {}, cost),
      element("p.muted", {}, rule), element("p", {}, numbers));
  }

  showParameters(own) {
    const { parts } = this.player.page, symbols = parts[own.symbols];
    const [least, ...exact] = parts[own.exact].split(" ").map((text) => (own.solved ? text : "?"));
    setText(this.table.rows[0].cells[1], own.step ? `Step ${own.step}` : "");
    [own.cost, least].forEach((text, column) => setText(this.cost.cells[column + 1], text));
    this.terms.forEach(({ cells }, index) => {
      setText(cells[1], own.values[index]);
      setText(cells[2], exact[index]);
      if (own.step && own.scaled && index < symbols.length) {
        setText(cells[3], `${symbols[index]} = ${own.values[this.terms.length + index]}`);
      }
    });
  }
}
