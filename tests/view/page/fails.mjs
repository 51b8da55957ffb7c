// The attract loop on a pool in which the classic zone fragments, and ours fits.
import assert from "node:assert/strict";
import { KEY } from "./browser.mjs";
import * as check from "./checks.mjs";
import { dataOf } from "./data.mjs";
import { attract, count, csvOf, output, runChecks, writePage } from "./suite.mjs";

const { includes, lineOf } = check;
const ours = [attract, "--pools", "900K"];
const classic = [...ours, "--allocator", "classic"];
const { file, report } = writePage("fails.html", 1, ...classic);
const csv = csvOf(1, ...classic);
const { failure, postmortem } = JSON.parse(output(1, "zonereplay", "explain", ...classic, "--json"));
const explained = output(1, "zonereplay", "explain", ...classic);

await runChecks({
  "its blocks and causes add up": () => check.dataAddsUp(dataOf(file)[1], csv),

  async "it opens at the failure, with explain's account"(browser) {
    await browser.open(file);
    await check.verdictIs(browser, report);
    await check.readoutIs(browser, csv.get(failure.frame));
    await check.showsLines(browser, explained.slice(explained.indexOf("Cause:")).split("\n").filter(Boolean));
    assert.equal((await browser.texts("#key-figures .value"))[2], count(postmortem.shortfall_bytes));
  },

  async "the map is of that moment, with the gap and its splitters"(browser) {
    const { splitters } = postmortem.best_gap;
    includes(await browser.text("#heap-moment"), "the heap that refused the request");
    includes(await browser.text("#heap-failure"), lineOf(explained, "Shortfall"));
    assert.deepEqual(await browser.rows("#heap-failure"),
      splitters.map(({ offset, bytes, site }) => [count(offset), count(bytes), site]));
    await browser.click("#heap-failure button");
    includes(await browser.text("#block"), `${splitters[0].bytes} bytes at offset ${count(splitters[0].offset)}`);

    const isOutlined = () => browser.run(() => {
      const map = document.querySelector("#maps canvas");
      return new Uint32Array(map.getContext("2d").getImageData(0, 0, map.width, map.height).data.buffer)
        .includes(0xff005ed5);
    });
    assert.ok(await isOutlined());
    await browser.click("#previous");
    assert.ok(!await isOutlined());
    assert.equal(await browser.text("#heap-failure"), "");
  },

  async "each frame reads as in the CSV"(browser) {
    for (const line of check.linesToTry(csv, 25)) {
      await check.slideTo(browser, line.frame);
      await check.readoutIs(browser, line);
    }
  },

  async "totals are compared over the frames that both play"(browser) {
    const rows = Object.fromEntries((await browser.rows("#comparison")).map(([label, ...cells]) => [label, cells]));
    const reports = [classic, ours].map((run) => output(0, "zonereplay", ...run, "--frames", `0-${failure.frame - 1}`));
    assert.deepEqual(rows["The pools are enough"], [`stopped in frame ${count(failure.frame)}`, "yes"]);
    includes(await browser.text("#comparison"), `the same ${count(failure.frame)} frames, before the first failure`);
    reports.forEach((text, i) => {
      includes(text, `Stall      ${rows.Stall[i]} =`);
      includes(text, `Cache      ${rows.Loads[i]} loads`);
    });
  },

  async "after its failure a run has stopped, while the other goes on"(browser) {
    const stopped = `classic has stopped: it failed in frame ${count(failure.frame)}`;
    await browser.typeIn("#number", `7000${KEY.enter}`);
    assert.deepEqual(await browser.texts("#position, #readout, #heap-moment"), [stopped, "", `${stopped}.`]);
    await browser.typeIn("#run", "z");
    await check.readoutIs(browser, csvOf(0, ...ours).get(7000));
  },

  "it fits narrow windows": (browser) => check.fitsTheWindow(browser, file),
});
