// What is being looked at. The address holds it, so Back works and a view can be sent on.

const TYPING_PAUSE_MS = 250;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

const defaults = {
  run: runs[0].name,
  frame: runs[0].openingFrame,
  from: runs[0].first,
  to: runs[0].last,
  scale: "worst",
  colour: "tag",
  table: "sites",
  search: "",
  sort: "", // a column's number, with a minus for the greatest first
  lit: "", // a table's key, a colon and the name of one of its rows
};
const state = { ...defaults };
const watchers = [];
const shownRun = () => runs.find((run) => run.name === state.run);

// Calls `render` whenever one of those parts of the state has changed, or "size", the window's.
function watch(keys, render) {
  watchers.push({ keys: keys.split(" "), render });
}

function notify(changed) {
  for (const { keys, render } of watchers) if (keys.some((key) => changed.includes(key))) render();
}

// A frame that the run has no row for becomes the nearest that it has, unless the run has ended.
function nearestFrame(run, frame) {
  const { number, rows } = run.frames;
  const row = Math.min(countBelow(number, frame), rows - 1);
  return frame > run.last ? Math.min(frame, lastFrame)
    : number[row > 0 && frame - number[row - 1] < number[row] - frame ? row - 1 : row];
}

// Any address, however mistyped, gives a view that exists.
function validated(wanted) {
  const run = runs.find(({ name }) => name === wanted.run) ?? runs[0];
  const whole = (key) => Number.isFinite(wanted[key]) ? Math.round(wanted[key]) : defaults[key];
  const [from, to] = [whole("from"), whole("to")].map((end) => clamp(end, firstFrame, lastFrame))
    .sort((a, b) => a - b);
  return { ...wanted, run: run.name, from, to, frame: nearestFrame(run, whole("frame")),
    scale: wanted.scale === "usual" ? "usual" : "worst",
    colour: wanted.colour === "heat" && overview.hasAccesses ? "heat" : "tag",
    table: Object.hasOwn(run.tables, wanted.table) ? wanted.table : defaults.table };
}

function adopt(wanted) {
  const next = validated(wanted);
  const changed = Object.keys(next).filter((key) => next[key] !== state[key]);
  Object.assign(state, next);
  notify(changed);
  return changed.length > 0;
}

function stateOfAddress() {
  const wanted = { ...defaults };
  for (const [key, text] of new URLSearchParams(location.hash.slice(1))) {
    if (Object.hasOwn(defaults, key)) {
      wanted[key] = typeof defaults[key] === "number" ? parseFloat(text.replaceAll(",", "")) : text;
    }
  }
  return wanted;
}

let pendingWrite = null;

function writeAddress() {
  clearTimeout(pendingWrite);
  pendingWrite = null;
  const parts = Object.entries(state).filter(([key, value]) => value !== defaults[key]);
  history.pushState(null, "", `#${new URLSearchParams(parts)}`);
}

// Changes the view as one step of the history.
function go(changes) {
  if (pendingWrite) writeAddress();
  if (adopt({ ...state, ...changes })) writeAddress();
}

// The same for typing or sliding, of which a whole burst is one step.
function glide(changes) {
  if (adopt({ ...state, ...changes })) {
    clearTimeout(pendingWrite);
    pendingWrite = setTimeout(writeAddress, TYPING_PAUSE_MS);
  }
}

addEventListener("popstate", () => {
  clearTimeout(pendingWrite);
  pendingWrite = null;
  adopt(stateOfAddress());
});

// A range of so many frames around one, within the runs.
function rangeAround(frame, width) {
  const from = clamp(frame - Math.floor(width / 2), firstFrame,
    Math.max(lastFrame - width + 1, firstFrame));
  return { from, to: Math.min(from + width - 1, lastFrame) };
}

// The changes that choose a frame, and bring it into the range shown.
function showing(wanted) {
  const frame = nearestFrame(shownRun(), wanted);
  const isShown = frame >= state.from && frame <= state.to;
  return { frame, ...(isShown ? {} : rangeAround(frame, state.to - state.from + 1)) };
}

// The same for a number of rows from the chosen frame.
function stepping(rows) {
  const run = shownRun();
  const row = countBelow(run.frames.number, state.frame) + rows;
  return showing(run.frames.number[clamp(row, 0, run.frames.rows - 1)]);
}

const zooming = (factor) =>
  rangeAround(state.frame, Math.max(Math.floor((state.to - state.from + 1) * factor), 1));

// The changes that show a range, and choose its worst frame unless the chosen one is in it.
function showingRange(from, to) {
  const run = shownRun();
  const worst = run.frames.number[highestRow(run.frames.stall, ...rowsBetween(run, from, to))];
  const keepsFrame = state.frame >= from && state.frame <= to;
  return { from, to, frame: keepsFrame ? state.frame : worst ?? from };
}

// Whether an object belongs to the row that is lit.
function litTest() {
  const [, table, name] = state.lit.match(/^(\w+):(.*)$/s) ?? [];
  const { objects } = shownRun();
  return (object) => name !== undefined && objects[object][table] === name;
}
