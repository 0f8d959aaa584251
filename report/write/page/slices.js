// A zoomable canvas of nested slices, for both the timeline and the flame graph.
//
// A slice has a `line`, a `start` and a `length` in microseconds, a `name`, and perhaps `plain` (it
// has no colour), `bare` (it shows no time), `whole` (its length before it was cut off), `tiled`, and
// `arrows` to other slices. The slices of one line come in order.

const lineHeight = 21;

function hueOf(name) {
  let hash = 0;
  for (let i = 0; i < name.length; ++i) hash = (hash * 31 + name.charCodeAt(i)) % 3607;
  return hash * 137.5 % 360;
}

function hatching(context) {
  const tile = Object.assign(document.createElement("canvas"), {width: 8, height: 8});
  const pen = tile.getContext("2d");
  pen.strokeStyle = "#8887";
  pen.stroke(new Path2D("M0 8L8 0"));
  return context.createPattern(tile, "repeat");
}

class SliceView {
  // `describe` gives the lines of a slice's tooltip.
  constructor(canvas, describe, hasRuler) {
    Object.assign(this, {canvas, describe, top: hasRuler ? lineHeight : 0, slices: []});
    this.listenToPointer();
    this.listenToKeys();
    new ResizeObserver(() => this.draw()).observe(canvas);
  }

  show(slices, least = 0.001) {
    this.slices = slices;
    this.total = slices.reduce((end, slice) => Math.max(end, slice.start + slice.length), least);
    const lines = slices.reduce((count, slice) => Math.max(count, slice.line + 1), 1);
    this.canvas.style.height = `${Math.min(this.top + lines * lineHeight, 8000)}px`;
    this.look(0, this.total);
  }

  look(start, length) {
    this.length = Math.min(Math.max(length, 0.01), this.total);
    this.start = Math.min(Math.max(start, 0), this.total - this.length);
    this.draw();
  }

  zoom(factor, at = 0.5) {
    const length = Math.max(this.length * factor, 0.01);
    this.look(this.start + (this.length - length) * at, length);
  }

  get scale() { return this.canvas.clientWidth / this.length; }

  sliceAt({offsetX, offsetY}) {
    const line = Math.floor((offsetY - this.top) / lineHeight);
    const time = this.start + offsetX / this.scale;
    const within = (slack) => this.slices.find((slice) => slice.line === line &&
        time >= slice.start - slack && time <= slice.start + slice.length + slack);
    return within(0) ?? within(2 / this.scale);
  }

  listenToPointer() {
    const canvas = this.canvas;
    let grab = null;
    canvas.onpointerdown = (event) => { grab = {x: event.clientX, start: this.start}; };
    canvas.onpointermove = (event) => {
      if (grab && event.buttons && (grab.moved || Math.abs(event.clientX - grab.x) > 3)) {
        grab.moved = true;
        canvas.setPointerCapture(event.pointerId);
        this.look(grab.start + (grab.x - event.clientX) / this.scale, this.length);
      }
      const slice = event.buttons ? null : this.sliceAt(event);
      canvas.style.cursor = slice ? "zoom-in" : "grab";
      showTooltip(event, slice && this.describe(slice));
    };
    canvas.onpointerleave = (event) => showTooltip(event, null);
    canvas.onclick = (event) => {
      const slice = grab?.moved ? null : this.sliceAt(event);
      if (slice) this.look(slice.start - slice.length * 0.02, slice.length * 1.04);
    };
    canvas.ondblclick = () => this.look(0, this.total);
    // The wheel scrolls the page, unless the user has turned to this view.
    canvas.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey && document.activeElement !== canvas) return;
      event.preventDefault();
      this.zoom(1.25 ** Math.sign(event.deltaY), event.offsetX / canvas.clientWidth);
    }, {passive: false});
  }

  listenToKeys() {
    const pan = (part) => this.look(this.start + this.length * part, this.length);
    const actions = {
      w: () => this.zoom(0.7), s: () => this.zoom(1 / 0.7), a: () => pan(-0.2), d: () => pan(0.2),
      Escape: () => this.look(0, this.total),
    };
    this.canvas.onkeydown = (event) => actions[event.key]?.();
  }

  draw() {
    const {canvas} = this;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    if (this.slices.length === 0 || canvas.width === 0) return;
    const context = canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = "12px system-ui, sans-serif";
    context.textBaseline = "middle";
    if (this.top) this.drawRuler(context);
    this.drawSlices(context);
    this.drawArrows(context);
  }

  drawArrows(context) {
    const pointOf = (slice) => [(slice.start - this.start) * this.scale,
                                this.top + (slice.line + 0.5) * lineHeight];
    context.strokeStyle = context.fillStyle = colour("--text");
    for (const slice of this.slices) {
      for (const target of slice.arrows ?? []) {
        const [[x, y], [toX, toY]] = [pointOf(slice), pointOf(target)];
        const angle = Math.atan2(y - toY, x - toX);
        const barb = (turn) => `${toX + 8 * Math.cos(angle + turn)} ${toY + 8 * Math.sin(angle + turn)}`;
        context.stroke(new Path2D(`M${x} ${y}L${toX} ${toY}`));
        context.fill(new Path2D(`M${toX} ${toY}L${barb(0.4)}L${barb(-0.4)}`));
      }
    }
  }

  drawRuler(context) {
    const least = 110 / this.scale;
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * [1, 2, 5, 10].find((factor) => power * factor >= least);
    const [unit, size] = this.start + this.length >= 1000 ? ["ms", 1000] : ["µs", 1];
    const decimals = Math.max(0, -Math.floor(Math.log10(step / size)));
    for (let i = 0; i <= this.length / step + 1; ++i) {
      const time = (Math.ceil(this.start / step) + i) * step;
      const x = Math.round((time - this.start) * this.scale);
      context.fillStyle = colour("--line");
      context.fillRect(x, 0, 1, this.canvas.clientHeight);
      context.fillStyle = colour("--hint");
      context.fillText(`${(time / size).toFixed(decimals)} ${unit}`, x + 4, lineHeight / 2);
    }
  }

  drawSlices(context) {
    const [light, plain, text] = ["--slice-light", "--plain-slice", "--text"].map(colour);
    const hatch = hatching(context);
    const [scale, edge] = [this.scale, this.canvas.clientWidth];
    const painted = [];  // How far each line is painted; what falls within that is not seen.
    for (const slice of this.slices) {
      const left = Math.max(0, (slice.start - this.start) * scale);
      const right = Math.min(edge, (slice.start + slice.length - this.start) * scale);
      if (right < left || right <= (painted[slice.line] ?? -1)) continue;
      const width = right - left > 3 ? right - left - 1 : Math.max(1, right - left);
      const y = this.top + slice.line * lineHeight;
      painted[slice.line] = left + width;
      const fills = [slice.plain ? plain : `hsl(${hueOf(slice.name)} 55% ${light})`];
      for (const fill of slice.tiled ? [...fills, hatch] : fills) {
        context.fillStyle = fill;
        context.fillRect(left, y, width, lineHeight - 1);
      }
      context.fillStyle = text;
      if (width > 30) this.drawName(context, slice, left + 4, y + lineHeight / 2, width - 8);
    }
  }

  drawName(context, slice, x, y, room) {
    const fits = (text) => context.measureText(text).width <= room;
    let text = `${slice.name}  ${formatUs(slice.whole ?? slice.length)}`;
    if (slice.bare || !fits(text)) text = slice.name;
    for (let length = Math.floor(room / 5); !fits(text) && length > 0; --length) {
      text = `${slice.name.slice(0, length)}…`;
    }
    context.fillText(text, x, y);
  }
}
