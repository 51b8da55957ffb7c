// Draws the figures that zonereplay worked out. Text reaches the page only as text nodes.
"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
data.runs = [...document.querySelectorAll("script.run")].map(({ textContent }) => {
  const [run, ...placements] = JSON.parse(textContent);
  run.blocks = placements.map(([pool, offset, span, kind, tag, name, site, first, heat]) =>
    ({ pool, offset, span, kind, tag, name, site, first, heat }));
  return run;
});
const [slider, colouring, tip] = ["frame", "colouring", "tip"].map(byId);
const MAP_ROWS = 20;
const painters = { always: [], colouring: [], frame: [] };

const number = (value, digits = 0) =>
  value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
const kib = (bytes) => `${number(bytes / 1024, bytes < 10240 ? 1 : 0)}K`;
const repaint = (...kinds) => kinds.forEach((kind) => painters[kind].forEach((paint) => paint()));

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function legend(parent, swatches) {
  parent.replaceChildren();
  for (const { label, colour } of swatches) {
    const item = add(parent, "span");
    add(item, "i").style.background = colour;
    item.append(label);
    parent.append(" ");
  }
}

function table(parent, { columns, rows }, sortable) {
  const element = add(parent, "table");
  const head = element.createTHead().insertRow();
  const body = element.createTBody();
  const fill = () => {
    body.replaceChildren();
    for (const row of rows) {
      const line = body.insertRow();
      row.forEach((cell, i) => {
        const text = cell.toFixed ? number(cell, columns[i].digits) : cell;
        add(line, "td", { textContent: text, title: i ? "" : text });
      });
    }
  };
  columns.forEach(({ label }, i) => {
    const heading = add(head, "th", { scope: "col" });
    if (!sortable) return heading.append(label);
    add(heading, "button", { textContent: label }).onclick = () => {
      const up = heading.ariaSort ? heading.ariaSort === "descending" : i === 0;
      for (const other of head.cells) other.ariaSort = null;
      heading.ariaSort = up ? "ascending" : "descending";
      rows.sort((a, b) => (up ? 1 : -1) * ((a[i] > b[i]) - (a[i] < b[i])));
      fill();
    };
  });
  fill();
}

// A sample stands for the frames up to and including its own.
function sampleAt(frames, frame) {
  const index = frames.findIndex((last) => last >= frame);
  return index < 0 ? frames.length - 1 : index;
}

// The pixels that samples `first` to `last` cover, as a left edge and a width.
function extent(frames, first, last, width) {
  const left = Math.round(((first ? frames[first - 1] + 1 : 0) / data.frames) * width);
  return [left, Math.max(1, Math.round(((frames[last] + 1) / data.frames) * width) - left)];
}

// `draw` gets a context and its size. `describe` gets the pointer's place, from 0 to 1.
function chart(parent, { title, height, redrawn, timed, draw, readout, describe }) {
  const figure = add(parent, "figure");
  const caption = add(figure, "figcaption");
  add(caption, "b", { textContent: title });
  const value = add(caption, "span");
  const frame = add(figure, "div", { className: timed ? "chart timed" : "chart" });
  const canvas = add(frame, "canvas", { role: "img", ariaLabel: title });
  canvas.style.height = `${height}px`;
  painters[redrawn].push(() => {
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    draw(canvas.getContext("2d"), canvas.width, canvas.height);
  });
  if (readout) painters.frame.push(() => (value.textContent = readout(+slider.value)));
  canvas.onpointerleave = () => (tip.hidden = true);
  canvas.onpointerdown = canvas.onpointermove = (event) => {
    const box = canvas.getBoundingClientRect();
    const x = (event.clientX - box.left) / box.width;
    const y = (event.clientY - box.top) / box.height;
    if (timed && event.buttons) {
      slider.value = Math.floor(x * data.frames);
      repaint("frame");
    }
    tip.textContent = describe ? describe(x, y) : "";
    tip.hidden = !tip.textContent;
    tip.style.left = `${Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20)}px`;
    tip.style.top = `${Math.min(event.clientY + 14, innerHeight - tip.offsetHeight)}px`;
  };
}

