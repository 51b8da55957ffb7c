// Each test of the page is run as: node TEST BIN_FOLDER FIXTURE_PROGRAM. It works in an empty folder.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Browser } from "./browser.mjs";

const [bin, fixture] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), "zonekit-"));
process.chdir(folder);
process.on("exit", () => rmSync(folder, { recursive: true }));
process.env.PATH = `${bin}:${process.env.PATH}`;

export const root = fileURLToPath(new URL("../../..", import.meta.url));
export const attract = join(root, "traces/doom1.ztrace");
export const count = (value) => Number(value).toLocaleString("en-US");

// What a program prints, once it has ended with that status.
export function output(status, program, ...args) {
  const ended = spawnSync(program, args, { encoding: "utf8", maxBuffer: Infinity });
  assert.equal(ended.status, status, `${program} ${args.join(" ")}: ${ended.stderr}`);
  return ended.stdout;
}

export const writeFixture = (...args) => output(0, fixture, ...args);

// An object for each line, by its frame. No level of these tests has a comma.
export function csvOf(status, ...args) {
  output(status, "zonereplay", ...args, "--csv", "frames.csv");
  const [titles, ...lines] = readFileSync("frames.csv", "utf8").trim().split("\n")
    .map((line) => line.split(",").map((cell) => cell.replace(/^"'?|"$/g, "")));
  return new Map(lines.map((cells) =>
    [Number(cells[0]), Object.fromEntries(titles.map((title, i) => [title, cells[i]]))]));
}

export function writePage(file, status, ...args) {
  return { file, report: output(status, "zonereplay", ...args, "--html", file), bytes: statSync(file).size };
}

// Runs each check in turn. One fails too if the page throws, or asks for another file.
export async function runChecks(checks) {
  const browser = await Browser.start();
  for (const [name, check] of Object.entries(checks)) {
    try {
      await check(browser);
      assert.deepEqual(await browser.errors(), []);
      console.log(`ok: ${name}`);
    } catch (error) {
      console.log(`FAILED: ${name}\n${error.stack}`);
      process.exitCode = 1;
    }
  }
  await browser.stop();
}
