// An imported log of malloc's calls, which has no frames and no access counts.
import assert from "node:assert/strict";
import { KEY } from "./browser.mjs";
import * as check from "./checks.mjs";
import { dataOf } from "./data.mjs";
import { count, csvOf, output, root, runChecks, writePage } from "./suite.mjs";

const CALLS = 50;
output(0, "zonetrace", "import", `${root}/tests/replay/cases/growing-strings.rep`, "-o", "strings.ztrace",
  "--frame-calls", `${CALLS}`);
const budget = ["strings.ztrace", "--pools", "32K,64K"];
const { file, report } = writePage("malloc.html", 0, ...budget);
const csv = csvOf(0, ...budget);
const titleOf = (frame) => `Calls ${count(frame * CALLS)} to ${count((frame + 1) * CALLS - 1)}`;

await runChecks({
  "its blocks and causes add up": () => check.dataAddsUp(dataOf(file)[1], csv),

  async "it has the terminal's verdict, and what was not counted is unknown"(browser) {
    await browser.open(file);
    await check.verdictIs(browser, report);
    assert.deepEqual((await browser.texts("#key-figures .value")).slice(0, 3), Array(3).fill("unknown"));
    assert.deepEqual((await browser.rows("#table"))[0].slice(-2), ["unknown", "unknown"]);
    assert.deepEqual((await browser.rows("#comparison"))[1], ["Stall", "unknown", "unknown"]);
    assert.doesNotMatch(await browser.text("#comparison"), /rebuilds|Loads/);
    assert.equal((await browser.rows("#worst"))[0][2], "unknown");
  },

  async "it counts calls, not frames"(browser) {
    for (const line of check.linesToTry(csv, 20)) {
      await check.slideTo(browser, line.frame);
      await check.readoutIs(browser, line, titleOf(Number(line.frame)));
    }
    await browser.typeIn("#number", `1234${KEY.enter}`);
    assert.equal(await browser.text("#position"), "Calls 1,200 to 1,249");
    assert.doesNotMatch(await browser.text("#explorer"), /frame/i);
    assert.doesNotMatch(await browser.text("#verdict > strong"), /frame/i);
  },

  "it fits narrow windows": (browser) => check.fitsTheWindow(browser, file),
});
