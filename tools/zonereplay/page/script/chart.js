// A chart against time: its axes, the chosen frame, and choosing and zooming on it.

const MARGIN = { left: 52, top: 16, right: 6, bottom: 18 };
const DRAG_MIN = 4;
const REACH = 3; // pixels on either side of the pointer, within which it finds a spike
const RULE = "#d8dde3";

// The step of 1, 2 or 5 times a power of ten that is at least `least`.
function decimalStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find((factor) => power * factor >= least);
}

const binaryStep = (least) => 2 ** Math.ceil(Math.log2(Math.max(least, 1)));

// Where frames lie on a canvas. Frame f takes the room from x(f) to x(f + 1).
function areaOf(canvas, height) {
  const width = canvas.clientWidth - MARGIN.left - MARGIN.right;
  const perFrame = width / (state.to - state.from + 1);
  return { left: MARGIN.left, top: MARGIN.top, bottom: MARGIN.top + height, width, height, perFrame,
    x: (frame) => MARGIN.left + (frame - state.from) * perFrame,
    frameAt: (x) =>
      clamp(Math.floor((x - MARGIN.left) / perFrame) + state.from, state.from, state.to) };
}

// A bar for each frame, or for the highest by `column` of those that share a pixel.
function barsOf(run, area, column) {
  const bars = [];
  const [first, end] = rowsBetween(run, state.from, state.to);
  const gap = area.perFrame >= 6 ? 1 : 0;
  for (let row = first; row < end; row++) {
    const frame = run.frames.number[row];
    const left = Math.floor(area.x(frame));
    const latest = bars.at(-1);
    if (latest?.left !== left) {
      bars.push({ row, left, width: Math.max(Math.floor(area.x(frame + 1)) - left - gap, 1) });
    } else if (column[row] > column[latest.row]) {
      latest.row = row;
    }
  }
  return bars;
}

// The frame that a click at x chooses: the one under it or, among narrow ones, the highest near it.
function frameNear(area, x, column) {
  const run = shownRun();
  const reach = area.perFrame > REACH ? 0 : REACH;
  const under = area.frameAt(x);
  const highest = highestRow(column, ...rowsBetween(run, area.frameAt(x - reach), area.frameAt(x + reach)));
  const isHigher = highest >= 0 && column[highest] !== column[rowOf(run, under)];
  return isHigher ? run.frames.number[highest] : nearestFrame(run, under);
}

function paintValueAxis(context, area, { top, step, label }) {
  for (let value = 0; value <= top; value += step) {
    const y = Math.round(area.bottom - area.height * value / top);
    paintBox(context, RULE, area.left - 3, y, area.width + 3, 1);
    paintText(context, label(value), area.left - 6, y, "right");
  }
}

function paintTimeAxis(context, area) {
  const unit = frameCalls || 1;
  const step = decimalStep(Math.max(70 / area.perFrame, 1) * unit);
  const middle = frameCalls ? 0 : 0.5;
  paintText(context, frameCalls ? "call" : "frame", 0, area.bottom + 11);
  for (let at = Math.ceil(state.from * unit / step) * step; at < (state.to + 1) * unit; at += step) {
    const x = Math.floor(area.x(at / unit + middle));
    paintBox(context, "#57606a", x, area.bottom, 1, 4);
    if (x + context.measureText(count(at)).width / 2 < area.left + area.width + MARGIN.right) {
      paintText(context, count(at), x, area.bottom + 11, "center");
    }
  }
}

// A name that has no room is left out here; the buttons above the charts have them all.
function paintLevels(context, area, run) {
  for (const { name, first, last } of run.levels.length > 1 ? run.visits : []) {
    const start = area.x(run.frames.number[first]);
    const left = Math.max(start, area.left);
    const room = Math.min(area.x(run.frames.number[last] + 1), area.left + area.width) - left;
    if (start >= area.left && room >= 3) {
      paintBox(context, "#0002", Math.floor(start), 2, 1, area.bottom - 2);
    }
    if (room > 0 && context.measureText(name).width + 4 < room) paintText(context, name, left + 3, 8);
  }
}

