// Each pool's blocks at one moment, in lines of addresses.

const MAP_LINES_MAX = 16;
const LINE_HEIGHT = 15;
const LIT_COLOUR = "#e6007e";
const DIMMED = 0.22;

// The moment that is drawn: its row, its placements by pool and address, and their heat.
let heap = { row: -1, blocks: [], heats: new Map() };
let picked = -1;

const spanOf = ({ placements }, block) => placements.size[block] + placements.overhead[block];
const isPinned = ({ placements }, block) => placements.tagClass[block] < CACHE_CLASS;

function blocksAt({ placements }, row) {
  const { at, end, pool, offset } = placements;
  const blocks = [];
  for (let block = 0; block < placements.rows && at[block] <= row; block++) {
    if (end[block] > row) blocks.push(block);
  }
  return blocks.sort((a, b) => pool[a] - pool[b] || offset[a] - offset[b]);
}

function heapNear(run, frame) {
  const chosen = rowOf(run, frame);
  const detail = state.colour === "heat" ? DETAIL.accesses : DETAIL.blocks;
  const row = chosen < 0 ? -1 : nearestWith(run, chosen, run.frames.heapDetail, detail);
  const heats = entriesAt(run.heats, row).map((i) => [run.heats.placement[i], run.heats.grade[i]]);
  const gap = run.frames.state[row] === STATE.failed && run.failure.gap;
  return { chosen, row, gap, blocks: blocksAt(run, row), heats: new Map(heats) };
}

function splittersOf(run) {
  const { pool, offset } = run.placements;
  const { gap } = heap;
  return heap.blocks.filter((block) => gap && isPinned(run, block) && pool[block] === gap.pool &&
    offset[block] >= gap.offset && offset[block] < gap.offset + gap.bytes);
}

function blockText(run, block) {
  const { object, size, offset, pool, tag, tagClass } = run.placements;
  return `${run.objects[object[block]].label}\n${numberOf(size[block], "byte")} at offset ` +
    `${count(offset[block])} of pool ${pool[block] + 1}; ` +
    `${overview.palette.tag[tagClass[block]].label} (tag ${tag[block]})`;
}

const heatText = (block) => state.colour !== "heat" ? ""
  : `; heat: ${overview.palette.heat[heap.heats.get(block) ?? 0].label}`;

// How a pool's addresses are laid out on its canvas.
function gridOf(canvas, poolSize) {
  const lineBytes = binaryStep(poolSize / MAP_LINES_MAX);
  const perByte = (canvas.clientWidth - MARGIN.left - MARGIN.right) / lineBytes;
  // The boxes, one a line, that a stretch of addresses takes.
  const boxes = (offset, bytes) => {
    const found = [];
    for (let at = offset; at < offset + bytes; at += lineBytes - at % lineBytes) {
      const width = Math.min(offset + bytes - at, lineBytes - at % lineBytes) * perByte;
      found.push([MARGIN.left + at % lineBytes * perByte,
        4 + Math.floor(at / lineBytes) * LINE_HEIGHT, width, LINE_HEIGHT - 2]);
    }
    return found;
  };
  const offsetAt = (x, y) => x < MARGIN.left ? -1 : Math.floor((y - 4) / LINE_HEIGHT) * lineBytes +
    Math.min((x - MARGIN.left) / perByte, lineBytes - 1);
  return { lineBytes, perByte, lines: Math.ceil(poolSize / lineBytes), boxes, offsetAt };
}

function paintBlocks(context, grid, run, blocks) {
  const { offset, object, tagClass } = run.placements;
  const isLit = litTest();
  // A pinned block smaller than a pixel may be the one that splits a gap, so it goes on top.
  const layerOf = (block) => isLit(object[block]) ? 2 : +isPinned(run, block);
  for (const block of blocks.toSorted((a, b) => layerOf(a) - layerOf(b))) {
    const lit = layerOf(block) === 2;
    const grade = state.colour === "heat" ? heap.heats.get(block) ?? 0 : tagClass[block];
    context.globalAlpha = state.lit && !lit ? DIMMED : 1;
    for (const [x, y, width, height] of grid.boxes(offset[block], spanOf(run, block))) {
      paintBox(context, lit ? LIT_COLOUR : overview.palette[state.colour][grade].colour, x, y,
        Math.max(width > 4 ? width - 1 : width, lit ? 2 : 1), height);
    }
  }
  context.globalAlpha = 1;
}

function paintGap(context, grid, run) {
  Object.assign(context, { strokeStyle: overview.palette.failure, lineWidth: 2 });
  for (const box of grid.boxes(heap.gap.offset, heap.gap.bytes)) context.strokeRect(...box);
  context.strokeStyle = "#000";
  for (const block of splittersOf(run)) {
    const [[x, y, width, height]] = grid.boxes(run.placements.offset[block], spanOf(run, block));
    context.beginPath();
    context.arc(x + width / 2, y + height / 2, 9, 0, 2 * Math.PI);
    context.stroke();
  }
}

