// A lesson's words and question, the student's answers, and handing them in.

// Every number that a person may mean: 1,250 is one of two. Fractions and 2×10^3 are read.
function readingsOf(typed) {
  const text = typed.replace(/\s/g, "").replaceAll("−", "-")
    .replace(/[×x*·]10(?:\^|\*\*)\(?([-+]?\d+)\)?$/, "e$1");
  const read = (part) => {
    const mark = part.match(/^[-+]?[1-9]\d{0,2}([,.'])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?$/)?.[1];
    return [part, ...(mark ? [part.replaceAll(mark, "")] : [])]
      .map((form) => form.replace(",", "."))
      .filter((form) => /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?%?$/i.test(form))
      .map((form) => parseFloat(form) / (form.endsWith("%") ? 100 : 1));
  };
  const [top, bottom = "1", extra] = text.split("/");
  if (extra !== undefined) return [];
  return read(top).flatMap((a) => read(bottom).map((b) => a / b)).filter(Number.isFinite);
}

class Answers {
  constructor(key) {
    this.key = key;
    this.kept = { page: 0, name: "", answers: {}, revealed: [], ...(key && remembered(key)) };
  }

  keep(changes) {
    Object.assign(this.kept, changes);
    if (this.key) remembered(this.key, this.kept);
  }

  // A right try closes a question, and so does being shown its answer.
  closed(index) {
    return Boolean(this.kept.answers[index]?.right || this.kept.answers[index]?.shown);
  }

  record(index, change) {
    if (this.closed(index)) return;
    const before = { tries: 0, ...this.kept.answers[index] };
    this.keep({ answers: { ...this.kept.answers, [index]: { ...before, ...change(before) } } });
  }

  recordReveal(index) {
    const { revealed } = this.kept;
    if (!this.closed(index) && !revealed.includes(index)) this.keep({ revealed: [...revealed, index] });
  }

  // Laid out as in the program's own report.
  report(title, questions) {
    const answers = Object.values(this.kept.answers), right = answers.filter((each) => each.right);
    const asked = questions.filter(Boolean).length;
    const lines = [`Lesson: ${title}`, `Name: ${this.kept.name}`,
      `${right.length} of ${asked} question${asked === 1 ? "" : "s"} right, ` +
      `${right.filter((each) => each.tries === 1).length} at the first try`];
    questions.forEach((question, index) => {
      if (!question) return;
      const { tries, first, last, right, shown } = this.kept.answers[index] ?? {};
      lines.push("", `Page ${index + 1}: ${question.text}`);
      if (tries) lines.push(`  ${right ? "Right" : "Wrong"} at try ${tries}: ${last}`);
      else lines.push(question.elsewhere ? "  Not answered: it needs the program" : "  Not answered");
      if (tries > 1) lines.push(`  First try: ${first}`);
      if (this.kept.revealed.includes(index)) lines.push("  Saw the outcome before answering");
      if (shown) lines.push("  Asked to see the answer");
    });
    return `${lines.join("\n")}\n`;
  }
}

class QuestionCard {
  constructor(player, question) {
    Object.assign(this, { player, question, remark: "", hinted: false });
    this.options = (question.options ?? []).map(({ text, prose: words }) => element("button.option",
      { type: "button", onclick: () => this.give(text, text === question.answer) }, ...prose(words)));
    const field = element("input", { "aria-label": "Your answer", autocomplete: "off", maxlength: 100 });
    const check = () => this.giveNumber(field.value.trim());
    field.addEventListener("keydown", (event) => event.key === "Enter" && check());
    this.number = element(".number", {}, field, button("check", "Check", check));
    this.result = element("p.result");
    this.reason = element("p.prose");
    this.reply = element(".reply", { role: "status", tabindex: -1 }, this.result, this.reason);
    this.hint = button("link", "Hint", () => ((this.hinted = true), this.changed()));
    const showMe = button("link", "Show me", () => this.record(() => ({ shown: true })));
    this.help = element(".help", {}, this.hint, showMe);
    this.root = element(".question", {}, element("p.prose.prompt", {}, ...prose(question.prompt)),
      ...this.options, this.number, this.reply, this.help);
    this.show();
  }

  record(change) {
    this.player.answers.record(this.player.index, change);
    this.changed();
  }

  changed() {
    const focused = this.root.getRootNode().activeElement;
    this.show();
    this.player.show();
    if (this.root.contains(focused) && !focused.offsetParent) this.reply.focus();
    if (this.root.contains(focused)) this.reply.scrollIntoView({ block: "nearest" });
  }

  give(given, right, remark = "") {
    if (this.player.answers.closed(this.player.index)) return;
    Object.assign(this, { remark, refused: false });
    this.record(({ tries, first }) => ({ first: first ?? given, last: given, tries: tries + 1, right }));
  }

  giveNumber(typed) {
    const { value, allowed } = this.question, miss = (reading) => Math.abs(reading - value);
    const [nearest] = readingsOf(typed).sort((one, other) => miss(one) - miss(other));
    if (nearest === undefined) {
      const remark = "That is not a number; type one such as 12.5, −0.3 or 1/4.";
      return Object.assign(this, { remark, refused: true }).changed();
    }
    const remark = nearest * value < 0 ? "Check the sign." : nearest > value ? "Too high." : "Too low.";
    this.give(typed, miss(nearest) <= allowed, remark);
  }

  outcome(answer) {
    const { question: { kind, changes, elsewhere, answer: solution }, remark } = this;
    if (answer?.right) {
      const said = { number: `${answer.last} is right.`, choice: "Right.", goal: `Done. ${remark}` };
      return ["right", `✓ ${said[kind]}`];
    }
    if (answer?.shown) return ["", kind === "number" ? `The answer is ${solution}.` : ""];
    if (elsewhere) {
      return ["", `This goal is met by changing ${changes} more freely than a web page can. ` +
        "Try it in linreg-gui, or think it through and choose Show me."];
    }
    if (kind === "goal") return ["", remark ? `Not yet. ${remark}` : "Here you do this with the slider under the plots. It is checked as you go."];
    if (this.refused || !answer) return ["", remark];
    return ["wrong", `✗ ${kind === "number" ? `Not ${answer.last}.` : "Not that one."} ${remark}`];
  }

  show() {
    const { question, player: { answers, index } } = this;
    const answer = answers.kept.answers[index], closed = answers.closed(index);
    this.options.forEach((option, place) => {
      const { text } = question.options[place], right = closed && text === question.answer;
      option.classList.toggle("right", right);
      option.classList.toggle("wrong", !right && [answer?.first, answer?.last].includes(text));
      option.setAttribute("aria-disabled", closed);
    });
    const [state, result] = this.outcome(answer), hinted = this.hinted || answer !== undefined;
    const reason = closed ? question.explanation : hinted ? question.hint : [];
    setText(this.result, result.trim());
    this.reason.replaceChildren(...prose(reason));
    this.reply.className = `reply ${state} ${result || reason.length ? "" : "blank"}`;
    this.number.hidden = question.kind !== "number" || closed;
    this.hint.hidden = hinted || !question.hint.length;
    this.help.hidden = closed;
  }
}

async function handIn(player) {
  const { answers, contents: { title, pages } } = player;
  const questions = await Promise.all(pages.map(async (_, index) => (await player.read(index)).question));
  const text = element("textarea", { readonly: "", rows: 12, "aria-label": "Your answers" });
  const name = element("input", { autocomplete: "name", oninput: () => write() });
  const save = element("a.save", { download: "answers.txt" }, "Save as a file");
  const write = () => {
    answers.keep({ name: name.value });
    text.value = answers.report(title, questions);
    save.href = `data:text/plain;charset=utf-8,${encodeURIComponent(text.value.toWellFormed())}`;
  };
  const copy = button("copy", "Copy", () => (text.select(), document.execCommand("copy")));
  const again = button("link", "Start again", () => {
    if (!confirm("Forget all of your answers to this lesson?")) return;
    answers.keep({ answers: {}, revealed: [] });
    dialog.close();
    player.turnTo(0);
  });
  const dialog = element("dialog", { "aria-label": "Hand in", onclose: () => dialog.remove() },
    element("h2", {}, "Hand in your answers"), element("label", {}, "Your name ", name), text,
    element(".actions", {}, save, copy, again, button("close", "Close", () => dialog.close())));
  name.value = answers.kept.name;
  write();
  player.root.append(dialog);
  dialog.showModal();
}

function lessonCard(player) {
  const { index, page, contents: { pages, lesson } } = player;
  const turn = (kind, text, to) => {
    const made = button(kind, text, () => player.turnTo(to));
    made.disabled = !pages[to];
    return made;
  };
  const pager = element("nav", { "aria-label": "Pages" }, turn("previous", "‹ Back", index - 1),
    element("span.muted", {}, `Page ${index + 1} of ${pages.length}`), turn("next", "Next ›", index + 1));
  const heading = element("h2", { tabindex: -1 }, pages[index].title);
  const words = element("p.prose", {}, ...prose(page.words));
  if (!lesson) return element("section.card", {}, page.words.length ? words : "");
  return element("section.card", { "aria-label": "Lesson" }, pager, heading, words, player.card?.root ?? "");
}
