// A typical frame's GPU time, by label.

let flameView = null;

function flameTree(groups, pathOf) {
  const node = (name, parent) => ({name, parent, length: 0, own: 0, calls: 0, children: new Map()});
  const root = {...node("A typical frame"), plain: true};
  for (const group of groups) {
    let leaf = root;
    for (const name of pathOf(group)) {
      if (!leaf.children.has(name)) leaf.children.set(name, node(name, leaf));
      leaf = leaf.children.get(name);
    }
    leaf.own += group.frame_us;
    leaf.tiled = group.flags?.includes("tiled");
    for (let each = leaf; each; each = each.parent) {
      each.length += group.frame_us;
      each.calls += group.frame_events;
    }
  }
  return root;
}

// Appends `node` and all below it, the costliest on the left.
function layOutFlame(node, line, start, slices) {
  slices.push(Object.assign(node, {line, start, tiled: node.tiled && node.children.size === 0}));
  for (const child of [...node.children.values()].sort((a, b) => b.length - a.length)) {
    if (child.length > 0) layOutFlame(child, line + 1, start, slices);
    start += child.length;
  }
  return slices;
}

function makeFlameGraph() {
  const hasLabels = data.tables.label.groups.some((group) => group.key !== "");
  const {groups, count} = hasLabels ? data.tables.label : data.tables.pass;
  const root = flameTree(groups, (group) => hasLabels ? group.title.split(" > ") : [group.title]);
  if (groups.length < count) {
    const listed = groups.reduce((sum, group) => sum + group.percent, 0);
    if (listed > 0) root.length *= Math.max(1, 100 / listed);
  }
  byId("flame-hint").textContent = (hasLabels ? "GPU time by label, the costliest on the left." :
      "By pass, since the program sets no debug labels.") +
      (groups.length < count ? ` Only the ${withCommas(groups.length)} costliest are drawn.` : "");
  flameView = new SliceView(byId("flame"), (node) => [
    node.name,
    `${formatUs(node.length)} a frame, ${formatPercent(100 * node.length / (root.length || 1))}`,
    node.children.size > 0 && `${formatUs(node.own)} outside the labels within`,
    `${formatScaled(node.calls)} calls a frame`,
    node.tiled && "tiled: the time may not be its own",
  ], false);
  flameView.show(layOutFlame(root, 0, 0, []));
}
