// Usage: node screenshot.mjs PAGE '#VIEW' PICTURE.png
// Draws the page from its timelines on.
import { writeFileSync } from "node:fs";
import { Browser } from "./browser.mjs";

const [file, hash, picture] = process.argv.slice(2);
const browser = await Browser.start();
await browser.open(file, { hash, width: 1200, height: 1180 });
await browser.run(() => scrollBy(0, document.querySelector("#controls").getBoundingClientRect().top - 8));
const { data } = await browser.devtools("Page.captureScreenshot", {});
writeFileSync(picture, Buffer.from(data, "base64"));
await browser.stop();
