// What every page is held to.
import assert from "node:assert/strict";
import { count } from "./suite.mjs";

export const STALL_CHART = "#timelines canvas";
const CHART_MARGINS = { left: 52, right: 6 };

export function includes(text, part) {
  assert.ok(text.includes(part), `no '${part}' in: ${text.slice(0, 2000)}`);
}

const squeezed = (text) => text.replace(/\s+/g, " ").trim();
export const numberIn = (text) => Number(text.match(/[\d,.]*\d/)[0].replaceAll(",", ""));
export const lineOf = (report, start) => report.split("\n").find((line) => line.startsWith(start));

// The page rounds to the microsecond.
export function sameTime(text, milliseconds) {
  assert.ok(Math.abs(numberIn(text) - milliseconds) <= 0.000501, `${text} is not ${milliseconds} ms`);
}

export function slideTo(browser, frame) {
  return browser.run((value) => {
    Object.assign(document.querySelector("#slider"), { value }).dispatchEvent(new Event("input"));
  }, frame);
}

// Scrolls to a chart, and returns a function from a frame to its point.
export async function pointsOf(browser, chart, from, to) {
  const { x, y, width, height } = await browser.box(chart);
  const perFrame = (width - CHART_MARGINS.left - CHART_MARGINS.right) / (to - from + 1);
  return (frame) => ({ x: x + CHART_MARGINS.left + (frame - from + 0.5) * perFrame, y: y + height / 2 });
}

export const titleOf = ({ frame, level, state }) => `Frame ${count(frame)}, ${level || "no level"}` +
  ({ failed: ", the failure", unfinished: ", unfinished" }[state] ?? "");

// The chosen frame's figures are those of its line of the CSV.
export async function readoutIs(browser, line, title = titleOf(line)) {
  const [position, heading, readout] = await browser.run(() => {
    const text = (id) => document.getElementById(id).textContent;
    return [text("position"), text("frame-title"), Object.fromEntries(
      [...document.querySelectorAll("#readout dt")].map((it) => [it.textContent, it.nextSibling.textContent]))];
  });
  assert.deepEqual([position, heading], [title, title]);
  if (line.stall_ms === "") {
    assert.equal(readout.Stall, "unknown");
    assert.match(readout.Parts, /^slow RAM unknown, moves [\d.]+ ms, allocator [\d.]+ ms$/);
  } else {
    sameTime(readout.Stall, line.stall_ms);
    const parts = ["slow_tier", "storage", "moves", "allocator", "rebuilds"];
    readout.Parts.split(", ").forEach((part, i) => sameTime(part, line[`${parts[i]}_ms`]));
    assert.deepEqual(readout.Cache.match(/[\d,]*\d/g),
      [line.loads, line.load_bytes, line.rebuilds, line.purges].map(count));
  }
  assert.equal(numberIn(readout.Moved), Number(line.moved_bytes));
  for (let pool = 1; line[`pool${pool}_free_bytes`] !== undefined; pool++) {
    assert.deepEqual(readout[`Pool ${pool}`].match(/[\d,]*\d/g).slice(0, 4),
      ["pinned", "cached", "free", "largest_possible"].map((use) => count(line[`pool${pool}_${use}_bytes`])));
  }
}

// Lines spread evenly over the CSV, and those on both sides of each change of level.
export function linesToTry(csv, spread) {
  const step = Math.ceil(csv.size / spread);
  return [...csv.values()].filter((line, i, all) =>
    i % step === 0 || line.level !== all[i - 1].level || line.level !== all[i + 1]?.level);
}

export async function verdictIs(browser, report) {
  assert.equal(await browser.text("#verdict > strong"), report.match(/^(Fits|Does not fit|Undecided).*/m)[0]);
  includes(await browser.text("#verdict"), lineOf(report, "This covers"));
}

// Each line of the terminal's text is on the page, whatever the spacing.
export async function showsLines(browser, lines) {
  await browser.run(() => document.querySelectorAll("details").forEach((it) => { it.open = true; }));
  const page = squeezed(await browser.text("main"));
  assert.ok(lines.length > 3);
  for (const line of lines) includes(page, squeezed(line).replace(/^\$ |:$| \\$/g, ""));
}

// Nothing sticks out of the window, and no text is cut short. In a tall window the scroll bar comes
// only as the page fills, and must not leave a chart drawn for another width.
export async function fitsTheWindow(browser, file) {
  for (const width of [480, 1024]) {
    await browser.open(file, { width, height: 5500 });
    assert.deepEqual(await browser.run(() => [...document.querySelectorAll("canvas")]
      .filter((it) => it.checkVisibility() && it.width !== it.clientWidth).map((it) => it.ariaLabel)), []);
    assert.deepEqual(await browser.run(() => [...document.querySelectorAll("html, main *:not(.scroll)")]
      .filter((it) => !it.closest(".chart") && it.clientWidth > 0 && it.scrollWidth > it.clientWidth + 1)
      .map((it) => it.outerHTML.slice(0, 80))), []);
  }
}

// For every frame that has them, the page's blocks and causes add up to the CSV's figures.
export function dataAddsUp({ frames, placements, ends, causes }, csv) {
  const grouped = (table) => (table.at ?? []).reduce((groups, at, i) => {
    (groups[at] ??= []).push(i);
    return groups;
  }, []);
  const [begun, ended, caused] = [placements, ends, causes].map(grouped);
  const bytes = new Map();
  const book = (block, sign) => {
    const key = `pool${placements.pool[block] + 1}_${placements.tagClass[block] < 2 ? "pinned" : "cached"}_bytes`;
    bytes.set(key, (bytes.get(key) ?? 0) + sign * (placements.size[block] + placements.overhead[block]));
  };
  frames.number.forEach((frame, row) => {
    const line = csv.get(frame);
    const sum = (column, ...kinds) => (caused[row] ?? []).filter((i) => kinds.includes(causes.kind[i]))
      .reduce((total, i) => total + causes[column][i], 0);
    begun[row]?.forEach((block) => book(block, 1));
    ended[row]?.forEach((i) => book(ends.placement[i], -1));
    if (line.stall_ms !== "") sameTime(`${frames.stall[row] / 1000}`, line.stall_ms);
    for (const [key, value] of frames.heapDetail[row] > 0 ? bytes : []) {
      assert.equal(value, Number(line[key]), `${key} in frame ${frame}`);
    }
    if (frames.causeDetail[row] > 0) {
      assert.deepEqual([sum("count", 0, 1), sum("bytes", 0, 1), sum("count", 2), sum("bytes", 3)],
        [line.loads, line.load_bytes, line.rebuilds, line.moved_bytes].map(Number), `frame ${frame}`);
    }
    if (frames.causeDetail[row] > 1) {
      assert.ok(Math.abs(sum("stall", 4) - 1000 * line.slow_tier_ms) < 10, `slow RAM in frame ${frame}`);
    }
  });
}
