// Address against time. A block that stays put is a level band; one that comes and goes is noise.

const HISTORY_HEIGHT = 200;

// As a canvas's pixels are in memory.
function pixelOf(colour, alpha) {
  const channels = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return new Uint32Array(Uint8Array.of(...channels, 255 * alpha).buffer)[0];
}

// There can be more placements than pixels, so this fills the pixels itself.
function historyImage(area, run, pool, poolSize) {
  const { placements, frames } = run;
  const image = new ImageData(Math.ceil(area.width), area.height);
  const pixels = new Uint32Array(image.data.buffer);
  const [first, end] = rowsBetween(run, state.from, state.to);
  const columnOf = (frame) => clamp(Math.floor(area.x(frame) - area.left), 0, image.width);
  const isLit = litTest();
  const colours = overview.palette.tag.map(({ colour }) => pixelOf(colour, state.lit ? DIMMED : 1));
  const litPixel = pixelOf(LIT_COLOUR, 1);
  const layers = [[], [], []];
  for (let block = 0; block < placements.rows && placements.at[block] < end; block++) {
    if (placements.pool[block] === pool && placements.end[block] > first) {
      layers[isLit(placements.object[block]) ? 2 : +isPinned(run, block)].push(block);
    }
  }
  layers.forEach((blocks, layer) => blocks.forEach((block) => {
    const left = Math.min(columnOf(frames.number[placements.at[block]]), image.width - 1);
    const right = Math.max(columnOf(frames.number[placements.end[block] - 1] + 1), left + 1);
    const low = Math.floor(area.height * placements.offset[block] / poolSize);
    const high = area.height * (placements.offset[block] + spanOf(run, block)) / poolSize;
    for (let line = low; line < high; line++) {
      const start = (area.height - 1 - line) * image.width;
      pixels.fill(layer === 2 ? litPixel : colours[placements.tagClass[block]], start + left, start + right);
    }
  }));
  return image;
}

function historyChart({ poolLabel, poolSize }, index) {
  const paint = (context, area, run) => {
    const image = historyImage(area, run, index, poolSize);
    const sheet = new OffscreenCanvas(image.width, image.height);
    sheet.getContext("2d").putImageData(image, 0, 0);
    paintValueAxis(context, area, { top: poolSize, step: binaryStep(poolSize / 6), label: shortSize });
    context.drawImage(sheet, area.left, area.top);
    return [element("span", { className: "legend" }, legend(overview.palette.tag.slice(0, -1))),
      run.frames.heapDetail.includes(DETAIL.none) &&
        "Where this page lacks a heap, the one before stands in."];
  };
  const describe = (run, row, share) => {
    const { pool, offset } = run.placements;
    const address = share * poolSize;
    const block = run.frames.heapDetail[row] === DETAIL.none ? undefined
      : blocksAt(run, row).find((it) => pool[it] === index && offset[it] <= address &&
        address < offset[it] + spanOf(run, it));
    return block === undefined ? "" : blockText(run, block);
  };
  return timeChart({ name: poolLabel, height: HISTORY_HEIGHT, keys: "lit", paint, describe,
    column: (run) => run.pools[index].pinned });
}

function showHistories() {
  fill(byId("histories"), overview.rams.map(historyChart));
  byId("history-panel").ontoggle = () => notify(["size"]);
}