function stack(context, width, height, frames, layers, swatches, top) {
  frames.forEach((_, i) => {
    const [left, wide] = extent(frames, i, i, width);
    let y = height;
    layers.forEach((layer, kind) => {
      const tall = (layer[i] / top) * height;
      context.fillStyle = swatches[kind].colour;
      context.fillRect(left, (y -= tall), wide, tall);
    });
  });
}

function markTime(context, width, height, run, labelled) {
  context.font = `${11 * devicePixelRatio}px system-ui, sans-serif`;
  let labelEnd = 0;
  for (const [frame, name] of run.levels) {
    const x = Math.round((frame / data.frames) * width);
    context.fillStyle = "#0004";
    context.fillRect(x, 0, 1, height);
    if (!labelled || x < labelEnd) continue;
    context.fillStyle = "#1c2128";
    context.fillText(name, x + 4, 13 * devicePixelRatio);
    labelEnd = x + 8 + context.measureText(name).width;
  }
  if (run.fits) return;
  context.fillStyle = data.palette.failure;
  context.fillRect(((run.samples.at(-1) + 1) / data.frames) * width - 3, 0, 3, height);
}

function timelines(parent, run) {
  const common = { redrawn: "always", timed: true };
  run.pools.forEach((pool, index) => {
    const { label, size } = data.pools[index];
    chart(parent, {
      ...common, title: label, height: 110,
      draw(context, width, height) {
        const layers = [pool.pinned, pool.cached, pool.free];
        stack(context, width, height, run.samples, layers, data.palette.use, size);
        run.samples.forEach((frame, i) =>
          context.lineTo(((frame + 1) / data.frames) * width, (1 - pool.largest[i] / size) * height));
        for (const [colour, thickness] of [["#fffc", 3], ["#000", 1.2]]) {
          context.strokeStyle = colour;
          context.lineWidth = thickness * devicePixelRatio;
          context.stroke();
        }
        markTime(context, width, height, run, false);
      },
      readout(frame) {
        const i = sampleAt(run.samples, frame);
        return `${kib(pool.pinned[i])} pinned, ${kib(pool.cached[i])} cached, ` +
          `largest ${kib(pool.largest[i])}, ${pool.fragmentation[i]}% fragmented`;
      },
    });
  });
  chart(parent, {
    ...common, title: `${data.stallTitle}, up to ${number(data.stallTop, 1)} ms`, height: 110,
    draw(context, width, height) {
      stack(context, width, height, run.samples, run.stall, data.palette.stall, data.stallTop);
      markTime(context, width, height, run, true);
    },
    readout: (frame) => data.palette.stall.map(({ label }, kind) =>
      `${label} ${number(run.stall[kind][sampleAt(run.samples, frame)], 2)}`).join(", "),
  });
}

const heatOf = (block, snapshot) => +block.heat[snapshot - block.first];
const presentAt = (blocks, snapshot) => blocks.filter((block) => heatOf(block, snapshot) >= 0);
const colourOf = (block, snapshot) => colouring.value === "tag"
  ? data.palette.tag[block.kind].colour : data.palette.heat[heatOf(block, snapshot)].colour;

function describeBlock(blocks, snapshot, address) {
  const block = presentAt(blocks, snapshot)
    .find(({ offset, span }) => address >= offset && address < offset + span);
  if (!block) return `No block\nat offset ${number(Math.floor(address))}`;
  const site = data.names[block.site];
  return [
    data.names[block.name] || site || "Unnamed block",
    `${number(block.span)} bytes at offset ${number(block.offset)}`,
    `${data.palette.tag[block.kind].label}, tag ${block.tag}`,
    data.hasHeat && `heat: ${data.palette.heat[heatOf(block, snapshot)].label}`,
    site && `allocated by ${site}`,
  ].filter(Boolean).join("\n");
}

