// Making elements. Text always goes in as text, never as markup.

const byId = (id) => document.getElementById(id);

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  fill(made, children);
  return made;
}

// Children may be nested in arrays; false and null are left out.
function fill(parent, ...children) {
  const fragment = new DocumentFragment();
  for (const child of children.flat(Infinity)) if (child || child === 0) fragment.append(child);
  parent.replaceChildren(fragment);
}

const note = (...children) => element("p", { className: "note" }, children);
const link = (text, onclick) => element("button", { className: "link", onclick }, text);

// The keyboard goes on from there too.
function jumpTo(id) {
  byId(id).tabIndex = -1;
  byId(id).focus({ preventScroll: true });
  byId(id).scrollIntoView();
}

const definitions = (rows) =>
  rows.map(([label, text]) => [element("dt", {}, label), element("dd", {}, text)]);

function legend(swatches) {
  return swatches.map(({ label, colour }) =>
    element("span", {}, element("i", { style: `background: ${colour}` }), label));
}

// `layout` has an l or an r for each column, and `titles` may be null.
function tableOf(layout, titles, rows) {
  const line = (tag, cells) => element("tr", {}, cells.map((cell, i) => {
    const isLong = (cell.textContent ?? cell).length > 20;
    return element(tag, { className: layout[i] !== "l" ? "" : isLong ? "text long" : "text" }, cell);
  }));
  return element("table", {}, titles && element("thead", {}, line("th", titles)),
    element("tbody", {}, rows.map((cells) => line("td", cells))));
}

const scrolling = (content, size = "") => element("div", { className: `scroll ${size}` }, content);

// Sizes a canvas for its place on this screen, and returns a context that draws in CSS pixels.
function freshContext(canvas, height) {
  canvas.style.height = `${height}px`;
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = "11px system-ui, sans-serif";
  return context;
}

function paintBox(context, colour, ...box) {
  context.fillStyle = colour;
  context.fillRect(...box);
}

function paintText(context, text, x, y, align = "left", colour = "#57606a") {
  Object.assign(context, { fillStyle: colour, textAlign: align, textBaseline: "middle" });
  context.fillText(text, x, y);
}

function placeBox(box, left, top, width, height) {
  box.style.cssText = `left: ${left}px; top: ${top}px; width: ${width}px; height: ${height}px`;
}
