// Numbers and frames in words.

const count = (value) => value.toLocaleString("en-US");
const milliseconds = (microseconds) => `${(microseconds / 1000).toFixed(3)} ms`;
const numberOf = (value, noun) => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

// For round sizes, as on an axis.
const shortSize = (bytes) => bytes >= 2 ** 20 ? `${+(bytes / 2 ** 20).toFixed(2)}M`
  : bytes >= 1024 ? `${+(bytes / 1024).toFixed(1)}K` : `${bytes}`;

// A trace without frames is cut into steps of so many calls.
const { frameCalls } = overview;
const frameNoun = frameCalls ? "step" : "frame";

function rangeName(from, to) {
  return frameCalls ? `calls ${count(from * frameCalls)} to ${count((to + 1) * frameCalls - 1)}`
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

function stallText({ frames }, row) {
  const [low, range] = [frames.stall[row], frames.stallRange[row]];
  return !overview.hasAccesses ? "unknown"
    : range > 0 ? `${milliseconds(low)} to ${milliseconds(low + range)}` : milliseconds(low);
}

function stallPartsText({ frames }, row) {
  return STALL_PARTS.flatMap((part, i) => {
    const isKnown = overview.hasAccesses || (part !== "slowTier" && part !== "rebuilds");
    const applies = overview.hasCache || (part !== "storage" && part !== "rebuilds");
    const value = isKnown ? milliseconds(frames[part][row]) : "unknown";
    return applies ? [`${overview.palette.stall[i].label} ${value}`] : [];
  }).join(", ");
}

function poolText(pool, row) {
  return `${count(pool.pinned[row])} pinned, ${count(pool.cached[row])} cached, ` +
    `${count(pool.free[row])} free; largest possible ${count(pool.largest[row])}; ` +
    `${(pool.fragmentationPermille[row] / 10).toFixed(1)}% fragmented`;
}
