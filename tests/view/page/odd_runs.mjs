// Runs with conditions, gaps, hostile names, very many frames or none.
import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import * as check from "./checks.mjs";
import { dataOf } from "./data.mjs";
import { attract, count, csvOf, output, runChecks, writeFixture, writePage } from "./suite.mjs";

const { includes } = check;
// The fixture's text, with its two unprintable bytes escaped.
const HOSTILE = "=`>pwned`'\"@m_{x}^2%s\\n<script>&#x41;]]>\\x0A\\xFF</script><!--<script>";
const POOL = "`>pwned`\"<script>@m";
writeFixture("short.ztrace", "150");
const roomy = ["short.ztrace", "--pools", `${POOL}=64K,96K`];

await runChecks({
  async "names stay text"(browser) {
    await browser.open(writePage("page.html", 0, ...roomy).file, { hash: "#frame=0&table=lumps&sort=0" });
    assert.ok((await browser.text("h1")).startsWith(HOSTILE));
    assert.equal(await browser.text("#position"), `Frame 0, ${HOSTILE}`);
    includes(await browser.text("#timelines"), POOL);
    assert.equal((await browser.rows("#table"))[0][0], `buffer${HOSTILE}`);
    await browser.click("#table td button");
    includes(await browser.text("#lit"), `buffer${HOSTILE}: 1 block here, 20,000 bytes`);
    assert.equal((await browser.texts("script")).length, 4);
    assert.ok(!existsSync("pwned"));
  },

  async "the verdict comes with its conditions and the limits that it passes"(browser) {
    const { file, report } = writePage("page.html", 1, attract, "--pools", "760K", "--level", "E1M5",
      "--repeat", "2", "--leave-out", "I_InitGraphics", "--max-loads", "1");
    await browser.open(file);
    await check.verdictIs(browser, report);
    assert.equal(await browser.text("#conditions"),
      "Conditions: its levels 2 times; only level E1M5; without I_InitGraphics.");
    includes(report, "\nFits: ");
    assert.equal(await browser.text("#limits"), check.lineOf(report, "Limit passed"));
    assert.equal((await browser.texts("#verdict.failed")).length, 1);
  },

  async "a level that is visited twice keeps its frames' numbers"(browser) {
    const scope = [...roomy, "--level", "@second"];
    const csv = csvOf(0, ...scope);
    await browser.open(writePage("page.html", 0, ...scope).file);
    check.dataAddsUp(dataOf("page.html")[1], csv);
    assert.deepEqual(await browser.texts("#levels button"), ["@second", "@second"]);
    await check.slideTo(browser, 59);
    await browser.click("#next");
    await check.readoutIs(browser, csv.get(90));
  },

  "behind a cache, the blocks in slow RAM add up too"() {
    const scope = [attract, "--board", "esp32s3", "--frames", "100-1500"];
    check.dataAddsUp(dataOf(writePage("page.html", 1, ...scope).file)[1], csvOf(1, ...scope));
  },

  async "a run without a whole frame shows its failure"(browser) {
    const { file, report } = writePage("page.html", 1, "short.ztrace", "--pools", "8K");
    await browser.open(file);
    await check.verdictIs(browser, report);
    includes(await browser.text("#position"), "Frame 0, the failure");
    includes(await browser.text("#comparison"), "no totals to compare");
  },

  async "a failure before the chosen frames has no figures of its own"(browser) {
    await browser.open(writePage("page.html", 1, "short.ztrace", "--pools", "72K", "--frames", "60-70").file);
    assert.deepEqual(await browser.texts("#position, #readout dd:first-of-type"),
      ["Frame 30, @second, the failure", "not counted"]);
    includes(await browser.text("#tables-title"), "none, as its failure comes before anything is counted");
  },

  async "a heap of very many blocks opens at its peak, with that heap"(browser) {
    const ids = Array.from({ length: 40000 }, (_, id) => id);
    const calls = [...ids.map((id) => `a ${id} 24`), ...ids.map((id) => `f ${id}`)];
    writeFileSync("many.rep", [ids.length, calls.length, ...calls].join("\n"));
    output(0, "zonetrace", "import", "many.rep", "-o", "many.ztrace");
    await browser.open(writePage("page.html", 0, "many.ztrace", "--pools", "4M").file);
    assert.equal(await browser.text("#heap-moment"), "Calls 39,900 to 39,999: the heap at its end.");
    includes(await browser.text("#thinned"), "the worst of every 8 steps");
  },

  async "a table is whole"(browser) {
    writeFixture("long.ztrace", "300000", "many-lumps");
    await browser.open(writePage("long.html", 0, "long.ztrace", "--pools", "256K").file, { hash: "#table=lumps" });
    includes(await browser.text("#row-count"), "Showing 100 of 2,501 rows");
    await browser.click("#more-rows");
    await browser.click("#more-rows");
    assert.equal((await browser.rows("#table")).length, 2501);
  },

  async "a very long run says that it is thinned, and names the frames that it has"(browser) {
    const csv = csvOf(0, "long.ztrace", "--pools", "256K");
    includes(await browser.text("#thinned"), "the worst of every 4 frames");
    for (const wanted of [40, 150041, 299983]) {
      await check.slideTo(browser, wanted);
      const frame = check.numberIn(await browser.text("#position"));
      assert.ok(Math.abs(frame - wanted) < 4);
      await check.readoutIs(browser, csv.get(frame), `Frame ${count(frame)}, @second`);
    }
  },
});
