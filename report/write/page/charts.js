// The charts over frames: of times, and of each counter.

const charts = [];

function series(label, values, colourName) {
  return {
    label,
    data: values.map((y, i) => ({x: data.chart.frames[i], y})),
    borderColor: () => colour(colourName),
    backgroundColor: () => colour(colourName),
    borderWidth: 1.5,
    pointRadius: values.length <= 60 ? 2.5 : 0,
  };
}

// Marks the frame that the timeline shows, and those that have one if not all do.
const frameMarks = {
  id: "frameMarks",
  beforeDatasetsDraw({ctx, chartArea, scales}) {
    const mark = (frame, top, width) => ctx.fillRect(
        scales.x.getPixelForValue(frame) - width / 2, top, width, chartArea.bottom - top);
    ctx.save();
    ctx.fillStyle = colour("--fill");
    if (shownFrame !== null) mark(shownFrame, chartArea.top, 7);
    ctx.fillStyle = colour("--hint");
    if (data.timelines.length < data.frames) {
      for (const {frame} of data.timelines) mark(frame, chartArea.bottom - 5, 1);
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
  if (near.length === 0) return Math.round(scale.getValueForPixel(x));
  return frames[near.reduce((best, i) => length(i) > length(best) ? i : best)];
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
      onClick: (event) => showFrame(frameAt(chart.scales.x, event.x)),
      scales: {
        x: axis({precision: 0, maxRotation: 0, includeBounds: false},
                {min: frames[0] - 0.5, max: frames.at(-1) + 0.5}),
        y: axis({callback: format, maxTicksLimit: 6}, scaleKind(isLog)),
      },
      plugins: {
        legend: {display: datasets.length > 1, align: "end", labels: {color: hint(), boxHeight: 1}},
        tooltip: {
          callbacks: {
            title: ([item]) => `Frame ${item.parsed.x}`,
            label: (item) => `${item.dataset.label}: ${format(item.parsed.y)}`,
          },
        },
      },
    },
  });
  charts.push(chart);
  return chart;
}

// One warm-up frame or stall can be so long that it would flatten all the others.
function needsLogScale() {
  const longest = Math.max(...data.chart.gpu_us, ...data.chart.period_us);
  return longest > 12 * (data.period_us ?? data.gpu_us).median;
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

  const hints = ["Click a frame for its timeline."];
  if (data.timelines.length < data.frames) {
    hints.push("To keep this page small, full detail is kept for",
               `${withCommas(data.timelines.length)} of ${withCommas(data.frames)} frames:`,
               "the worst and some typical ones, ticked below.");
  }
  if (data.chart.frames.length < data.frames) hints.push("Each stretch is drawn by its worst.");
  byId("frames-hint").textContent = hints.join(" ");
}

// Charts are most of the time that the page takes to open, so each waits until it is in view.
function makeCounterCharts() {
  const counters = data.counter_charts.filter(({values}) => values.some((value) => value !== null));
  byId("counters-section").hidden = counters.length === 0;
  counters.forEach((counter) => {
    const canvas = element("canvas");
    const unit = element("span", "hint", ` ${counter.unit}${counter.additive ? " per frame" : ""}`);
    byId("counters").append(
        element("div", "", counter.name, unit, element("div", "chart", canvas)));
    const make = () => makeChart(canvas, [series(counter.name, counter.values, "--accent")],
                                 (value) => formatCounter(counter, value));
    new IntersectionObserver((entries, observer) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      make();
    }).observe(canvas);
  });
}
