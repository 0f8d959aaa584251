// The cards and the sentences about the selected frames.

function card(title, figure, after, ...below) {
  return element("div", "card", element("p", "hint", title), element("strong", "", figure),
                 ` ${after}`, ...below);
}

function spreadCard(title, kind, spread, after) {
  const {p95, p99, worst, worst_frame: worstFrame} = spread;
  return card(`${title}, ${kind}`, formatUs(spread[kind]), after,
              element("p", "hint", `p95 ${formatUs(p95)} · p99 ${formatUs(p99)} · worst\u00a0`,
                      frameLink(formatUs(worst), worstFrame)));
}

function queueCard({queue, busy_us: busy, idle_us: idle, busy_percent: percent}) {
  if (percent === null) return card(`Queue ${queue}`, formatUs(busy), "busy");
  const fill = element("div");
  fill.style.width = `${percent}%`;
  return card(`Queue ${queue}`, formatPercent(percent), "busy", element("div", "meter", fill),
              element("p", "hint", `${formatUs(busy)} busy · ${formatUs(idle)} idle`));
}

function cardsOf({windows, gpu_us: gpu, queues}) {
  const busiest = [...queues].sort((a, b) => b.busy_us - a.busy_us).slice(0, 8);
  return [
    ...windows.map(({window, period_us: period}) => spreadCard(
        windows.length > 1 ? `Period of window ${window}` : "Frame period", "median", period,
        `${(1e6 * data.frame_step / period.median).toFixed(1)} fps`)),
    spreadCard(`GPU time per ${noun}`, data.frameless ? "mean" : "median", gpu, ""),
    ...busiest.sort((a, b) => a.queue - b.queue).map(queueCard),
  ];
}

function describeCostliest() {
  if (selection.isDefault) return data.costliest;
  for (const name of data.frameless ? ["shader", "pass"] : ["draw", "pass"]) {
    const top = bestOf(selection.table(name).groups, (group) => group.percent);
    const {resolved, remainders} = data.tables[name];
    if (!top || !resolved || top.percent < 20 || top.doubtful || top.line < 0 ||
        remainders.includes(top.line) || (name !== "pass" && top.events === 0)) continue;
    return `The costliest ${name} is ${top.title}, at ${formatUs(top.frame_us)} a ${noun}: ` +
           `${formatShare(top.percent / 100)} of GPU time.`;
  }
  return "";
}

function describeScope() {
  const {first, last, phase, count, listed, stats} = selection;
  if (selection.isDefault) {
    if (data.phases.length < 2) return data.scope;
    return `The run has ${data.phases.length} phases. The figures per frame are of ` +
           `phase ${data.phase}; totals and stutters are of all frames.`;
  }
  if (!stats) return selection.missing;
  const [from, to] = [phaseOf(first), phaseOf(Math.min(last, data.last_frame))];
  const warmUp = selection.isWarmUp ? ", the warm-up" :
      selection.isSteady(first) ? "" : ", without the warm-up";
  return [
    `The figures are of ${phase ? `phase ${phase}, ` : ""}${spanOf(first, last)}${warmUp}.`,
    count === null && `They come from a sample of ${withCommas(listed)} of them.`,
    from !== to && "They span several phases, so their median may be typical of none.",
  ].filter(Boolean).join(" ");
}

// The page has no CPU figures for single frames, so a range gets those of its phase.
function describeCpuSide() {
  if (selection.stats.cpu_side !== undefined) return selection.stats.cpu_side;
  const phase = phaseOf(selection.first);
  const sentence = data.phase_views[phase]?.cpu_side;
  if (!sentence || selection.isWarmUp || phase !== phaseOf(selection.last)) return "";
  return `Over all of ${data.phases.length > 1 ? `phase ${phase + 1}` : "the run"}: ${sentence}`;
}

const noteItem = (className) => (text) => element(
    "li", className,
    ...text.split("`").flatMap(
        (part, i) => i % 2 ? [element("code", "", ...linked(part))] : linked(part)));

function drawHitches() {
  const found = [...data.hitches.keys()].filter((i) => selection.holds(data.hitches[i].frame));
  byId("hitches-section").hidden = found.length === 0;
  const atLeast = data.hitches.length < data.hitch_count ? "At least " : "";
  byId("hitch-summary").textContent = selection.isDefault ? data.hitch_summary :
      `${atLeast}${counted(found.length, "stutter")} in ${spanOf(selection.first, selection.last)}`;
  const [worst, rest] = [found.slice(0, 5), found.slice(5, 100)].map((some) =>
    some.map((i) => element("li", "", ...linked(hitchSentence(i)))));
  byId("hitches").replaceChildren(...worst);
  byId("more-hitches").hidden = rest.length === 0;
  byId("more-hitches").replaceChildren(
      element("summary", "", `The next ${rest.length}`), element("ul", "", ...rest));
}

const hitchSentence = (i) => data.hitch_lines[i] + data.hitches[i].detail;

function drawSummary() {
  const {stats} = selection;
  byId("cards").replaceChildren(...stats ? cardsOf(stats) : []);
  const verdicts = stats ? [stats.bottleneck, describeCpuSide(), describeCostliest()] : [];
  byId("verdicts")
      .replaceChildren(...verdicts.filter(Boolean).map((text) => element("p", "", text)));
  const gaps =
      data.idle_gaps.filter(({frame}) => data.frameless && selection.holds(frame)).slice(0, 5);
  byId("scope").replaceChildren(
      ...[describeScope(), stats?.pace].filter(Boolean).map(noteItem("")),
      ...gaps.map(({idle_us: idle, frame, between, cause}) => element("li", "",
          `Idle for ${formatUs(idle)} at `, frameLink(`${noun} ${frame}`, frame),
          `, ${between}${cause ? `: ${cause}` : ""}.`)));
  drawHitches();
}

// What holds whatever is selected.
function makeNotes() {
  document.title = `${data.file} - drawmeter`;
  [byId("title").textContent, byId("size").textContent] = data.heading;
  byId("notes").append(...data.phase_lines.map(noteItem("")),
                       ...data.warnings.map(noteItem("warning")), ...data.advice.map(noteItem("")));
}
