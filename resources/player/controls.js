// The buttons and the timeline that move the cursor, and the slider that changes the run.

const KNEE = 30, NOTCHES = 1000;
const SPEEDS = [0, 1, 3, 10, 30, 100, 1000];
const PLAY = "M4 2l10 6-10 6z", PAUSE = "M3 2h4v12H3zM9 2h4v12H9z";

class Transport {
  constructor(player) {
    this.player = player;
    this.play = iconButton("play", "Play", PLAY, () => player.playOrPause());
    this.timeline = element("input.timeline", {
      type: "range", max: NOTCHES, "aria-label": "Timeline",
      onpointerdown: () => (this.dragged = this.last),
      onpointerup: () => (this.dragged = null),
      oninput: () => {
        const span = Math.log1p((this.dragged ?? this.last) / KNEE);
        player.goTo(Math.round(KNEE * Math.expm1((this.timeline.value / NOTCHES) * span)), true);
      },
    });
    this.box = element("input.step", {
      inputmode: "numeric", autocomplete: "off", onfocus: () => (player.pause(), this.box.select()),
      onchange: () => player.ask(this.box.value),
    });
    this.total = element("span.muted");
    const speeds = SPEEDS.map((speed) =>
      element("option", { value: speed }, speed ? `${grouped(speed)} / s` : "Auto speed"));
    this.speed = element("select", { "aria-label": "Speed" }, ...speeds);
    this.notice = element("p.notice", { role: "status" });
    this.root = element(".transport", {},
      element(".buttons", {},
        iconButton("restart", "To the start", "M2 3h2v10H2zM13 3v10L5 8z", () => player.goTo(0)),
        iconButton("back", "Step back", "M11 3h2v10h-2zM9 3v10L2 8z", () => player.step(-1)),
        this.play,
        iconButton("forward", "Step", "M3 3h2v10H3zM7 3v10l7-5z", () => player.step(1)),
        iconButton("finish", "To the end", "M12 3h2v10h-2zM3 3v10l8-5z", () => player.goTo(Infinity))),
      this.timeline,
      element(".counter", {}, element("label", {}, "Step ", this.box), this.total),
      this.speed, this.notice);
    // On a phone the slider stays in view, just above this.
    new ResizeObserver(() => player.root.style.setProperty("--transport", `${this.root.offsetHeight - 1}px`))
      .observe(this.root);
  }

  get last() {
    return this.player.hiding ? this.player.moment.last : this.player.ticks.at(-1);
  }

  show() {
    const { tick, place, playing, playback, page, hiding, moment, notice } = this.player;
    this.root.hidden = !playback.runs.length;
    const share = Math.log1p(tick / KNEE) / Math.log1p(this.last / KNEE) || 0;
    if (!this.dragged) this.timeline.value = NOTCHES * share;
    this.timeline.style.setProperty("--done", `${this.timeline.value / (NOTCHES / 100)}%`);
    this.timeline.setAttribute("aria-valuetext", `Step ${grouped(tick)}`);
    this.box.value = grouped(tick);
    const total = hiding && moment.endless ? "" : `of ${grouped(this.last)}`;
    const epoch = playback.epochs === null ? "" : `epoch ${page.parts[playback.epochs][place]}`;
    setText(this.total, [total, epoch].filter(Boolean).join(", "));
    setText(this.notice, notice);
    for (const name of ["aria-label", "title"]) this.play.setAttribute(name, playing ? "Pause" : "Play");
    this.play.querySelector("path").setAttribute("d", playing ? PAUSE : PLAY);
  }
}

class Slider {
  constructor(player) {
    const { scales, remark, stops } = player.page.slider;
    Object.assign(this, { player, stops });
    // The stops go row by row, so a handle moves by as many as the later handles have between them.
    this.handles = scales.map(([label, texts], index) => ({
      texts, stride: scales.slice(index + 1).reduce((count, scale) => count * scale[1].length, 1),
      input: element("input.zones", {
        type: "range", max: texts.length - 1, "aria-label": label, onchange: () => player.settle(),
        oninput: () => player.choose(this.handles.reduce((sum, h) => sum + h.stride * h.input.value, 0)),
      }),
      name: element("span", {}, label), value: element("output"), word: element("span"),
    }));
    this.remark = element("span.remark.muted", {}, remark);
    this.root = element(".slider", {}, ...this.handles.map(({ name, value, word, input }, index) =>
      element(".handle", {}, element(".reading", {}, name, value, word), index ? "" : this.remark, input)));
  }

  show() {
    const { stops, player } = this, { zone } = stops[player.stop], told = !player.withholds;
    // Other rates would give away a prediction. They are how a goal is met.
    this.root.hidden = player.hiding && !stops.some((stop) => stop.try);
    this.remark.hidden = !told;
    const edge = (index) => `${(100 * (index - 0.5)) / (stops.length - 1)}%`;
    const bands = stops.map((stop, index) =>
      `var(--band-${(told && stop.zone?.tone) || "plain"}) ${edge(index)} ${edge(index + 1)}`);
    for (const { input, texts, stride, value, word } of this.handles) {
      input.value = Math.floor(player.stop / stride) % texts.length;
      input.setAttribute("aria-valuetext", texts[input.value]);
      input.style.setProperty("--track", `linear-gradient(to right, ${bands})`);
      setText(value, texts[input.value]);
      setText(word, (told && zone?.word) || "");
      word.className = zone?.tone ?? "";
    }
  }
}
