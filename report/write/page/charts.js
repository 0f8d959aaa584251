// The charts over frames: of times, and of each counter.

const charts = [];
const waitingCharts = new Map();  // Canvas -> what makes its chart.
let dragged = null;  // The first and last frame, while the reader drags across a chart.

const isAllZero = ({name, values}) => !data.counters[name] && values.every((value) => !value);

// The stretches that can be chosen by name.
const stretches = [
  ...data.warm_up_frames === 0 ? [] : [{
    name: "Warm-up", first: data.first_frame, last: data.first_steady_frame - 1,
    choice: {frames: `${data.first_frame}-${data.first_steady_frame - 1}`},
  }],
  ...data.phases.map(({first_frame: first, last_frame: last}, i) =>
    ({name: `Phase ${i + 1}`, first, last, choice: {phase: String(i + 1)}}))
      .filter((_, i) => data.phases.length > 1 && data.phase_views[i]),
];

function series(label, values, colourName) {
  return {
    label,
    data: values.map((y, i) => ({x: data.chart.frames[i], y})),
    borderColor: () => colour(colourName),
    backgroundColor: () => colour(colourName),
    borderWidth: 1.5,
    pointRadius: values.length <= Math.min(60, innerWidth / 12) ? 2.5 : 0,
  };
}

// Marks the warm-up, the phases, the selection, the frame that the timeline shows, and those that
// have a timeline if not all do.
const frameMarks = {
  id: "frameMarks",
  beforeDatasetsDraw({ctx, chartArea: {left, right, top, bottom}, scales, canvas}) {
    const xOf = (frame) => Math.min(right, Math.max(left, scales.x.getPixelForValue(frame)));
    const fill = (colourName, x, width, from = top) => {
      ctx.fillStyle = colour(colourName);
      ctx.fillRect(x, from, width, bottom - from);
    };
    const band = (colourName, {first, last}) =>
      fill(colourName, xOf(first - 0.5), Math.max(3, xOf(last + 0.5) - xOf(first - 0.5)));
    ctx.save();
    ctx.font = "11px system-ui, sans-serif";
    let free = 0;
    for (const stretch of stretches) {
      const x = xOf(stretch.first - 0.5);
      if (!stretch.choice.phase) band("--warm-up", stretch);
      else if (x > left) fill("--hint", x, 1, top - 14);
      const at = Math.max(x + 3, free);
      const end = at + ctx.measureText(stretch.name).width;
      if (canvas.id !== "frame-chart" || (stretch.choice.phase && end > xOf(stretch.last + 0.5)))
        continue;
      ctx.fillStyle = colour(stretch.choice.phase ? "--hint" : "--edge");
      ctx.fillText(stretch.name, at, top - 5);
      free = end + 8;
    }
    if (dragged || !selection.isDefault) band("--selection", dragged ?? selection);
    if (shown) fill("--accent", xOf(shown.frame) - 0.5, 1);
    if (timelines.length < data.frames) {
      for (const {frame} of timelines) fill("--hint", xOf(frame) - 0.5, 1, bottom - 5);
    }
    ctx.restore();
  },
};

// Where frames are closer together than a hand can aim, a click means the longest one nearby.
function frameAt(scale, x) {
  const {frames, gpu_us: gpu, period_us: period} = data.chart;
  const length = (i) => gpu[i] + period[i];
  const isNear = (i) => Math.abs(scale.getPixelForValue(frames[i]) - x) < 3;
  const near = [...frames.keys()].filter(isNear);
  if (near.length === 0) {
    return Math.min(frames.at(-1), Math.max(frames[0], Math.round(scale.getValueForPixel(x))));
  }
  return frames[near.reduce((best, i) => length(i) > length(best) ? i : best)];
}

// A click shows a frame, and a drag selects frames.
function listenToChart(chart) {
  const {canvas} = chart;
  const frameOf = (x) => Math.min(
      data.last_frame, Math.max(data.first_frame, Math.round(chart.scales.x.getValueForPixel(x))));
  let from = null;
  const end = () => {
    from = dragged = null;
    chart.draw();
  };
  canvas.onpointerdown = (event) => {
    if (event.button !== 0 || event.offsetY > chart.chartArea.bottom) return;
    from = event.offsetX;
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = ({offsetX}) => {
    if (from === null || (!dragged && Math.abs(offsetX - from) < 5)) return;
    dragged = {first: frameOf(Math.min(from, offsetX)), last: frameOf(Math.max(from, offsetX))};
    chart.draw();
  };
  canvas.onpointerup = () => {
    if (from === null) return;
    const changes = dragged ? toFrames({frames: `${dragged.first}-${dragged.last}`}) :
                              toFrame(frameAt(chart.scales.x, from));
    end();
    keepInPlace(canvas, () => go(changes));
  };
  canvas.onpointercancel = end;
}

// The sentences above the chart grow and shrink with the selection.
function keepInPlace(node, change) {
  const before = node.getBoundingClientRect().top;
  change();
  scrollBy(0, node.getBoundingClientRect().top - before);
}

// The warm-up runs off the top of a chart, unless it is what the reader has selected.
function fitAxis(scale) {
  if (selection.last < data.first_steady_frame) return;
  const highest = Math.max(...scale.chart.data.datasets.flatMap(
      ({data: points}, i) => points.map(
          ({x, y}) => x >= data.first_steady_frame && scale.chart.isDatasetVisible(i) ? y : 0)));
  if (highest > Math.max(0, scale.min)) scale.max = highest;
}

const scaleKind = (isLog) => ({type: isLog ? "logarithmic" : "linear", beginAtZero: !isLog});

function makeChart(canvas, datasets, format, isLog = false) {
  const frames = data.chart.frames;
  const hint = () => colour("--hint");
  const axis = (ticks, more) => ({
    type: "linear", grid: {color: () => colour("--line")}, ticks: {color: hint, ...ticks}, ...more,
  });
  const chart = new Chart(canvas, {
    type: "line",
    data: {datasets},
    plugins: [frameMarks],
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: {mode: "index", intersect: false},
      layout: {padding: {top: canvas.id === "frame-chart" ? 16 : 0}},
      scales: {
        x: axis(
            {precision: 0, maxRotation: 0, includeBounds: false},
            {min: frames[0] - 0.5, max: frames.at(-1) + 0.5}),
        y: axis(
            {callback: format, maxTicksLimit: 6}, {...scaleKind(isLog), afterDataLimits: fitAxis}),
      },
      plugins: {
        legend: {
          display: datasets.length > 1,
          position: "bottom",
          align: "end",
          labels: {color: hint(), boxHeight: 1, padding: 4}
        },
        tooltip: {
          callbacks: {
            title: ([item]) => `${capitalised(noun)} ${item.parsed.x}`,
            label: (item) => `${item.dataset.label}: ${format(item.parsed.y)}`,
          },
        },
      },
    },
  });
  listenToChart(chart);
  charts.push(chart);
  return chart;
}

