// One frame's slices on each queue.

const sliceKinds = ["frame", "label", "pass", "row"];
const timelines = [...data.timelines].sort((a, b) => a.frame - b.frame);
let timelineView = null;
let shownFrame = null;

function unpackSlices({texts, slices: packed}) {
  const slices = [];
  const open = new Map();  // Queue -> its latest slice at each depth.
  for (const [queue, depth, kind, name, start, length, busy, count, shaders, flags] of packed) {
    if (!open.has(queue)) open.set(queue, []);
    const path = open.get(queue);
    const slice = path[depth] = {
      queue, depth, kind: sliceKinds[kind], name: texts[name], start: start / 1000,
      length: length / 1000, busy: 0, count, shaders: texts[shaders], flags: texts[flags],
      tiled: texts[flags]?.includes("tiled"), parent: path[depth - 1],
    };
    if (slice.kind === "frame") Object.assign(slice, {plain: true, name: `Queue ${queue}`});
    if (slice.kind === "row") {
      for (let each = slice; each; each = each.parent) each.busy += busy / 1000;
    }
    slices.push(slice);
  }
  // Queues stand one below the other, a line apart.
  const firstLines = new Map();
  let line = 0;
  for (const queue of [...open.keys()].sort((a, b) => a - b)) {
    firstLines.set(queue, line);
    line += open.get(queue).length + 1;
  }
  for (const slice of slices) slice.line = firstLines.get(slice.queue) + slice.depth;
  return slices;
}

function describeSlice(slice) {
  const path = [];
  let root = slice;
  for (; root.parent; root = root.parent) path.unshift(root.parent.name);
  const share = formatPercent(100 * slice.busy / (root.busy || 1));
  const idle = slice.length - slice.busy;
  return [
    slice.name,
    `${formatUs(slice.busy)}, ${share} of the queue's work in this frame`,
    idle > 0.01 * slice.length && idle > 0.1 && `and ${formatUs(idle)} idle`,
    path.join(" > "),
    slice.count && `count ${withCommas(slice.count)}`,
    slice.shaders,
    slice.flags && `flags: ${slice.flags}`,
  ];
}

// Shows the nearest frame that has a timeline.
function showFrame(wanted) {
  if (timelines.length === 0) return;
  const distance = (timeline) => Math.abs(timeline.frame - wanted);
  const timeline = timelines.reduce((best, each) => distance(each) < distance(best) ? each : best);
  shownFrame = timeline.frame;
  const slices = unpackSlices(timeline);
  timelineView.show(slices);

  const busy = slices.reduce((sum, slice) => sum + (slice.parent ? 0 : slice.busy), 0);
  const period = timeline.period_us;
  byId("timeline-title").textContent = `Frame ${shownFrame}`;
  byId("timeline-hint").textContent = [
    `GPU time ${formatUs(busy)}${period ? `, period ${formatUs(period)}` : ""}.`,
    wanted === shownFrame ? "" : `The nearest with detail; \`--frames ${wanted}\` gives that one.`,
    timeline.joined ? "It has too many rows, so the shortest are joined." : "",
  ].join(" ");
  for (const chart of charts) chart.draw();
}

function makeTimeline() {
  timelineView = new SliceView(byId("timeline"), describeSlice, true);
  const step = (by) => {
    const next = timelines[timelines.findIndex(({frame}) => frame === shownFrame) + by];
    if (next) showFrame(next.frame);
  };
  const showTypical = () => showFrame(data.timelines[0]?.frame);
  byId("typical").onclick = showTypical;
  byId("worst").onclick = () => showFrame(data.gpu_us.worst_frame);
  byId("worst").title = "The frame with the most GPU time";
  byId("previous").onclick = () => step(-1);
  byId("next").onclick = () => step(1);
  showTypical();
}
