// The page of a comparison. Text from the captures only ever goes into text nodes and titles.

const signedUs = (us) => (us < 0 ? "-" : "+") + formatUs(Math.abs(us));

function showFindings() {
  const note = (className, text) => element("li", className,
      ...text.split(/`([^`]+)`/).map((part, i) => i % 2 ? element("code", "", part) : part));
  document.title = byId("title").textContent = data.title;
  byId("heading").append(...data.heading.map((line) => element("div", "", line)));
  byId("verdicts").textContent = data.verdict;
  byId("notes").append(...data.warnings.map((text) => note("warning", text)), note("", data.judge));
}

function showChanges() {
  let headings = [];
  for (const line of data.lines) {
    const isHeading = line.style === "heading";
    if (isHeading && line.figures.length > 0) headings = line.figures;
    const tag = isHeading ? "th" : "td";
    const name = element(tag, "", line.name);
    if (line.remark) name.append(element("span", "flag", line.remark));
    if (line.below) name.append(element("span", "hint", line.below));
    const figures = (isHeading ? headings : line.figures).map((text) => element(tag, "", text));
    byId("changes").append(element("tr", line.style, name, ...figures));
  }
}

function showDistribution(distribution) {
  const edges = distribution.edges_us;
  const canvas = element("canvas");
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", `${distribution.title}, on both sides`);
  const hint = `The share of all runs' ${data.noun}s, past the warm-up` +
      (distribution.log ? ", on a log scale of time." : ".");
  byId("distributions").append(element("div", "", element("h2", "", distribution.title),
      element("p", "hint", hint), element("div", "chart", canvas)));
  const dataset = (label, backgroundColor) => {
    const counts = distribution[label];
    const all = counts.reduce((sum, count) => sum + count);
    return {label, backgroundColor, counts, data: counts.map((count) => 100 * count / all),
            grouped: false, barPercentage: 1, categoryPercentage: 1};
  };
  return new Chart(canvas, {
    type: "bar",
    data: {
      labels: distribution.base.map((_, i) => formatUs((edges[i] + edges[i + 1]) / 2)),
      datasets: [dataset("base", "#7d879699"), dataset("new", "#ee850099")],
    },
    options: {
      animation: false, maintainAspectRatio: false, interaction: {mode: "index", intersect: false},
      scales: {
        x: {grid: {display: false}, ticks: {maxRotation: 0, autoSkipPadding: 20}},
        y: {ticks: {callback: (value) => `${value}%`}},
      },
      plugins: {tooltip: {callbacks: {
        title: ([{dataIndex: i}]) => `${formatUs(edges[i])} to ${formatUs(edges[i + 1])}`,
        label: ({dataset, dataIndex: i}) =>
            `${dataset.label}: ${withCommas(dataset.counts[i])} (${formatPercent(dataset.data[i])})`,
      }}},
    },
  });
}

// A group is as wide as on its costlier side, so that what vanished is still seen.
function differenceTree(flame, byChange) {
  const node = (name, parent) =>
      ({name, parent, base: 0, now: 0, real: 0, width: 0, children: new Map()});
  const root = node(`A ${data.noun}`);
  for (const group of flame.groups) {
    let leaf = root;
    for (const name of flame.nested ? group.title.split(" > ") : [group.title]) {
      if (!leaf.children.has(name)) leaf.children.set(name, node(name, leaf));
      leaf = leaf.children.get(name);
    }
    leaf.remark = group.remark;
    for (let each = leaf; each; each = each.parent) {
      each.base += group.base_us;
      each.now += group.new_us;
      each.real += group.real_us;
      each.width += byChange ? Math.abs(group.real_us) : Math.max(group.base_us, group.new_us);
    }
  }
  return root;
}

function describeNode(node) {
  const change = node.now - node.base;
  let amount = signedUs(change);
  if (node.base > 0) amount += `, ${change < 0 ? "" : "+"}${formatPercent(100 * change / node.base)}`;
  const doubt = node.real === 0 ? ", no clear change" :
      signedUs(node.real) === signedUs(change) ? "" : `, of which ${signedUs(node.real)} is clear`;
  const text = `${node.name}: ${formatUs(node.base)} to ${formatUs(node.now)} (${amount})${doubt}`;
  return `${text} ${node.remark ?? ""}`.trimEnd();
}

function fillOf(node) {
  if (node.real === 0) return "var(--plain-slice)";
  const strength = Math.min(1, 2 * Math.abs(node.real) / Math.max(node.base, node.now));
  return `color-mix(in srgb, var(${node.real > 0 ? "--slower" : "--faster"}) ` +
      `${20 + 45 * strength}%, var(--panel))`;
}

// Shows `chosen` at full width, under its parents.
function showDifference(chosen) {
  const lineHeight = 24;
  const boxes = [];
  let lines = 0;
  const addBox = (node, line, left, width) => {
    const box = element("button", "", node.name, node.real ? ` ${signedUs(node.real)}` : "");
    box.title = describeNode(node);
    Object.assign(box.style, {top: `${line * lineHeight}px`, left: `${100 * left}%`,
                              width: `${100 * width}%`, background: fillOf(node)});
    box.onclick = () => showDifference(node).focus();
    lines = Math.max(lines, line + 1);
    boxes.push(box);
  };
  const addAll = (node, line, left, width) => {
    addBox(node, line, left, width);
    for (const child of [...node.children.values()].sort((a, b) => b.width - a.width)) {
      const part = child.width / chosen.width;
      if (part > 0.001) addAll(child, line + 1, left, part);
      left += part;
    }
  };
  const parents = [];
  for (let node = chosen.parent; node; node = node.parent) parents.unshift(node);
  parents.forEach((node, line) => addBox(node, line, 0, 1));
  addAll(chosen, parents.length, 0, 1);
  byId("difference").replaceChildren(...boxes);
  byId("difference").style.height = `${lines * lineHeight}px`;
  byId("chosen").textContent = describeNode(chosen);
  return boxes[parents.length];
}

function makeDifference() {
  byId("difference-section").hidden = data.flames.length === 0;
  if (data.flames.length === 0) return;
  let flame = data.flames.find(({title}) => title === "Labels") ?? data.flames[0];
  const buttons = data.flames.map((each) => Object.assign(element("button", "", each.title), {
    onclick: () => show(each),
  }));
  const show = (wanted) => {
    flame = wanted;
    const byChange = byId("by-change").checked;
    buttons.forEach((button, i) => button.setAttribute("aria-pressed", data.flames[i] === flame));
    byId("difference-hint").textContent =
        "Red is slower, blue is faster, and grey has no clear change. The width is " +
        `${byChange ? "the size of the change" : "the time on the costlier side"}. Times are ` +
        `sums of each group's ${data.statistic} per ${data.noun}. Choose a box to zoom to it.`;
    showDifference(differenceTree(flame, byChange));
  };
  byId("kinds").append(...buttons);
  byId("by-change").onchange = () => show(flame);
  show(flame);
}

if (matchMedia("(prefers-color-scheme: dark)").matches) document.documentElement.dataset.theme = "dark";
Chart.defaults.color = colour("--hint");
Chart.defaults.borderColor = colour("--line");
showFindings();
const distributions = data.distributions.map(showDistribution);
makeDifference();
showChanges();
