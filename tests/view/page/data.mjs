// A page's embedded data, read without its script.
import { readFileSync } from "node:fs";
import { inflateSync } from "node:zlib";

// A table of steps becomes its columns.
function summed(key, value) {
  if (value?.steps === undefined) return value;
  return Object.fromEntries(Object.entries(value.steps).map(([name, steps]) => {
    let sum = 0;
    return [name, steps.map((step) => sum += step)];
  }));
}

// The overview, and then each run.
export const dataOf = (file) => [...readFileSync(file, "utf8").matchAll(/octet-stream">([^<]*)</g)]
  .map(([, text]) => JSON.parse(inflateSync(Buffer.from(text, "base64")), summed));
