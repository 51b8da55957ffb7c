// The chosen frame's figures and causes, and the list of the worst frames.

// A name that lights up its blocks in the heap, if it has any there.
function objectLink(run, object) {
  const { label, lumps, sites } = run.objects[object];
  const lit = lumps !== undefined ? `lumps:${lumps}` : `sites:${sites}`;
  return sites === undefined ? label : link(label, () => {
    go({ lit });
    jumpTo("heap-title");
  });
}

function readoutOf(run, row) {
  const { frames } = run;
  const lines = [
    ["Stall", stallText(run, row) + (frames.late[row] ? ", over the budget" : "")],
    ["Parts", stallPartsText(run, row)],
    overview.hasCache && ["Cache", `${numberOf(frames.loadCount[row], "load")} of ` +
      `${numberOf(frames.loadBytes[row], "byte")}, ${numberOf(frames.rebuildCount[row], "rebuild")}, ` +
      numberOf(frames.purgeCount[row], "purge")],
    ["Moved", numberOf(frames.movedBytes[row], "byte")],
    ...run.pools.map((pool, i) => [`Pool ${i + 1}`, poolText(pool, row)])];
  return definitions(lines.filter(Boolean));
}

function causeTable(run, id, title, entries, { rest, columns }) {
  const { object, stall } = run.causes;
  const isRest = (i) => object[i] < 0;
  const rows = entries.sort((a, b) => isRest(a) - isRest(b) || stall[b] - stall[a]).map((i) =>
    [isRest(i) ? rest : objectLink(run, object[i]), ...Object.values(columns).map((cell) => cell(i))]);
  const layout = "l".padEnd(Object.keys(columns).length + 1, "r");
  return rows.length > 0 && element("div", { id }, element("h4", {}, `${title} in ${frameName(state.frame)}`),
    scrolling(tableOf(layout, ["Object", ...Object.keys(columns)], rows), "short"));
}

// Says that a frame lacks some detail, and offers the nearest that has it.
function offerNearest(run, row, what, detail) {
  const nearest = run.frames.number[nearestWith(run, row, run.frames.causeDetail, detail)];
  return note(`This page lacks ${what} here.`, nearest !== undefined &&
    [" It has them for ", link(frameName(nearest), () => go(showing(nearest))), "."]);
}

function causesOf(run, row) {
  const { causes, frames } = run;
  const detail = frames.causeDetail[row];
  if (detail === DETAIL.none) return offerNearest(run, row, "the causes by name", DETAIL.blocks);
  const ofKind = (...kinds) => entriesAt(causes, row).filter((i) => kinds.includes(causes.kind[i]));
  const times = (i) => count(causes.count[i]);
  const Bytes = (i) => count(causes.bytes[i]);
  const Stall = (i) => milliseconds(causes.stall[i]);
  const kindAndTimes = (i) => numberOf(causes.count[i], causes.kind[i] === CAUSE.reread ? "reread" : "first read");
  const slowPart = overview.palette.stall[0].label;
  return [
    causeTable(run, "loads", "Loads", ofKind(CAUSE.firstRead, CAUSE.reread),
      { rest: "data that is not cached", columns: { Loads: kindAndTimes, Bytes, Stall } }),
    causeTable(run, "slow", capitalised(slowPart), ofKind(CAUSE.slow),
      { rest: "all others", columns: { [run.slowUnit]: times, Stall } }),
    frames.slowTier[row] > 0 && detail < DETAIL.accesses &&
      offerNearest(run, row, `the blocks in ${slowPart}`, DETAIL.accesses),
    causeTable(run, "moves", "Moves", ofKind(CAUSE.move), { columns: { Moves: times, "Bytes copied": Bytes, Stall } }),
    causeTable(run, "rebuilds", "Rebuilds", ofKind(CAUSE.rebuild),
      { columns: { Rebuilds: times, Bytes, Stall: overview.hasAccesses ? Stall : () => "unknown" } })];
}

function showFrame() {
  const run = shownRun();
  const row = rowOf(run, state.frame);
  byId("frame-title").textContent = row < 0 ? absence(run, state.frame) : rowTitle(run, row);
  fill(byId("readout"), row >= 0 && readoutOf(run, row));
  fill(byId("causes"), row >= 0 && causesOf(run, row));
  for (const button of byId("worst").querySelectorAll("button")) {
    button.ariaPressed = Number(button.value) === state.frame;
  }
}

function showWorstFrames() {
  const run = shownRun();
  const hasLevels = run.levels.length > 1;
  const rows = run.worstFrames.map(({ frame, cause }) => {
    const row = rowOf(run, frame);
    const button = link(count(frame * (frameCalls || 1)), () => {
      go(showing(frame));
      byId("causes").scrollIntoView({ block: "nearest" });
    });
    button.value = frame;
    return [button, hasLevels ? levelAt(run, row) : "", stallText(run, row), cause];
  });
  byId("worst-title").textContent = (frameCalls ? "Worst steps" : "Worst frames of play") +
    (overview.hasAccesses ? "" : ", by the stall that is known");
  fill(byId("worst"), rows.length === 0 ? note("None has any stall.") : scrolling(tableOf("rlrl",
    [frameCalls ? "From call" : "Frame", hasLevels ? "Level" : "", "Stall", "Main cause"], rows)));
}

function showFrames() {
  watch("run", showWorstFrames);
  watch("run frame", showFrame);
}
