// The panel that stays open below a view, with all that is known of its chosen slice.

function button(id, text, onclick) {
  return Object.assign(element("button", "", text), {id, type: "button", onclick});
}

// `facts` are pairs of a name and a text or link; those with no value are left out.
function drawPanel(panel, view, factsOf) {
  const slice = view.selected;
  panel.hidden = !slice;
  if (!slice) return;
  const facts = factsOf(slice).filter(([, value]) => value);
  const lines = facts.map(([name, value]) =>
    element("div", "", element("dt", "", name), element("dd", "", value)));
  const text = element("div", "", element("h3", "", slice.name), element("dl", "", ...lines));
  // Unlike navigator.clipboard, this also works on a page that is served without TLS.
  const copy = () => {
    document.addEventListener("copy", (event) => {
      const texts = facts.map(([name, value]) => `${name}: ${value.textContent ?? value}`);
      event.clipboardData.setData("text/plain", [slice.name, ...texts, ""].join("\n"));
      event.preventDefault();
    }, {once: true});
    document.execCommand("copy");
  };
  const close = () => {
    view.canvas.focus();
    view.onSelect(null);
  };
  panel.replaceChildren(text, element("div", "buttons",
      button(`${panel.id}-zoom`, "Zoom to it", () => view.zoomTo(slice)),
      button(`${panel.id}-copy`, "Copy", copy), button(`${panel.id}-close`, "Close", close)));
}
