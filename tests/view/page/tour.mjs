// A long run: every map of Freedoom 1, on pools in which the classic zone rereads all the time.
import assert from "node:assert/strict";
import * as check from "./checks.mjs";
import { dataOf } from "./data.mjs";
import { csvOf, output, runChecks, writePage } from "./suite.mjs";

output(0, "zonetrace", "record", `${process.env.ZONEKIT_GAME_DIR}/wads/freedoom1.wad`, "--scenario", "tour",
  "-o", "tour.ztrace");
const budget = ["tour.ztrace", "--pools", "1536K,2M"];
const { file, report, bytes } = writePage("tour.html", 0, ...budget);
const csvs = { zone: csvOf(0, ...budget), classic: csvOf(0, ...budget, "--allocator", "classic") };
const levels = [...new Set([...csvs.zone.values()].map(({ level }) => level))].filter(Boolean);

await runChecks({
  "it is small, and its blocks and causes add up"() {
    assert.ok(bytes < 15e6, `${bytes} bytes`);
    for (const run of dataOf(file).slice(1)) check.dataAddsUp(run, csvs[run.about.name]);
  },

  async "each frame reads as in the CSV, with a heap of its own level"(browser) {
    for (const [run, csv] of Object.entries(csvs)) {
      await browser.open(file, { hash: `#run=${run}` });
      await check.verdictIs(browser, report);
      for (const line of [csv.get(300), ...check.linesToTry(csv, 20)]) {
        await check.slideTo(browser, line.frame);
        await check.readoutIs(browser, line);
        const [title, remark] = (await browser.text("#heap-moment")).split(": ");
        const drawn = csv.get(check.numberIn(title));
        assert.equal(title, check.titleOf(drawn));
        assert.equal(drawn.level, line.level);
        assert.equal(remark.startsWith("not the chosen frame"), drawn !== line);
      }
    }
  },

  async "every level can be read and chosen, in a narrow window too"(browser) {
    await check.fitsTheWindow(browser, file);
    await browser.open(file, { width: 480 });
    assert.ok(levels.length > 30);
    assert.deepEqual(await browser.texts("#levels button"), levels);
    await browser.click("#levels button", levels.at(-1));
    check.includes(await browser.text("#position"), levels.at(-1));
  },
});
