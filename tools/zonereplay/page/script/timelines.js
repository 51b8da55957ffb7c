// The stall and each pool's use, against time.

const USUAL_SHARE = 0.95;

// Loading a level would dwarf the frames of play, so the axis goes by the others.
function stallAxisTop(run, first, end) {
  const { stall, state: states } = run.frames;
  const levelStarts = new Set(run.visits.map((visit) => visit.first));
  const played = stall.slice(first, end)
    .filter((_, i) => states[first + i] === STATE.play && !levelStarts.has(first + i)).sort();
  const usual = state.scale === "usual" ? 2 * played[Math.floor(played.length * USUAL_SHARE)] : 0;
  const top = usual || played.at(-1) || stall[highestRow(stall, first, end)] || 1000;
  return 1.08 * (overview.frameBudget < 4 * top ? Math.max(top, overview.frameBudget) : top);
}

// `values` go one on top of the other, as far as the chart's top.
function paintStack(context, area, { left, width }, values, swatches, top) {
  let y = area.bottom;
  values.forEach((value, i) => {
    const height = Math.min(area.height * value / top, y - area.top);
    y -= height;
    paintBox(context, swatches[i].colour, left, y, width, height);
  });
}

function paintBudget(context, area, top) {
  const y = Math.round(area.bottom - area.height * overview.frameBudget / top);
  for (let x = 0; x < area.width; x += 9) {
    paintBox(context, overview.palette.failure, area.left + x, y, Math.min(5, area.width - x), 1.5);
  }
}

function paintStall(context, area, run) {
  const { frames } = run;
  const { frameBudget } = overview;
  const [first, end] = rowsBetween(run, state.from, state.to);
  const top = stallAxisTop(run, first, end);
  const bars = barsOf(run, area, frames.stall);
  const cut = bars.filter(({ row }) => frames.stall[row] > top);
  const worst = highestRow(frames.stall, first, end);
  paintValueAxis(context, area,
    { top, step: decimalStep(Math.max(top / 5, 1)), label: (value) => `${value / 1000} ms` });
  // A spike of one pixel is hard to see, so it may cover its lower neighbour.
  for (const { row, left, width } of bars.sort((a, b) => frames.stall[a.row] - frames.stall[b.row])) {
    paintStack(context, area, { left, width: Math.max(width, 2) },
      stallParts.map(({ key }) => frames[key][row]), stallParts, top);
  }
  for (const { left, width } of cut) {
    paintText(context, "▲", left + width / 2, area.top + 3, "center", "#1c2128");
  }
  if (frameBudget > 0 && frameBudget <= top) paintBudget(context, area, top);
  return [element("span", { className: "legend" }, legend(stallParts)),
    worst >= 0 && frames.stall[worst] > 0 && element("span", { id: "worst-shown" },
      `Worst here: ${milliseconds(frames.stall[worst])} in `,
      link(frameName(frames.number[worst]), () => go(showing(frames.number[worst])))),
    frameBudget > 0 && element("span", { id: "budget" },
      `Budget ${milliseconds(frameBudget)}: ${frameBudget <= top ? "dashed" : "above the chart"}`),
    cut.length > 0 && element("span", { id: "cut" }, "▲ cut off")];
}

function poolChart({ poolLabel, poolSize }, index) {
  const paint = (context, area, run) => {
    const pool = run.pools[index];
    let before = null;
    paintValueAxis(context, area, { top: poolSize, step: binaryStep(poolSize / 3.5), label: shortSize });
    for (const bar of barsOf(run, area, pool.pinned)) {
      const y = area.bottom - area.height * pool.largest[bar.row] / poolSize;
      paintStack(context, area, bar, [pool.pinned[bar.row], pool.cached[bar.row]],
        overview.palette.use, poolSize);
      paintBox(context, "#fff", bar.left, y - 1.5, bar.width, 3);
      paintBox(context, "#000", bar.left, y - 0.75, bar.width, 1.5);
      paintBox(context, "#000", bar.left, y, 0.5, (before ?? y) - y);
      before = y;
    }
    return element("span", { className: "legend" }, legend([...overview.palette.use.slice(0, 2),
      { label: "largest possible allocation", colour: "linear-gradient(#fff 40%, #000 0 60%, #fff 0)" }]));
  };
  return timeChart({ name: poolLabel, height: 84, paint, column: (run) => run.pools[index].pinned,
    describe: (run, row) => poolText(run.pools[index], row) });
}

function showTimelines() {
  fill(byId("timelines"),
    timeChart({ name: overview.stallTitle, height: 170, keys: "scale", paint: paintStall,
      column: (run) => run.frames.stall,
      describe: (run, row) => 
        `Stall ${stallText(run, row)}\n${isCounted(run, row) ? stallPartsText(run, row) : ""}` }),
    overview.rams.map(poolChart));
}
