// One plot: a canvas that shows the picture for the step, in the size that suits its room.

const NARROW = 560;

class PlotView {
  constructor(player, index, title) {
    Object.assign(this, { player, index, title });
    this.canvas = element("canvas", {
      role: "img", onpointerdown: (event) => this.seek(event),
      onpointermove: (event) => event.buttons && this.seek(event),
    });
    this.lag = element("span.lag");
    const caption = element("figcaption", {}, element("b", {}, title), this.lag);
    this.root = element("figure", {}, caption, this.canvas);
    this.observer = new ResizeObserver(() => requestAnimationFrame(() => this.show()));
    this.observer.observe(this.root);
  }

  get panel() {
    const { playback, hiding, veil, root } = this.player;
    const sizes = (hiding ? veil : playback).panels[this.index];
    return root.clientWidth < NARROW ? sizes.at(-1) : sizes[0];
  }

  // The step that the picture is of, which is earlier than the cursor if there is none for that.
  get tick() {
    const { ticks, between } = this.panel, tick = this.player.tick;
    return between === null ? ticks[placeOf(ticks, tick)] : tick;
  }

  // The picture is as large as fits, in the middle of the canvas.
  get scale() {
    const [width, height] = this.panel.size;
    return Math.min(this.canvas.clientWidth / width, this.canvas.clientHeight / height);
  }

  show() {
    if (!this.root.isConnected) return;
    const { canvas, player, panel, tick } = this, [width, height] = panel.size;
    canvas.style.aspectRatio = `${width} / ${height}`;
    this.root.classList.toggle("wide", width > NARROW);
    canvas.classList.toggle("seeks", panel.seek !== null);
    canvas.setAttribute("aria-label", `${this.title}, at step ${grouped(tick)}`);
    const lags = tick !== player.tick && !player.playing;
    setText(this.lag, lags ? `drawn at step ${grouped(tick)}` : "");
    const scale = this.scale * devicePixelRatio;
    Object.assign(canvas, { width: Math.round(width * scale), height: Math.round(height * scale) });
    const context = canvas.getContext("2d");
    context.scale(scale, scale);
    // Other plots use the runs' colours for other things.
    const unseen = panel.ofRuns ? player.unseen : new Set();
    new Painter(context, player.page.parts, player.dark, unseen, player.place)
      .draw(panel.pictures[panel.ticks.indexOf(tick)] ?? panel.between);
  }

  seek(event) {
    const { panel, player } = this;
    if (panel.seek === null) return;
    const x = (event.offsetX - this.canvas.clientWidth / 2) / this.scale + panel.size[0] / 2;
    const [places] = columns(player.page.parts[panel.seek], 2), before = placeOf(places, x);
    player.goTo(player.ticks[before + (places[before + 1] - x < x - places[before])]);
  }
}
