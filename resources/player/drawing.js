// Draw marks on a canvas. Each method has the name and the arguments of one kind of mark.

const FACES = 'Helvetica, Arial, "Liberation Sans", sans-serif';
const images = new WeakMap();

class Painter {
  // `place` counts the held steps, and `unseen` holds the colours of the runs that are unticked.
  constructor(context, parts, dark, unseen, place) {
    Object.assign(this, { context, parts, dark, unseen, place });
  }

  draw(number) {
    const [kind, ...rest] = this.parts[number];
    this[kind](...rest);
  }

  colour(number) {
    const colour = this.parts[number];
    return colour && !this.unseen.has(colour[2]) ? colour[+this.dark] : null;
  }

  fill(number) {
    const colour = this.colour(number);
    if (colour) this.context.fillStyle = colour, this.context.fill();
  }

  stroke(number, offset = 0) {
    if (number === null) return;
    const [colour, thickness, dashes, flat] = this.parts[number];
    const context = this.context, width = thickness || 0.8;
    if (!this.colour(colour)) return;
    Object.assign(context, {
      strokeStyle: this.colour(colour), lineWidth: width, lineDashOffset: offset,
      lineCap: flat ? "butt" : "round", lineJoin: "round",
    });
    context.setLineDash(dashes.map((length) => length * width));
    context.stroke();
  }

  group(numbers, run) {
    if (!this.unseen.has(run)) for (const number of numbers) this.draw(number);
  }

  layer(numbers, origin, clip) {
    const context = this.context;
    context.save();
    context.translate(...origin);
    if (clip) context.beginPath(), context.rect(...clip), context.clip();
    this.group(numbers, null);
    context.restore();
  }

  lines(ends, pen, offset, crisp, count = ends.length / 4) {
    const [x, y] = columns(ends, 2), context = this.context;
    context.beginPath();
    for (let i = 0; i < 2 * count; i += 2) {
      if (x[i] !== x[i - 1] || y[i] !== y[i - 1]) context.moveTo(x[i], y[i]);
      context.lineTo(x[i + 1], y[i + 1]);
    }
    this.stroke(pen, offset);
  }

  points(centres, radius, fill, outline, shape, count = centres.length / 2) {
    const [x, y] = columns(centres, 2), context = this.context;
    // A hollow point belongs to the run whose colour its rim has.
    if (outline !== null && !this.colour(this.parts[outline][0])) return;
    for (let i = 0; i < count; i++) {
      context.beginPath();
      if (!shape.length) context.arc(x[i], y[i], radius, 0, 2 * Math.PI);
      for (const [right, down] of shape) context.lineTo(x[i] + right * radius, y[i] + down * radius);
      context.closePath();
      this.fill(fill);
      this.stroke(outline);
    }
  }

  polygons(corners, counts, fill, outline, crisp) {
    const [x, y] = columns(corners, 2), context = this.context;
    const seamless = crisp && outline === null && this.colour(fill)?.endsWith("ff");
    let i = 0;
    for (const count of counts) {
      context.beginPath();
      for (const end = i + count; i < end; i++) context.lineTo(x[i], y[i]);
      context.closePath();
      this.fill(fill);
      this.stroke(outline);
      if (seamless) {
        Object.assign(context, { strokeStyle: this.colour(fill), lineWidth: 0.5 });
        context.setLineDash([]);
        context.stroke();
      }
    }
  }

  text(text, [left, top, width, height], [size, bold], align, angle, wrapped, ink, backing, corner) {
    const context = this.context;
    if (!this.colour(ink)) return;
    context.save();
    context.translate(left + width / 2, top + height / 2);
    context.rotate((angle * Math.PI) / 180);
    context.beginPath();
    context.roundRect(-width / 2, -height / 2, width, height, corner);
    this.fill(backing);
    Object.assign(context, {
      font: `${bold ? "bold " : ""}${size}px ${FACES}`, fillStyle: this.colour(ink),
      textAlign: align === "centre" ? "center" : align,
    });
    const lines = wrapped ? this.wrap(text, width) : text.split("\n");
    const x = { left: -width / 2, centre: 0, right: width / 2 }[align];
    lines.forEach((line, row) => {
      context.fillText(line, x, size * (0.35 + 1.2 * (row - (lines.length - 1) / 2)), width + 2);
    });
    context.restore();
  }

  wrap(text, width) {
    return text.split("\n").flatMap((paragraph) => paragraph.split(" ").reduce((lines, word) => {
      const longer = `${lines.at(-1)} ${word}`;
      const fits = lines.length && this.context.measureText(longer).width <= width + 2;
      return fits ? [...lines.slice(0, -1), longer] : [...lines, word];
    }, []));
  }

  image(shades, width, darkest, box, colour) {
    if (!images.has(shades)) images.set(shades, []);
    const kept = images.get(shades);
    if (!kept[+this.dark]) {
      const pixels = new ImageData(width, shades.length / width);
      const rgb = this.colour(colour).match(/\w\w/g).slice(0, 3).map((hex) => parseInt(hex, 16));
      shades.forEach((shade, i) => pixels.data.set([...rgb, (255 * shade) / darkest], 4 * i));
      kept[+this.dark] = element("canvas", { width, height: pixels.height });
      kept[+this.dark].getContext("2d").putImageData(pixels, 0, 0);
    }
    this.context.drawImage(kept[+this.dark], ...box);
  }

  path(number, step) {
    const [lines, dots, lineSteps, dotSteps] = this.parts[number];
    if (!step) return;
    this.lines(...this.parts[lines].slice(1), countUpTo(wholeNumbers(lineSteps), step));
    this.points(...this.parts[dots].slice(1), countUpTo(wholeNumbers(dotSteps), step));
  }

  // The last three kinds have a place for every held step.
  growing(path, steps) {
    this.path(path, itemAt(wholeNumbers(this.parts[steps]), this.place));
  }

  following(mark, track) {
    this.layer([mark], this.here(track, 2), null);
  }

  sweeping(pen, track) {
    const [x1, y1, x2, y2] = this.here(track, 4);
    this.context.beginPath();
    this.context.moveTo(x1, y1);
    this.context.lineTo(x2, y2);
    this.stroke(pen);
  }

  here(track, count) {
    return columns(this.parts[track], count).map((values) => itemAt(values, this.place));
  }
}
