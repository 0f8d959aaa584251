// The data, and what all parts of the page share. Text from the capture only ever goes into
// textContent or onto a canvas.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

// Charts ask for a colour at every point, and the browser is slow to tell.
const knownColours = {};
function colour(name) {
  const root = document.documentElement;
  return knownColours[root.dataset.theme + name] ??=
      getComputedStyle(root).getPropertyValue(name).trim();
}

const withCommas = (number) => number.toLocaleString("en-US");
const threeDigits = (value) => value.toFixed(value < 9.995 ? 2 : value < 99.95 ? 1 : 0);
const formatPercent = (percent) =>
    percent > 0 && percent < 0.05 ? "<0.1%" : `${percent.toFixed(1)}%`;

function formatUs(us) {
  if (us < 0.9995) return `${Math.round(us * 1000)} ns`;
  if (us < 999.5) return `${threeDigits(us)} µs`;
  return us < 999500 ? `${threeDigits(us / 1e3)} ms` : `${threeDigits(us / 1e6)} s`;
}

function formatScaled(value, unit = "") {
  const prefixes = ["", "k", "M", "G", "T", "P"];
  let prefix = 0;
  for (; Math.abs(value) >= 999.5 && prefix + 1 < prefixes.length; ++prefix) value /= 1000;
  return `${Number(value.toPrecision(3))} ${prefixes[prefix]}${unit}`.trim();
}

function formatCounter(counter, value) {
  if (counter.unit === "percent") return formatPercent(value);
  if (counter.unit === "nanoseconds") return formatUs(value / 1000);
  return formatScaled(value, counter.unit === "bytes" ? "B" : counter.unit === "hertz" ? "Hz" : "");
}

function showTooltip(event, lines) {
  const tooltip = byId("tooltip");
  tooltip.hidden = !lines;
  if (!lines) return;
  tooltip.replaceChildren(...lines.filter(Boolean).map((line) => element("div", "", line)));
  const left = Math.min(event.clientX + 14, innerWidth - tooltip.offsetWidth - 20);
  const fitsBelow = event.clientY + 18 + tooltip.offsetHeight < innerHeight;
  tooltip.style.left = `${Math.max(0, left)}px`;
  tooltip.style.top = `${event.clientY + (fitsBelow ? 18 : -tooltip.offsetHeight - 8)}px`;
}
