// Numbers and frames in words.

const count = (value) => value.toLocaleString("en-US");
const milliseconds = (microseconds) => 
  `${(microseconds / 1000).toLocaleString("en-US", { minimumFractionDigits: 3 })} ms`;
const numberOf = (value, noun) => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

// For round sizes, as on an axis.
const shortSize = (bytes) => bytes >= 2 ** 20 ? `${+(bytes / 2 ** 20).toFixed(2)}M`
  : bytes >= 1024 ? `${+(bytes / 1024).toFixed(1)}K` : `${bytes}`;

// A trace without frames is cut into steps of so many calls.
const { frameCalls } = overview;
const frameNoun = frameCalls ? "step" : "frame";

function rangeName(from, to) {
  return frameCalls === 1 && from === to ? `call ${count(from)}`
    : frameCalls ? `calls ${count(from * frameCalls)} to ${count((to + 1) * frameCalls - 1)}`
    : from === to ? `frame ${count(from)}` : `frames ${count(from)} to ${count(to)}`;
}

const frameName = (frame) => rangeName(frame, frame);
const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
const levelAt = (run, row) => run.levels[run.frames.level[row]];

function rowTitle(run, row) {
  const state = run.frames.state[row];
  const notes = [frameName(run.frames.number[row]),
    run.levels.length > 1 && (levelAt(run, row) || "no level"),
    state === STATE.failed && "the failure", state === STATE.unfinished && "unfinished"];
  return capitalised(notes.filter(Boolean).join(", "));
}

// Why a run has no row for a frame.
const absence = (run, frame) => frame > run.last && run.failure
  ? `${run.name} has stopped: it failed in ${frameName(run.failure.frame)}`
  : `${run.name} did not play ${frameName(frame)}`;

// A run may fail before the frames that were asked for.
const isCounted = (run, row) => run.frames.state[row] !== STATE.failed || run.failure.isCounted;

function stallText(run, row) {
  const [low, range] = [run.frames.stall[row], run.frames.stallRange[row]];
  return !isCounted(run, row) ? "not counted" : !overview.hasAccesses ? "unknown"
    : range > 0 ? `${milliseconds(low)} to ${milliseconds(low + range)}` : milliseconds(low);
}

// The parts that this program can have, each with its swatch.
const stallParts = STALL_PARTS.map((key, i) => ({ key, ...overview.palette.stall[i] }))
  .filter(({ key }) => overview.hasCache || (key !== "storage" && key !== "rebuilds"));

function stallPartsText({ frames }, row) {
  return stallParts.map(({ key, label }) => {
    const isKnown = overview.hasAccesses || (key !== "slowTier" && key !== "rebuilds");
    return `${label} ${isKnown ? milliseconds(frames[key][row]) : "unknown"}`;
  }).join(", ");
}

function poolText(pool, row) {
  return `${count(pool.pinned[row])} pinned, ${count(pool.cached[row])} cached, ` +
    `${count(pool.free[row])} free; largest possible ${count(pool.largest[row])}; ` +
    `${(pool.fragmentationPermille[row] / 10).toFixed(1)}% fragmented`;
}
