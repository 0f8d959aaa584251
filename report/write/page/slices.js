// A zoomable canvas of nested slices, for both the timeline and the flame graph.
//
// A slice has a `line`, a `start` and a `length` in microseconds, a `name`, and perhaps `plain` (it
// has no colour), `bare` (it shows no time), `whole` (its length before it was cut off), `tiled`,
// `heading` (it is only a title, with a rule of its length), and `arrows` to other slices. The
// slices of one line come in order.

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
  // `describe` gives the lines of a slice's tooltip. The owner may set `onLook`, which hears of the
  // reader's zooming; `onSelect`, without which a click zooms; `selected`; and `marked`, a set.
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

  // As the reader asked.
  move(start, length) {
    this.look(start, length);
    this.onLook?.();
  }

  zoom(factor, at = 0.5) {
    const length = Math.max(this.length * factor, 0.01);
    this.move(this.start + (this.length - length) * at, length);
  }

  zoomTo(slice) { this.move(slice.start - slice.length * 0.02, slice.length * 1.04); }

  get scale() { return this.canvas.clientWidth / this.length; }

  sliceAt({offsetX, offsetY}) {
    const line = Math.floor((offsetY - this.top) / lineHeight);
    const time = this.start + offsetX / this.scale;
    const within = (slack) => this.slices.find((slice) => slice.line === line && !slice.heading &&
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
        this.move(grab.start + (grab.x - event.clientX) / this.scale, this.length);
      }
      const slice = event.buttons || event.pointerType === "touch" ? null : this.sliceAt(event);
      canvas.style.cursor = !slice ? "grab" : this.onSelect ? "pointer" : "zoom-in";
      showTooltip(event, slice && this.describe(slice));
    };
    canvas.onpointerleave = (event) => showTooltip(event, null);
    canvas.onclick = (event) => {
      const slice = grab?.moved ? null : this.sliceAt(event);
      if (slice) this.onSelect ? this.onSelect(slice) : this.zoomTo(slice);
    };
    canvas.ondblclick = (event) => {
      const slice = this.onSelect && this.sliceAt(event);
      if (slice) this.zoomTo(slice);
      else this.move(0, this.total);
    };
    // The wheel alone always scrolls the page.
    canvas.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoom(1.25 ** Math.sign(event.deltaY), event.offsetX / canvas.clientWidth);
    }, {passive: false});
  }

  // Selects the next slice of the line, or the nearest of the next line that has one.
  walk(across, down) {
    const from = this.selected ?? {line: -1, start: this.start, length: 0};
    const slices = this.slices.filter(({heading}) => !heading);
    let next;
    if (across && this.selected) {
      const line = slices.filter((slice) => slice.line === from.line);
      next = line[line.indexOf(from) + across];
    } else {
      const time = Math.max(from.start, this.start) + from.length * 1e-6;
      const lines = (slice) => (slice.line - from.line) * (down || 1);
      const distance = ({start, length}) => Math.max(0, start - time, time - start - length);
      [next] = slices.filter((slice) => lines(slice) > 0)
          .sort((a, b) => lines(a) - lines(b) || distance(a) - distance(b));
    }
    if (!next || !this.onSelect) return;
    if (next.start + next.length <= this.start || next.start >= this.start + this.length) {
      this.move(next.start - this.length / 2, this.length);
    }
    this.onSelect(next);
  }

  listenToKeys() {
    const pan = (part) => this.move(this.start + this.length * part, this.length);
    const actions = {
      w: () => this.zoom(0.7), s: () => this.zoom(1 / 0.7), a: () => pan(-0.2), d: () => pan(0.2),
      Escape: () => this.move(0, this.total),
    };
    const choosing = {
      ArrowLeft: () => this.walk(-1, 0), ArrowRight: () => this.walk(1, 0),
      ArrowUp: () => this.walk(0, -1), ArrowDown: () => this.walk(0, 1),
      Enter: () => this.selected ? this.zoomTo(this.selected) : this.walk(0, 1),
    };
    this.canvas.onkeydown = (event) => {
      const action = actions[event.key] ?? (this.onSelect && choosing[event.key]);
      if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    };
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
    if (this.selected) this.drawOutline(context, this.selected);
  }

  // The part of a slice that is in view, in pixels.
  boxOf({start, length, line}, edge = this.canvas.clientWidth) {
    const scale = edge / this.length;
    return {left: Math.max(0, (start - this.start) * scale), y: this.top + line * lineHeight,
            right: Math.min(edge, (start + length - this.start) * scale)};
  }

  drawOutline(context, slice) {
    const {left, right, y} = this.boxOf(slice);
    Object.assign(context, {strokeStyle: colour("--text"), lineWidth: 2});
    if (right >= left)
      context.strokeRect(left + 1, y + 1, Math.max(1, right - left - 2), lineHeight - 3);
  }

  drawHeading(context, slice) {
    const {left, right, y} = this.boxOf(slice);
    context.save();
    context.fillStyle = colour(slice.length > 0 ? "--text" : "--hint");
    if (slice.length > 0) context.font = `600 ${context.font}`;
    context.fillText(slice.name, 2, y + lineHeight / 2);
    if (right > left) context.fillRect(left, y + lineHeight - 3, right - left, 1);
    context.restore();
  }

  drawArrows(context) {
    const pointOf = (slice) => [(slice.start - this.start) * this.scale,
                                this.top + (slice.line + 0.5) * lineHeight];
    context.strokeStyle = context.fillStyle = colour("--text");
    for (const slice of this.slices) {
      for (const target of slice.arrows ?? []) {
        const [[x, y], [toX, toY]] = [pointOf(slice), pointOf(target)];
        const angle = Math.atan2(y - toY, x - toX);
        const barb = (turn) =>
            `${toX + 8 * Math.cos(angle + turn)} ${toY + 8 * Math.sin(angle + turn)}`;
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
    const edge = this.canvas.clientWidth;
    const paint = (slices, least, fillOf) => {
      const painted = [];  // How far each line is painted; what falls within that is not seen.
      for (const slice of slices) {
        const {left, right, y} = this.boxOf(slice, edge);
        if (slice.heading || right < left || right <= (painted[slice.line] ?? -1)) continue;
        const width = right - left > 3 ? right - left - 1 : Math.max(least, right - left);
        painted[slice.line] = left + width;
        for (const fill of slice.tiled ? [fillOf(slice), hatch] : [fillOf(slice)]) {
          context.fillStyle = fill;
          context.fillRect(left, y, width, lineHeight - 1);
        }
        context.fillStyle = text;
        if (width > 30) this.drawName(context, slice, left + 4, y + lineHeight / 2, width - 8);
      }
    };
    // Marked slices are the only ones with a colour.
    paint(this.slices, 1, (slice) => {
      if (this.marked?.size) return plain;
      if (!slice.plain) return `hsl(${hueOf(slice.name)} 55% ${light})`;
      return slice.length * edge < 3 * this.length ? colour("--hint") : plain;
    });
    paint(this.marked ?? [], 3, () => colour("--mark"));
    for (const slice of this.slices) if (slice.heading) this.drawHeading(context, slice);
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
