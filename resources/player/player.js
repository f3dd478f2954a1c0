// The element itself: which page, run and step are on show, playing, the keys and the address.

const DESK = "(min-width: 900px) and (min-height: 500px)";
const HALF_MOON = "M8 1a7 7 0 1 0 0 14A7 7 0 0 0 8 1zm0 1.5a5.5 5.5 0 0 1 0 11z";

class Player extends HTMLElement {
  connectedCallback() {
    if (this.root) return this.followHost();
    this.contents = JSON.parse(new TextDecoder().decode(bytesOf(this.dataset.contents)));
    this.packed = this.dataset.pages.split(" ");
    this.whole = this.hasAttribute("whole");
    this.answers = new Answers(this.contents.lesson);
    this.root = element(this.whole ? ".player.whole" : ".player", this.whole ? {} : { tabindex: 0 });
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(SHEET);
    this.replaceChildren();
    // Within another page, a shadow keeps its styles and the player's apart.
    const home = this.whole ? this : this.attachShadow({ mode: "open" });
    (this.shadowRoot ?? document).adoptedStyleSheets = [sheet];
    home.append(this.root);
    const scheme = matchMedia("(prefers-color-scheme: dark)");
    if (this.whole) scheme.addEventListener("change", () => this.setDark(scheme.matches));
    this.setDark(scheme.matches);
    this.addEventListener("transitionend", () => this.followHost());
    // No transition runs if the host hides the player while it changes its theme.
    new ResizeObserver(() => this.followHost()).observe(this);
    this.followHost();
    (this.whole ? window : this.root).addEventListener("keydown", (event) => this.press(event));
    if (this.whole) addEventListener("hashchange", () => this.follow());
    this.desk = matchMedia(DESK);
    this.desk.addEventListener("change", () => this.arrange());
    this.follow();
  }

  disconnectedCallback() {
    this.playing = false;
  }

  // Within another page, light text around the player means a dark theme. The sheet gives that
  // colour a transition, so that a change of it is announced.
  followHost() {
    const dark = getComputedStyle(this).color.match(/[\d.]+/g)?.[1] > 140;
    if (!this.whole && dark !== this.hostIsDark) this.setDark((this.hostIsDark = dark));
  }

  setDark(dark) {
    this.root.classList.toggle("dark", (this.dark = dark));
    if (this.page) this.show();
  }

  async follow() {
    const asked = new URLSearchParams(this.whole ? location.hash.slice(1) : "");
    const known = this.page ? this.index : this.answers.kept.page;
    const index = Math.floor(+asked.get("page") || known + 1) - 1;
    if (index !== this.index) await this.turnTo(this.packed[index] ? index : 0, false);
    if (asked.has("step")) this.ask(asked.get("step"));
  }

  async read(index) {
    const page = await unpack(this.packed[index]), { question, slider } = page;
    if (question?.kind === "goal") question.elsewhere = !slider?.stops.some((stop) => stop.try);
    return page;
  }

  async turnTo(index, byHand = true) {
    if (!this.packed[index]) return;
    this.turning = index;
    const page = await this.read(index);
    if (this.turning !== index) return;
    Object.assign(this, {
      index, page, playback: page.playback, veil: page.hidden, selected: page.playback.selected, wanted: page.start,
      stop: page.slider?.stops.findIndex((stop) => stop.own), unseen: new Set(),
      revealed: false, playing: false, notice: "",
    });
    this.answers.keep({ page: index });
    this.build();
    this.show();
    if (byHand) this.root.querySelector(".card h2").focus(), this.bookmark();
  }

  build() {
    const { page, contents } = this;
    this.plots?.forEach((plot) => plot.observer.disconnect());
    this.plots = page.titles.map((title, index) => new PlotView(this, index, title));
    this.card = page.question && new QuestionCard(this, page.question);
    this.slider = page.slider && new Slider(this);
    this.readouts = new Readouts(this);
    this.transport = new Transport(this);
    const asks = contents.pages.some((each) => each.asks);
    const header = element("header", {}, element(this.whole ? "h1" : "b", {}, contents.title),
      asks ? button("hand-in", "Hand in…", () => handIn(this)) : "",
      iconButton("theme", "Light or dark", HALF_MOON, () => this.setDark(!this.dark)));
    this.side = lessonCard(this);
    this.grid = element(`.plots.of-${this.plots.length}`, {},
      ...this.plots.map((plot) => plot.root), this.readouts.root);
    this.outcome = element(".outcome");
    const body = element(this.whole ? "main.body" : ".body", {}, this.side, this.grid);
    this.root.replaceChildren(header, body, element("footer", {}, this.outcome, this.transport.root));
    this.arrange();
  }

  // Beside the plots there is room for the runs and the slider, unless a lesson has taken it.
  arrange() {
    if (!this.page) return;
    const { readouts: { runs, verdict }, contents, page } = this, slider = this.slider?.root ?? "";
    const beside = this.whole && this.desk.matches && !contents.lesson;
    this.side.hidden = !(beside || contents.lesson || page.words.length);
    this.outcome.hidden = beside;
    this.root.classList.toggle("beside", beside);
    if (beside) return this.side.append(slider, runs, verdict);
    this.readouts.account.after(runs);
    this.outcome.append(verdict, slider);
  }

  get ticks() { return wholeNumbers(this.page.parts[this.playback.ticks]); }
  get place() { return placeOf(this.ticks, this.wanted); }
  get tick() { return this.ticks[this.place]; }

  // Whether the page's answers are yet to be earned: by a try, or by closing the question.
  get withholds() {
    const { page: { hidden, question }, answers, index } = this;
    const earned = { try: answers.kept.answers[index], closed: answers.closed(index) }[question?.reveals];
    return Boolean(hidden) && !this.revealed && !earned;
  }