function poolMap({ poolLabel, poolSize }, index) {
  const canvas = element("canvas",
    { tabIndex: 0, ariaLabel: `${poolLabel}: the arrow keys go through its blocks` });
  const marker = element("div", { className: "picked", hidden: true });
  const ownBlocks = () => heap.blocks.filter((block) => shownRun().placements.pool[block] === index);
  // The smallest block within a pixel, so that those too thin to see can be found.
  const blockAt = (x, y) => {
    const [run, grid] = [shownRun(), gridOf(canvas, poolSize)];
    const [address, slack] = [grid.offsetAt(x, y), 1 / grid.perByte];
    const { offset } = run.placements;
    return ownBlocks().filter((block) => address >= 0 && offset[block] <= address + slack &&
      address < offset[block] + spanOf(run, block) + slack)
      .sort((a, b) => spanOf(run, a) - spanOf(run, b))[0];
  };
  describeWith(canvas, (x, y) => {
    const block = blockAt(x, y);
    return block === undefined ? "" : blockText(shownRun(), block) + heatText(block);
  });
  canvas.onclick = ({ offsetX, offsetY }) => pick(blockAt(offsetX, offsetY) ?? -1);
  canvas.onkeydown = (event) => {
    const blocks = ownBlocks();
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -20, ArrowDown: 20 }[event.key];
    if (step && !event.altKey) {
      event.preventDefault();
      pick(blocks[clamp(blocks.indexOf(picked) + step, 0, blocks.length - 1)] ?? -1);
    }
  };
  watch("run frame colour lit size", () => {
    const grid = gridOf(canvas, poolSize);
    const context = freshContext(canvas, grid.lines * LINE_HEIGHT + 8);
    grid.boxes(0, poolSize).forEach((box, line) => {
      paintBox(context, overview.palette.tag.at(-1).colour, ...box);
      paintText(context, shortSize(line * grid.lineBytes), MARGIN.left - 6, box[1] + 7, "right");
    });
    paintBlocks(context, grid, shownRun(), ownBlocks());
    if (heap.gap?.pool === index) paintGap(context, grid, shownRun());
  });
  watch("run frame colour picked size", () => {
    const run = shownRun();
    marker.hidden = picked < 0 || run.placements.pool[picked] !== index;
    if (marker.hidden) return;
    placeBox(marker, ...gridOf(canvas, poolSize).boxes(run.placements.offset[picked], spanOf(run, picked))[0]);
  });
  return element("figure", {}, element("figcaption", {}, element("b", {}, poolLabel)),
    element("div", { className: "chart" }, canvas, marker));
}

function pick(block) {
  picked = block;
  byId("block").textContent = block < 0 ? "" : blockText(shownRun(), block) + heatText(block);
  notify(["picked"]);
}

function momentText(run) {
  const { chosen, row } = heap;
  const kept = state.colour === "heat" ? "heat" : "heap";
  if (chosen < 0) return `${absence(run, state.frame)}.`;
  if (row < 0) return `This page lacks the ${kept} of this part of the run.`;
  const title = element("b", {}, rowTitle(run, row));
  if (row !== chosen) {
    return [title, `: not the chosen ${frameNoun}, whose ${kept} this page lacks, but the nearest.`];
  }
  return [title, run.frames.state[row] === STATE.failed ? ": the heap that refused the request."
    : ": the heap at its end."];
}

function failureBox(run) {
  const { offset, size, object } = run.placements;
  const rows = splittersOf(run).map((block) => [count(offset[block]), count(size[block]),
    link(run.objects[object[block]].label, () => pick(block))]);
  return [proseOf(run.failure.why), heap.gap && [
    element("h4", {}, `${heap.gap.title}. The map outlines the stretch and rings the blocks.`),
    scrolling(tableOf("rrl", ["Offset", "Bytes", "Allocated by"], rows), "short")]];
}

function showMoment() {
  const run = shownRun();
  heap = heapNear(run, state.frame);
  pick(-1);
  byId("colouring").value = state.colour;
  byId("maps").hidden = heap.row < 0;
  fill(byId("heap-moment"), momentText(run));
  fill(byId("heap-failure"), run.frames.state[heap.row] === STATE.failed && failureBox(run));
  fill(byId("block-legend"), legend(overview.palette[state.colour]),
    state.colour === "heat" && overview.heatNote);
}

function showLit() {
  const { size, object } = shownRun().placements;
  const isLit = litTest();
  const blocks = heap.blocks.filter((block) => isLit(object[block]));
  const bytes = blocks.reduce((sum, block) => sum + size[block], 0);
  fill(byId("lit"), state.lit && [
    element("span", { className: "legend" }, legend([{ colour: LIT_COLOUR, label:
      `${state.lit.replace(/^\w+:/, "")}: ${numberOf(blocks.length, "block")} here, ` +
      numberOf(bytes, "byte") }])),
    link("Show all alike", () => go({ lit: "" }))]);
}

function showHeapMaps() {
  byId("colouring").onchange = ({ target }) => go({ colour: target.value });
  byId("colouring").lastChild.disabled = !overview.hasAccesses;
  watch("run frame colour", showMoment);
  watch("run frame colour lit", showLit);
  fill(byId("maps"), overview.rams.map(poolMap));
}
