// One frame's slices on each queue, and its calls on each thread.

const sliceKinds = ["frame", "label", "pass", "row"];
const timelines = [...data.timelines].sort((a, b) => a.frame - b.frame);
let timelineView = null;
let shownFrame = null;

function unpackSlices({texts, slices: packed}) {
  const slices = [];
  const open = new Map();  // Queue -> its latest slice at each depth.
  for (const [queue, depth, kind, name, start, length, busy, count, shaders, flags, batch]
       of packed) {
    if (!open.has(queue)) open.set(queue, []);
    const path = open.get(queue);
    const slice = path[depth] = {
      queue, depth, kind: sliceKinds[kind], name: texts[name], start: start / 1000,
      length: length / 1000, busy: 0, count, shaders: texts[shaders], flags: texts[flags],
      tiled: texts[flags]?.includes("tiled"), parent: path[depth - 1], batch,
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

// Threads stand below the queues. A submit has an arrow to the first row of each of its batches.
function unpackCalls({texts, calls, length_us: total}, rows) {
  const firstRows = new Map();
  for (const row of rows) {
    if (row.batch && !firstRows.has(row.batch)) firstRows.set(row.batch, row);
  }
  const slices = [];
  let line = rows.reduce((last, row) => Math.max(last, row.line), 0) + 2;
  for (const thread of new Set(calls.map((call) => call[0]))) {
    const own = calls.filter((call) => call[0] === thread).sort((a, b) => a[3] - b[3]);
    const lanes = [...new Set(own.map((call) => call[1]))].sort((a, b) => a - b);
    slices.push({line: line++, start: 0, length: total, name: texts[thread], plain: true,
                 bare: true, lines: [texts[thread]]});
    for (const [, lane, name, from, length, detail, firstBatch, lastBatch] of own) {
      const start = Math.max(0, from / 1000);
      slices.push({
        line: line + lanes.indexOf(lane), start, name: texts[name], plain: lane === 0,
        length: Math.min(total, (from + length) / 1000) - start, whole: length / 1000,
        lines: [texts[name], formatUs(length / 1000), texts[detail], texts[thread]],
        arrows: [...firstRows.values()].filter(({batch}) => batch >= firstBatch && batch <= lastBatch),
      });
    }
    line += lanes.length + 1;
  }
  return slices;
}

function describeSlice(slice) {
  if (slice.lines) return slice.lines;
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
  timelineView.show([...slices, ...unpackCalls(timeline, slices)], timeline.length_us);

  const period = timeline.period_us;
  byId("timeline-title").textContent = `Frame ${shownFrame}`;
  byId("timeline-hint").textContent = [
    `GPU time ${formatUs(timeline.gpu_us)}${period ? `, period ${formatUs(period)}` : ""}.`,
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
