// The embedded data, and finding things in it. A "row" is an index into a run's table of frames.

// These follow frame_state, frame_detail and cause_kind in the C source.
const STATE = { play: 0, other: 1, failed: 2, unfinished: 3 };
const DETAIL = { none: 0, blocks: 1, accesses: 2 };
const CAUSE = { firstRead: 0, reread: 1, rebuild: 2, move: 3, slow: 4 };
const STALL_PARTS = ["slowTier", "storage", "moves", "allocator", "rebuilds"];
const CACHE_CLASS = 2;

async function unpack(script) {
  const letters = atob(script.textContent);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")))
    .json();
}

function sumSteps({ rows, steps }) {
  const table = { rows };
  for (const [name, column] of Object.entries(steps)) {
    const values = table[name] = Float64Array.from(column);
    for (let i = 1; i < rows; i++) values[i] += values[i - 1];
  }
  return table;
}

// The stretches of rows that are of one level and have no gap in them.
function visitsOf(frames, about) {
  const visits = [];
  for (let row = 0; row < frames.rows; row++) {
    const follows = row > 0 && frames.level[row] === frames.level[row - 1] &&
      frames.number[row] - frames.number[row - 1] < 2 * about.stride;
    if (!follows) visits.push({ name: about.levels[frames.level[row]], first: row });
    visits.at(-1).last = row;
  }
  return visits;
}

function expandRun({ about, pools, ...tables }) {
  const run = { ...about, pools: pools.map(sumSteps) };
  for (const [name, table] of Object.entries(tables)) run[name] = sumSteps(table);
  const { frames, placements, ends } = run;
  placements.end = new Float64Array(placements.rows).fill(frames.rows);
  for (let i = 0; i < ends.rows; i++) placements.end[ends.placement[i]] = ends.at[i];
  return { ...run, visits: visitsOf(frames, about), first: frames.number[0],
    last: frames.number[frames.rows - 1] };
}

const [overview, ...packedRuns] = await Promise.all(
  [...document.querySelectorAll("script[type='application/octet-stream']")].map(unpack));
const runs = packedRuns.splice(0).map(expandRun);
const firstFrame = Math.min(...runs.map((run) => run.first));
const lastFrame = Math.max(...runs.map((run) => run.last));

// How many of a rising column's values are below `value`.
function countBelow(column = [], value) {
  let [low, high] = [0, column.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (column[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

// The row of a frame, or -1.
function rowOf(run, frame) {
  const row = countBelow(run.frames.number, frame);
  return run.frames.number[row] === frame ? row : -1;
}

// The first row and the one after the last, of the frames in a range.
const rowsBetween = (run, from, to) =>
  [countBelow(run.frames.number, from), countBelow(run.frames.number, to + 1)];

// The indices of a table's entries that belong to one row.
function entriesAt(table, row) {
  const first = countBelow(table.at, row);
  return Array.from({ length: countBelow(table.at, row + 1) - first }, (_, i) => first + i);
}

// The row nearest to `row` in the same visit to a level whose `column` has this detail, or -1.
function nearestWith(run, row, column, detail) {
  const { first, last } = run.visits.find((visit) => visit.last >= row);
  for (let step = 0; row - step >= first || row + step <= last; step++) {
    if (row - step >= first && column[row - step] >= detail) return row - step;
    if (row + step <= last && column[row + step] >= detail) return row + step;
  }
  return -1;
}

// The row of [first, end) with the greatest value in `column`, or -1.
function highestRow(column, first, end) {
  let highest = first < end ? first : -1;
  for (let row = first; row < end; row++) if (column[row] > column[highest]) highest = row;
  return highest;
}