// One stall or one phase can be so long that it would flatten all the other frames.
function needsLogScale() {
  const {frames, gpu_us: gpu, period_us: period} = data.chart;
  const longest = Math.max(...frames.map((frame, i) =>
    frame < data.first_steady_frame ? 0 : Math.max(gpu[i], data.frameless ? 0 : period[i])));
  const medians = data.phase_views.filter(Boolean)
      .map((view) => (data.frameless ? view.gpu_us : view.period_us ?? view.gpu_us).median);
  return longest > 12 * Math.min(...medians);
}

function drawFrameChoices() {
  const choices = [{name: `All ${noun}s`, choice: {}}, ...stretches].map(({name, choice}, i) => {
    const node = button(
        `stretch-${i}`, name, () => keepInPlace(byId("stretches"), () => go(toFrames(choice))));
    node.setAttribute("aria-pressed", i === 0 ? selection.isDefault :
        choice.phase ? selection.phase === Number(choice.phase) : choice.frames === state.frames);
    return node;
  });
  byId("stretches").replaceChildren(...choices);
  byId("range").value = selection.isDefault ? "" : `${selection.first}-${selection.last}`;
}

function makeFrameChart() {
  const datasets = [series("GPU time", data.chart.gpu_us, "--accent")];
  if (data.windows.length > 0) {
    datasets.push(series("Frame period", data.chart.period_us, "--period"));
  }
  const logScale = byId("log-scale");
  logScale.checked = needsLogScale();
  const format = (us) => us === 0 ? "0" : formatUs(us);
  const chart = makeChart(byId("frame-chart"), datasets, format, logScale.checked);
  logScale.onchange = () => {
    Object.assign(chart.options.scales.y, scaleKind(logScale.checked));
    chart.update();
  };

  const range = byId("range");
  range.placeholder = `${data.first_frame}-${data.last_frame}`;
  range.onchange = () => range.reportValidity() &&
      keepInPlace(range, () => go(toFrames({frames: range.value.replaceAll(" ", "")})));

  byId("frames-title").textContent = `${capitalised(noun)}s`;
  const hints = [`Click a ${noun} for its timeline, or drag to select ${noun}s.`];
  if (timelines.length < data.frames) {
    hints.push(
        `Timelines are kept for ${withCommas(timelines.length)} of ${counted(data.frames, noun)}:`,
        "the worst and some typical ones, ticked below.");
  }
  if (data.chart.frames.length < data.frames) hints.push("Each stretch is drawn by its worst.");
  byId("frames-hint").textContent = hints.join(" ");
}

// Charts are most of the time that the page takes to open, so each waits until it is in view, or
// until the page is printed.
function makeCounterCharts() {
  const counters = data.counter_charts.filter(({name}) => data.counters[name] !== null);
  const zeros = counters.filter(isAllZero);
  byId("counters-section").hidden = counters.length === 0;
  byId("zero-counters").hidden = zeros.length === 0;
  byId("zero-counters")
      .append(
          element("summary", "", `${counted(zeros.length, "counter")} at 0 throughout`),
          zeros.map(({name}) => name).join(", "));
  const observer = new IntersectionObserver((entries) => {
    for (const {target, isIntersecting} of entries)
      if (isIntersecting) waitingCharts.get(target)?.();
  });
  for (const counter of counters.filter((each) => !isAllZero(each))) {
    const canvas = element("canvas");
    const unit =
        element("span", "hint", ` ${counter.unit}${counter.additive ? ` per ${noun}` : ""}`);
    byId("counters").append(
        element("div", "", counter.name, unit, element("div", "chart", canvas)));
    waitingCharts.set(canvas, () => {
      waitingCharts.delete(canvas);
      makeChart(canvas, [series(counter.name, counter.values, "--accent")],
                (value) => formatCounter(counter, value));
    });
    observer.observe(canvas);
  }
}
