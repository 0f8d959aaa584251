// The page's summary, its theme, and its start.

function card(title, figure, after, ...below) {
  return element("div", "card", element("p", "hint", title), element("strong", "", figure),
                 ` ${after}`, ...below);
}

function spreadCard(title, {median, p95, p99, worst, worst_frame: worstFrame}, after) {
  const details = element("p", "hint", `p95 ${formatUs(p95)} · p99 ${formatUs(p99)} · worst\u00a0`);
  const link = element("a", "", formatUs(worst));
  Object.assign(link, {href: "#timeline-section", onclick: () => showFrame(worstFrame)});
  details.append(link);
  return card(`${title}, median`, formatUs(median), after, details);
}

function queueCard({queue, busy_us: busy, idle_us: idle, busy_percent: percent}) {
  if (percent === null) return card(`Queue ${queue}`, formatUs(busy), "busy");
  const fill = element("div");
  fill.style.width = `${percent}%`;
  return card(`Queue ${queue}`, formatPercent(percent), "busy", element("div", "meter", fill),
              element("p", "hint", `${formatUs(busy)} busy · ${formatUs(idle)} idle`));
}

function makeCards() {
  const cards = byId("cards");
  for (const {window, period_us: period} of data.windows) {
    const rate = 1e6 * data.frame_step / period.median;
    const title = data.windows.length > 1 ? `Period of window ${window}` : "Frame period";
    cards.append(spreadCard(title, period, `${rate.toFixed(1)} fps`));
  }
  cards.append(data.frameless ?
      card(`GPU time per ${data.frame_noun}, mean`, formatUs(data.gpu_us.mean), "") :
      spreadCard("GPU time per frame", data.gpu_us, ""));
  const busiest = [...data.queues].sort((a, b) => b.busy_us - a.busy_us).slice(0, 8);
  cards.append(...busiest.sort((a, b) => a.queue - b.queue).map(queueCard));
}

function makeFindings() {
  const note = (className) => (text) => element("li", className,
      ...text.split("`").map((part, i) => i % 2 ? element("code", "", part) : part));
  document.title = `${data.file} - drawmeter`;
  [byId("title").textContent, byId("size").textContent] = data.heading;
  const gaps = data.frameless ? data.idle_gaps.slice(0, 5) : [];
  const gapLine = ({idle_us: idle, frame, between, cause}) =>
    `Idle for ${formatUs(idle)} at ${data.frame_noun} ${frame}, ${between}` +
    (cause ? `: ${cause}.` : ".");
  byId("notes").append(...[data.scope, ...data.phase_lines, data.pace].filter(Boolean).map(note("")),
                       ...gaps.map((gap) => element("li", "", gapLine(gap))));
  byId("verdicts").append(...data.verdicts.filter(Boolean).map((text) => element("p", "", text)));
  byId("notes").append(...data.warnings.map(note("warning")), ...data.advice.map(note("")));
}

function makeHitches() {
  byId("hitches-section").hidden = data.hitches.length === 0;
  byId("hitch-summary").textContent = data.hitch_summary;
  byId("hitches").append(...data.hitch_lines.map((text, i) => {
    const link = element("a", "", "See it");
    Object.assign(link, {href: "#timeline-section", onclick: () => showFrame(data.hitches[i].frame)});
    return element("li", "", `${text} `, link);
  }));
}

function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  for (const chart of charts) {
    chart.options.plugins.legend.labels.color = colour("--hint");
    chart.update();
  }
  timelineView?.draw();
  flameView?.draw();
}

function start() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  system.onchange = () => setTheme(system.matches);
  byId("theme").onclick = () => setTheme(document.documentElement.dataset.theme !== "dark");
  setTheme(system.matches);
  makeFindings();
  if (data.frames === 0) {
    for (const section of document.querySelectorAll("[id$=-section]")) section.hidden = true;
    return;
  }
  makeCards();
  makeHitches();
  makeTimeline();
  makeFrameChart();
  makeFlameGraph();
  makeTables();
  makeCounterCharts();
}

start();
