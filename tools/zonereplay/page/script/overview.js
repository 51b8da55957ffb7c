// The parts that never change: the verdict, the key figures, the RAMs and the advice.

function showVerdict({ sentence, passes, conditions, limits, extent }) {
  byId("verdict").classList.toggle("failed", !passes);
  fill(byId("verdict"), element("strong", {}, sentence),
    conditions.length > 0 &&
      element("p", { id: "conditions" }, `Conditions: ${conditions.join("; ")}.`),
    limits.length > 0 && element("div", { id: "limits" }, proseOf(limits)), proseOf(extent));
}

const keyFigure = ({ label, value, note: small }) => element("div", {}, element("dt", {}, label),
  element("dd", { className: "value" }, value), element("dd", { className: "note" }, small));

function ramBar({ label, size, segments }) {
  const scale = Math.max(size, segments.reduce((sum, { bytes }) => sum + bytes, 0));
  const width = (bytes) => `width: ${100 * bytes / scale}%`;
  return element("div", { className: "ram" }, element("b", {}, label),
    element("div", { className: "bar" },
      segments.map((segment) => element("div",
        { title: segment.label, style: `${width(segment.bytes)}; background: ${segment.colour}` })),
      scale > size && element("div", { className: "excess", style: width(scale - size) })),
    element("div", { className: "legend" }, legend(segments)));
}

function showOverview() {
  document.title = byId("title").textContent = overview.title;
  showVerdict(overview.verdict);
  fill(byId("key-figures"), overview.keyFigures.map(keyFigure));
  fill(byId("rams"), overview.rams.map(ramBar));
  byId("cuts").parentElement.open = !overview.verdict.passes;
  for (const button of document.querySelectorAll("nav button")) {
    button.onclick = () => jumpTo(button.value);
  }
  for (const [id, blocks] of Object.entries(overview.sections)) {
    fill(byId(id), proseOf(blocks));
    byId(id).parentElement.hidden = blocks.length === 0;
  }
}
