// The table of passes, shaders, labels, draws or types, sorted and searched.

const firstLines = 15;

const perCall = (us, calls) => calls > 0 ? us / calls : null;

const columns = [
  {title: "Name", value: (group) => group.title},
  {title: "Share", value: (group) => group.percent, format: formatPercent},
  ...data.frameless ? [
    {title: "Calls", value: (group) => group.events, format: formatScaled},
    {title: "Mean", value: (group) => perCall(group.total_us, group.events), format: formatUs},
    {title: "p95", value: (group) => group.call_p95_us ?? null, format: formatUs},
  ] : [
    {title: "Per frame", value: (group) => group.frame_us, format: formatUs},
    {title: "Calls", value: (group) => group.frame_events, format: formatScaled},
    {
      title: "Per call",
      value: (group) => perCall(group.frame_us, group.frame_events),
      format: formatUs,
    },
  ],
  {title: "Total", value: (group) => group.total_us, format: formatUs},
  ...data.counter_charts.map((counter) => ({
    title: counter.name,
    value: (group) => (data.frameless ? group.counters : group.frame_counters)[counter.name],
    format: (value) => formatCounter(counter, value),
  })),
];

const tableState = {name: "pass", column: columns[1], descending: true, lines: firstLines};

function changeTable(changes) {
  Object.assign(tableState, {lines: firstLines}, changes);
  drawTable();
}

function nameCell(group) {
  const more = [group.shaders, group.target].filter((text) => text && !group.title.includes(text));
  const cell = element("td", "", group.title, element("span", "hint", more.join(", ")));
  for (const flag of group.flags?.split("|") ?? []) {
    if (flag !== "barrier") cell.append(element("span", "flag", flag));
  }
  if (group.one_off) {
    const when = `one-off: ${formatUs(group.worst_us)} in frame ${group.worst_frame}`;
    cell.append(element("span", "flag", when));
  }
  return cell;
}

function tableLine(group) {
  const cells = columns.slice(1).map(({value, format}) =>
    element("td", "", value(group) === null ? "–" : format(value(group))));
  cells[0].className = "share";
  cells[0].style.setProperty("--share", `${group.percent}%`);
  return element("tr", "", nameCell(group), ...cells);
}

function tableHeading(column) {
  const isSorted = column === tableState.column;
  const button = element("button", "", column.title);
  button.onclick = () =>
    changeTable({column, descending: isSorted ? !tableState.descending : column !== columns[0]});
  const cell = element("th", "", button);
  if (isSorted) cell.setAttribute("aria-sort", tableState.descending ? "descending" : "ascending");
  return cell;
}

function foundGroups(groups) {
  const words = byId("search").value.toLowerCase().split(" ");
  const found = groups.filter((group) => {
    const text = [group.title, group.key, group.flags].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
  const value = (group) => tableState.column.value(group) ?? -Infinity;
  const sign = tableState.descending ? -1 : 1;
  return found.sort((a, b) => sign * ((value(a) > value(b)) - (value(a) < value(b))));
}

function drawTable() {
  const {groups, count, resolved} = data.tables[tableState.name];
  const found = foundGroups(groups);
  byId("table").tHead.replaceChildren(element("tr", "", ...columns.map(tableHeading)));
  byId("table").tBodies[0].replaceChildren(...found.slice(0, tableState.lines).map(tableLine));
  byId("more").hidden = found.length <= tableState.lines;
  for (const tab of byId("tabs").children) {
    tab.setAttribute("aria-pressed", tab.value === tableState.name);
  }
  const share = found.reduce((sum, group) => sum + group.percent, 0);
  byId("table-hint").textContent = [
    found.length < groups.length ?
        `${withCommas(found.length)} found, with ${formatPercent(share)} of GPU time.` :
        data.frameless ? "Of the whole run." : "In a typical frame; the total is of all frames.",
    groups.length < count ? `The page has the ${withCommas(groups.length)} costliest.` : "",
    resolved ? "" : "A row of this capture holds many events, and goes by its first.",
  ].join(" ");
}

function makeTables() {
  for (const [name, {title, count}] of Object.entries(data.tables)) {
    const tab = element("button", "", `${title} `, element("span", "hint", withCommas(count)));
    tab.value = name;
    tab.onclick = () => changeTable({name});
    byId("tabs").append(tab);
  }
  byId("search").oninput = () => changeTable({});
  byId("more").onclick = () => changeTable({lines: tableState.lines * 4});
  drawTable();
}