function paintFailure(context, area, run) {
  if (!run.failure || run.last > state.to) return;
  const left = Math.max(area.x(run.last + 1), area.left);
  const room = area.left + area.width - left;
  const text = `${run.name} has stopped`;
  paintBox(context, "#fdf0e6", left, area.top, room, area.height);
  paintBox(context, overview.palette.failure, left - 1, area.top, 3, area.height);
  if (context.measureText(text).width + 16 < room) {
    paintText(context, text, left + 10, area.top + area.height / 2, "left", "#1c2128");
  }
}

function onChartKey(event) {
  const page = Math.ceil((state.to - state.from + 1) / 10);
  const changes = {
    ArrowLeft: () => stepping(-1),
    ArrowRight: () => stepping(1),
    PageUp: () => showing(state.frame - page),
    PageDown: () => showing(state.frame + page),
    Home: () => showing(state.from),
    End: () => showing(state.to),
    "+": () => zooming(0.5),
    "=": () => zooming(0.5),
    "-": () => zooming(2),
    0: () => ({ from: firstFrame, to: lastFrame }),
  }[event.key];
  if (changes && !event.altKey && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    glide(changes());
  }
}

function listenToPointer(canvas, selection, currentArea, choose) {
  let start = null;
  const stop = () => {
    start = null;
    selection.hidden = true;
  };
  canvas.onpointerdown = (event) => {
    start = event.button === 0 ? event.offsetX : null;
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = ({ offsetX }) => {
    const area = currentArea();
    const end = clamp(offsetX, area.left, area.left + area.width);
    selection.hidden = start === null || Math.abs(offsetX - start) < DRAG_MIN;
    placeBox(selection, Math.min(start, end), area.top, Math.abs(end - start), area.height);
  };
  canvas.onpointerup = ({ offsetX }) => {
    if (start === null) return;
    const { frameAt } = currentArea();
    go(Math.abs(offsetX - start) < DRAG_MIN ? showing(choose(offsetX))
      : showingRange(frameAt(Math.min(start, offsetX)), frameAt(Math.max(start, offsetX))));
    stop();
  };
  canvas.onpointercancel = stop;
}

// `paint(context, area, run)` draws the data, and returns the caption. Clicks look for the peaks of
// `column(run)`. `describe(run, row, share)` is the tooltip, at that share of the chart's height.
function timeChart({ name, height, keys = "", paint, column, describe }) {
  const canvas = element("canvas", { tabIndex: 0, ariaLabel: name, onkeydown: onChartKey });
  const caption = element("figcaption");
  const cursor = element("div", { className: "cursor" });
  const selection = element("div", { className: "selection", hidden: true });
  const currentArea = () => areaOf(canvas, height);
  const choose = (x) => frameNear(currentArea(), x, column(shownRun()));

  listenToPointer(canvas, selection, currentArea, choose);
  describeWith(canvas, (x, y) => {
    const [run, frame] = [shownRun(), choose(x)];
    const row = rowOf(run, frame);
    return row < 0 ? absence(run, frame)
      : `${rowTitle(run, row)}\n${describe(run, row, (currentArea().bottom - y) / height)}`;
  });
  watch(`run from to size ${keys}`, () => {
    if (!canvas.checkVisibility()) return;
    const context = freshContext(canvas, MARGIN.top + height + MARGIN.bottom);
    const [run, area] = [shownRun(), currentArea()];
    paintLevels(context, area, run);
    fill(caption, element("b", {}, name), paint(context, area, run));
    paintFailure(context, area, run);
    paintTimeAxis(context, area);
  });
  watch("frame from to size", () => {
    const area = currentArea();
    cursor.hidden = state.frame < state.from || state.frame > state.to;
    placeBox(cursor, area.x(state.frame) - 2, area.top - 3, area.perFrame + 5, height + 6);
  });
  return element("figure", {}, caption,
    element("div", { className: "chart" }, canvas, cursor, selection));
}