function clear(context, width, height) {
  context.fillStyle = data.palette[colouring.value].at(-1).colour;
  context.fillRect(0, 0, width, height);
}

function frameMap(parent, run, { label, size }, blocks) {
  const snapshot = () => sampleAt(run.snapshots, +slider.value);
  chart(parent, {
    title: label, height: MAP_ROWS * 8, redrawn: "frame",
    draw(context, width, height) {
      const [now, tall, scale] = [snapshot(), height / MAP_ROWS, (MAP_ROWS * width) / size];
      clear(context, width, height);
      for (const block of presentAt(blocks, now)) {
        const [start, length] = [block.offset * scale, block.span * scale];
        context.fillStyle = colourOf(block, now);
        for (let row = Math.floor(start / width); row * width < start + length; row++)
          context.fillRect(start - row * width, row * tall, length - (length > 4), tall - 1);
      }
    },
    readout: () => `as at frame ${number(data.origin + run.snapshots[snapshot()])}`,
    describe: (x, y) =>
      describeBlock(blocks, snapshot(), ((Math.floor(y * MAP_ROWS) + x) / MAP_ROWS) * size),
  });
}

function addressAgainstTime(parent, run, { label, size }, blocks) {
  chart(parent, {
    title: label, height: 220, redrawn: "colouring", timed: true,
    draw(context, width, height) {
      clear(context, width, height);
      for (const block of blocks) {
        const [top, tall] = [1 - (block.offset + block.span) / size, block.span / size];
        const end = block.first + block.heat.length;
        for (let first = block.first, next = first; first < end; first = next) {
          const colour = (context.fillStyle = colourOf(block, first));
          while (next < end && colourOf(block, next) === colour) next++;
          const [left, wide] = extent(run.snapshots, first, next - 1, width);
          context.fillRect(left, top * height, wide, tall * height + 0.3);
        }
      }
      markTime(context, width, height, run, false);
    },
    describe: (x, y) => x * data.frames > run.samples.at(-1) + 1 ? ""
      : describeBlock(blocks, sampleAt(run.snapshots, Math.floor(x * data.frames)), (1 - y) * size),
  });
}

for (const id of ["title", "subtitle", "verdict", "assumptions"]) byId(id).textContent = data[id];
document.title = data.title;
byId("verdict").classList.toggle("failed", !data.fits);
table(byId("summary"), data.summary, false);
legend(byId("timeline-legend"), [...data.palette.use, ...data.palette.stall]);

for (const run of data.runs) {
  const column = (id) => {
    const element = add(byId(id), "div");
    add(element, "h3", { textContent: run.heading });
    return element;
  };
  const [maps, histories] = [column("maps"), column("histories")];
  timelines(column("timelines"), run);
  data.pools.forEach((pool, index) => {
    const blocks = run.blocks.filter((block) => block.pool === index);
    frameMap(maps, run, pool, blocks);
    addressAgainstTime(histories, run, pool, blocks);
  });
  for (const id of ["sites", "objects"])
    table(add(column(id), "div", { className: "scroll" }), run[id], true);
}

painters.colouring.push(() => document.querySelectorAll(".block-legend")
  .forEach((element) => {
    legend(element, data.palette[colouring.value]);
    if (colouring.value === "heat") element.append(data.heatNote);
  }));
painters.frame.push(() => {
  const frame = +slider.value;
  const level = data.runs[0].levels.findLast(([start]) => start <= frame)?.[1];
  byId("position").textContent = `Frame ${number(data.origin + frame)}${level ? `, ${level}` : ""}`;
  document.body.style.setProperty("--cursor", `${((frame + 0.5) / data.frames) * 100}%`);
});
slider.max = data.frames - 1;
slider.value = data.firstShown;
slider.oninput = () => repaint("frame");
colouring.disabled = !data.hasHeat;
colouring.onchange = () => repaint("colouring", "frame");
onresize = () => repaint("always", "colouring", "frame");
onresize();
