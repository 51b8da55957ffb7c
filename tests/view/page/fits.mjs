// The attract loop on a board that it fits.
import assert from "node:assert/strict";
import { KEY } from "./browser.mjs";
import * as check from "./checks.mjs";
import { dataOf } from "./data.mjs";
import { attract, count, csvOf, output, runChecks, writePage } from "./suite.mjs";

const { includes, numberIn, STALL_CHART } = check;
const budget = [attract, "--board", "spresense"];
const { file, report, bytes } = writePage("fits.html", 0, ...budget);
const csv = csvOf(0, ...budget);
const explained = output(0, "zonereplay", "explain", ...budget);
const last = csv.size - 1;
const worstOf = (lines) => lines.reduce((a, b) => Number(b.stall_ms) > Number(a.stall_ms) ? b : a);
const between = (from, to) => [...csv.values()].filter(({ frame }) => frame >= from && frame <= to);
const section = (start, end) => explained.slice(explained.indexOf(start), end && explained.indexOf(end))
  .split("\n").filter(Boolean);

await runChecks({
  "it is small, and has every frame's heap and causes"() {
    const [, zone, classic] = dataOf(file);
    assert.ok(bytes < 5e6);
    assert.ok(!zone.frames.heapDetail.includes(0) && !zone.frames.causeDetail.includes(0));
    assert.equal(zone.frames.number.length, csv.size);
    check.dataAddsUp(zone, csv);
    check.dataAddsUp(classic, csvOf(0, ...budget, "--allocator", "classic"));
  },

  async "it opens with the terminal's verdict, figures and advice"(browser) {
    await browser.open(file);
    await check.verdictIs(browser, report);
    const [rate, stall, cost] = await browser.texts("#key-figures .value");
    includes(report, `${rate} frames a second`);
    includes(report, `Stall      ${stall} =`);
    includes(explained, `Main cost: ${cost},`);
    includes(await browser.text("#rams"), `${check.lineOf(report, "main ").split(" ").at(-1)} left`);
    await check.showsLines(browser, section("Main cost", "Worst frames"));
    await check.showsLines(browser, section("At its peak"));
    await check.showsLines(browser, report.slice(report.indexOf("Pinned  ")).split("\n").filter(Boolean));
  },

  async "a command can be copied, and gives the gain that it is shown with"(browser) {
    await browser.devtools("Browser.grantPermissions",
      { permissions: ["clipboardReadWrite", "clipboardSanitizedWrite"] });
    await browser.click("#advice .command:last-child button");
    await browser.until(() => document.activeElement.textContent === "Copied");
    const command = await browser.run(() => navigator.clipboard.readText());
    const [, promised] = (await browser.texts("#advice p")).at(-1).match(/ to (.*)\.$/);
    includes(output(0, "sh", "-c", command), `Stall      ${promised} =`);
  },

  async "each frame reads as in the CSV, and has its own heap"(browser) {
    for (const line of [...between(160, 175), ...check.linesToTry(csv, 40)]) {
      await check.slideTo(browser, line.frame);
      await check.readoutIs(browser, line);
      assert.equal(await browser.text("#heap-moment"), `${check.titleOf(line)}: the heap at its end.`);
    }
  },

  async "the chart names the true worst frame, the budget and its cut bars"(browser) {
    const worst = worstOf(between(0, last));
    check.sameTime(await browser.text("#worst-shown"), worst.stall_ms);
    includes(await browser.text("#worst-shown"), `in frame ${count(worst.frame)}`);
    assert.equal(await browser.text("#budget"), "Budget 28.600 ms: dashed");
    includes(await browser.text("#cut"), "cut off");
  },

  async "a click beside a spike lands on it"(browser) {
    const spike = worstOf(between(5700, 6200));
    const { x, y } = (await check.pointsOf(browser, STALL_CHART, 0, last))(Number(spike.frame));
    await browser.pointer({ x: x + 2, y }, "down", "up");
    await check.readoutIs(browser, spike);
    const [title, stall] = (await browser.text("#tip")).split("\n");
    assert.equal(title, check.titleOf(spike));
    check.sameTime(stall, spike.stall_ms);
  },

  async "a level, and then dragging, zoom down to single frames"(browser) {
    const level = [...csv.values()].filter((line) => line.level === "E1M3");
    let [from, to] = [level[0], level.at(-1)].map(({ frame }) => Number(frame));
    await browser.click("#levels button", "E1M3");
    assert.equal(await browser.text("#range"), `Showing frames ${count(from)} to ${count(to)}`);
    for (const width of [100, 4]) {
      const pointOf = await check.pointsOf(browser, STALL_CHART, from, to);
      await browser.pointer(pointOf(from + 40), "down", pointOf(from + 40 + width), "up");
      [from, to] = (await browser.text("#range")).match(/[\d,]+/g).map(numberIn);
      assert.ok(Math.abs(to - from - width) <= width / 10, `${from} to ${to}`);
    }
    const pointOf = await check.pointsOf(browser, STALL_CHART, from, to);
    for (const line of between(from, to)) {
      await browser.pointer(pointOf(Number(line.frame)), "down", "up");
      await check.readoutIs(browser, line);
    }
  },

  async "the worst frames and the stall's axis follow the range"(browser) {
    const picture = () => browser.run(() => document.querySelector("#timelines canvas").toDataURL());
    await browser.open(file, { hash: "#from=6000&to=7000&frame=6000" });
    assert.equal((await browser.rows("#worst"))[0][0], count(worstOf(between(6000, 7000)).frame));
    const toWorst = await picture();
    assert.deepEqual(await browser.texts("#cut"), []);
    await browser.typeIn("#scale", KEY.end);
    assert.notEqual(await picture(), toWorst);
    includes(await browser.text("#cut"), "cut off");
  },

  async "the address holds the view, and Back follows"(browser) {
    await browser.click("#tabs button", "Lumps");
    const parts = "#position, #range, #row-count, #heap-moment";
    const [view, hash] = [await browser.texts(parts), await browser.run(() => location.hash)];
    await browser.open(file, { hash });
    assert.deepEqual(await browser.texts(parts), view);
    await browser.click("#zoom-all");
    await browser.click("#next");
    assert.notDeepEqual(await browser.texts(parts), view);
    await browser.call("/back");
    await browser.call("/back");
    assert.deepEqual(await browser.texts(parts), view);
    await browser.open(file, { hash: "#frame=1e99&from=9&to=x&run=none&table=constructor&sort=-77&lit=%" });
    await check.readoutIs(browser, csv.get(last));
  },

  async "each worst frame leads to its causes"(browser) {
    await browser.open(file);
    const listed = await browser.rows("#worst");
    section("Worst frames", "Lumps reloaded").slice(2).forEach((line, i) => {
      const [frame, level, , cause] = line.trim().split(/  +/);
      assert.deepEqual([listed[i][0], listed[i][1], listed[i][3]], [frame, level, cause]);
    });
    await browser.click("#worst button", listed[1][0]);
    const line = csv.get(numberIn(listed[1][0]));
    const total = async (table, column) =>
      (await browser.rows(table)).reduce((sum, row) => sum + numberIn(row[column]), 0);
    await check.readoutIs(browser, line);
    includes(await browser.text("#loads"), "LINEDEFS from P_LoadLineDefs");
    assert.deepEqual([await total("#loads", 1), await total("#loads", 2), await total("#moves", 2)],
      [line.loads, line.load_bytes, line.moved_bytes].map(Number));
    assert.ok(Math.abs(await total("#slow", 2) - line.slow_tier_ms) < 0.01);
  },

  async "the tables agree with explain, and can be searched"(browser) {
    const found = JSON.parse(output(0, "zonereplay", "explain", ...budget, "--json"));
    const [lump] = found.culprits.most_reloaded;
    const symbol = found.peak.outside.find(({ part }) => part === "static");
    const cell = async (title) => (await browser.rows("#table"))[0][(await browser.texts("#table th")).indexOf(title)];
    await browser.typeIn("#search", "p_loadlinedefs :424");
    assert.equal(await cell("Pinned at the peak"), count(found.peak.zone[0].bytes));
    await browser.click("#tabs button", "Lumps");
    await browser.typeIn("#search", lump.name);
    assert.equal(await cell("Rereads"), count(lump.rereads));
    await browser.click("#tabs button", "Symbols");
    await browser.typeIn("#search", symbol.name);
    assert.equal(await cell("Bytes"), count(symbol.bytes));
  },

  async "a row lights up its blocks, whose size is the table's"(browser) {
    const litPixels = () => browser.run(() => [...document.querySelectorAll("#maps canvas")].flatMap((map) => {
      const { data } = map.getContext("2d").getImageData(0, 0, map.width, map.height);
      const at = new Uint32Array(data.buffer).indexOf(0xff7e00e6);
      const { x, y } = map.getBoundingClientRect();
      return at < 0 ? [] : [{ x: x + at % map.width + 8, y: y + Math.floor(at / map.width) + 5 }];
    }));
    await browser.open(file, { hash: "#frame=2000&table=lumps&search=stbar" });
    const [[name, size]] = await browser.rows("#table");
    assert.deepEqual(await litPixels(), []);
    await browser.click("#table td button");
    includes(await browser.text("#lit"), `${name}: 1 block here, ${size} bytes`);
    await browser.pointer((await litPixels())[0]);
    assert.match(await browser.text("#tip"), new RegExp(`^${name} from .*\n${size} bytes at`));
  },

  async "the tooltip follows the slider, and sorting shows the top"(browser) {
    await browser.open(file, { hash: "#frame=2000" });
    const { x, y, width } = await browser.box("#maps canvas");
    await browser.pointer({ x: x + width / 2, y: y + 55 });
    includes(await browser.text("#tip"), "; level (tag");
    await check.slideTo(browser, 5);
    assert.doesNotMatch(await browser.text("#tip"), /; level \(tag/);
    await browser.run(() => { document.querySelector("#table").scrollTop = 900; });
    await browser.click("#table th button", "Largest");
    assert.equal(await browser.run(() => document.querySelector("#table").scrollTop), 0);
    const sizes = (await browser.rows("#table")).map((row) => numberIn(row[2]));
    assert.deepEqual(sizes, [...sizes].sort((a, b) => b - a));
  },

  async "heat is of the frame that the map names"(browser) {
    await browser.open(file, { hash: "#frame=171&colour=heat" });
    assert.match(await browser.text("#heap-moment"), /^Frame 170, E1M5: not the chosen frame/);
    await browser.typeIn("#maps canvas", KEY.right);
    includes(await browser.text("#block"), "; heat: ");
  },

  async "it works by keyboard"(browser) {
    await browser.open(file);
    await browser.type(KEY.tab + KEY.tab + KEY.enter + KEY.tab + KEY.tab + KEY.tab);
    await browser.type(`3000${KEY.enter}`);
    await check.readoutIs(browser, csv.get(3000));
    await browser.typeIn(STALL_CHART, KEY.right + KEY.right + KEY.left + "+".repeat(14));
    await check.readoutIs(browser, csv.get(3001));
    assert.equal(await browser.text("#range"), "Showing frame 3,001");
    await browser.type(`0${KEY.end}`);
    await check.readoutIs(browser, csv.get(last));
  },

  "it fits narrow windows": (browser) => check.fitsTheWindow(browser, file),
});