  get moment() { return this.momentAt(this.tick); }

  momentAt(tick) {
    return this.withholds ? this.veil?.moments.findLast((moment) => moment.tick <= tick) : undefined;
  }

  get hiding() { return Boolean(this.moment?.hides); }

  get hasSecrets() {
    const differs = (run, index) => run.verdict !== this.playback.runs[index].verdict;
    return this.hiding || Boolean(this.moment?.runs.some(differs));
  }

  // Whether a run has been played to its end, on a page that asks for a prediction.
  get spoiled() {
    const ended = (moment) => moment?.runs.filter((run) => !run.cut).length;
    return this.page.question?.kind !== "goal" && ended(this.moment) > ended(this.momentAt(this.page.start));
  }

  show() {
    if (this.spoiled) this.answers.recordReveal(this.index);
    for (const part of [this.readouts, this.transport, this.slider, ...this.plots]) part?.show();
  }

  // The latest step, up to the cursor, that every plot has a picture of.
  snap() {
    this.wanted = Math.min(this.tick, ...this.plots.map((plot) => plot.tick));
  }

  goTo(tick, roughly = false) {
    Object.assign(this, { playing: false, notice: "", wanted: Math.max(tick, 0) });
    if (roughly) this.snap();
    this.wanted = this.tick;
    this.show();
    this.bookmark();
  }

  step(count) {
    this.goTo(itemAt(this.ticks, Math.max(this.place + count, 0)));
  }

  // A step that was typed, or is in the address, may not be among those that the page holds.
  ask(typed) {
    const text = typed.replace(/[,\s]/g, ""), asked = text ? Number(text) : NaN, { ticks } = this;
    const valid = Number.isInteger(asked) && asked >= 0;
    this.goTo(valid ? asked : this.tick);
    const here = grouped(this.tick);
    if (!valid) this.notice = `A step is a whole number from 0. This is step ${here}.`;
    else if (asked > ticks.at(-1)) this.notice = `The last step is ${here}.`;
    else if (asked !== this.tick) {
      const next = grouped(ticks[this.place + 1]);
      this.notice = `This page holds no steps between ${here} and ${next}, so this is step ${here}.`;
    }
    this.show();
  }

  // Browsers refuse a flood of changes to the address, so it waits for the cursor to rest.
  bookmark() {
    clearTimeout(this.resting);
    if (!this.whole || location.protocol === "about:") return;
    this.resting = setTimeout(() => {
      const page = this.contents.lesson ? `page=${this.index + 1}&` : "";
      const step = this.playback === this.page.playback ? `step=${this.tick}` : "";
      history.replaceState(null, "", `#${page}${step}`);
    }, 300);
  }

  playOrPause() {
    if (this.playing) return this.pause();
    if (this.tick === this.ticks.at(-1)) this.wanted = 0;
    const session = (this.playing = Symbol());
    let [position, then] = [this.tick + 1, performance.now()];
    const advance = () => {
      if (this.playing !== session) return;
      const now = performance.now(), seconds = Math.min((now - then) / 1000, 0.1);
      position += seconds * (+this.transport.speed.value || Math.max(6, 0.6 * position));
      [this.wanted, this.notice, then] = [Math.floor(position), "", now];
      if (this.tick === this.ticks.at(-1)) return this.goTo(this.tick);
      this.show();
      requestAnimationFrame(advance);
    };
    advance();
  }

  pause() {
    if (this.playing) this.goTo(this.tick, true);
  }

  // The cursor stays where it is, or at the end if it was there.
  choose(stop) {
    const chosen = this.page.slider.stops[stop], { playback, hidden } = chosen.own ? this.page : chosen;
    if (this.wanted && this.wanted === this.ticks.at(-1)) this.wanted = Infinity;
    if (playback) Object.assign(this, { stop, playback, veil: hidden, selected: playback.selected });
    this.notice = chosen.refusal ?? "";
    this.show();
    this.bookmark();
  }

  // The slider has been let go, which is a try at a goal.
  settle() {
    const { playback, try: marking } = this.page.slider.stops[this.stop];
    if (playback && marking) this.card.give(marking.given, marking.right, marking.remark);
  }

  toggle(colour) {
    if (!this.unseen.delete(colour)) this.unseen.add(colour);
    this.show();
  }

  select(index) {
    this.selected = index;
    this.show();
  }

  reveal() {
    this.answers.recordReveal(this.index);
    this.revealed = true;
    this.show();
    this.transport.play.focus();
  }

  press(event) {
    const target = event.composedPath()[0], is = (selector) => target.matches?.(selector);
    if (!this.page || event.ctrlKey || event.metaKey || event.altKey || is("dialog, dialog *")) return;
    const stride = event.shiftKey ? 10 : 1, turns = this.packed.length > 1;
    const paging = turns && {
      PageDown: () => this.turnTo(this.turning + 1), PageUp: () => this.turnTo(this.turning - 1),
    };
    const typing = is("input:not([type]), select");
    const moving = !typing && !is(".zones") && {
      ArrowRight: () => this.step(stride), ArrowLeft: () => this.step(-stride),
      Home: () => this.goTo(0), End: () => this.goTo(Infinity),
    };
    const pressable = is("button:not([aria-disabled=true]), [type=checkbox]");
    const playing = !typing && !pressable && { " ": () => this.playOrPause() };
    const option = !typing && this.card?.options[+event.key - 1];
    const action = option ? () => option.click() : { ...paging, ...moving, ...playing }[event.key];
    if (action) event.preventDefault(), event.stopPropagation(), action();
  }
}
