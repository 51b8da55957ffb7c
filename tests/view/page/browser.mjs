// Chromium, driven over WebDriver with real pointer and key events. CHROMIUM names another binary.
import { spawn } from "node:child_process";
import { pathToFileURL } from "node:url";

export const KEY = { tab: "\uE004", enter: "\uE007", end: "\uE010", left: "\uE012", right: "\uE014" };

const FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
  "--disable-background-networking", "--disable-component-update",
  // Chromium refuses to start as root with its sandbox on.
  ...(process.getuid() === 0 ? ["--no-sandbox"] : [])];

function portOf(driver) {
  return new Promise((resolve, reject) => {
    let printed = "";
    driver.on("error", reject).on("exit", () => reject(new Error(`chromedriver: ${printed}`)));
    driver.stdout.on("data", (chunk) => {
      const port = (printed += chunk).match(/successfully on port (\d+)/)?.[1];
      if (port) resolve(port);
    });
  });
}

export class Browser {
  static async start() {
    const browser = new Browser();
    browser.driver = spawn("chromedriver", ["--port=0"], { stdio: ["ignore", "pipe", "ignore"] });
    process.on("exit", () => browser.driver.kill());
    browser.address = `http://127.0.0.1:${await portOf(browser.driver)}/session`;
    const { sessionId } = await browser.call("", { capabilities: { alwaysMatch: {
      "goog:chromeOptions": { args: FLAGS, binary: process.env.CHROMIUM },
      "goog:loggingPrefs": { browser: "SEVERE" } } } });
    browser.address += `/${sessionId}`;
    return browser;
  }

  async stop() {
    await fetch(this.address, { method: "DELETE" });
    this.driver.kill();
  }

  async call(path, body = {}) {
    const response = await fetch(this.address + path, { method: "POST", body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.message}`);
    return value;
  }

  devtools(cmd, params) {
    return this.call("/goog/cdp/execute", { cmd, params });
  }

  // Runs a function in the page.
  run(action, ...args) {
    return this.call("/execute/sync", { script: `return (${action})(...arguments)`, args });
  }

  async until(condition, ...args) {
    for (let tries = 0; !await this.run(condition, ...args); tries++) {
      if (tries === 1200) throw new Error(`never ${condition}: ${await this.errors()}`);
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }

  async open(file, { hash = "", width = 1400 } = {}) {
    await this.call("/url", { url: "about:blank" });
    await this.devtools("Emulation.setDeviceMetricsOverride",
      { width, height: 900, deviceScaleFactor: 1, mobile: false });
    await this.call("/url", { url: pathToFileURL(file) + hash });
    await this.until(() => !document.querySelector("main").hidden);
  }

  // What the page has thrown or been refused since the last call.
  async errors() {
    return (await this.call("/se/log", { type: "browser" })).map(({ message }) => message);
  }

  texts(selector) {
    return this.run((it) => [...document.querySelectorAll(it)].map((node) => node.innerText), selector);
  }

  async text(selector) {
    return (await this.texts(selector))[0];
  }

  // The cells of a table's body.
  rows(selector) {
    return this.run((it) => [...document.querySelectorAll(`${it} tbody tr`)]
      .map((row) => [...row.cells].map((cell) => cell.textContent)), selector);
  }

  // Scrolls to the element, or to the first with this text, and gives its place in the window.
  box(selector, text = null) {
    return this.run((it, wanted) => {
      const node = [...document.querySelectorAll(it)]
        .find(({ textContent }) => wanted === null || textContent === wanted);
      node.scrollIntoView({ block: "center", inline: "center" });
      return node.getBoundingClientRect().toJSON();
    }, selector, text);
  }

  // Each step is a point to move to, "down" or "up".
  pointer(...steps) {
    const actions = steps.map((step) => step === "down" ? { type: "pointerDown", button: 0 }
      : step === "up" ? { type: "pointerUp", button: 0 }
        : { type: "pointerMove", duration: 0, x: Math.round(step.x), y: Math.round(step.y) });
    return this.call("/actions", { actions: [{ type: "pointer", id: "mouse", actions }] });
  }

  async click(selector, text) {
    const { x, y, width, height } = await this.box(selector, text);
    await this.pointer({ x: x + width / 2, y: y + height / 2 }, "down", "up");
  }

  type(keys) {
    const actions = [...keys].flatMap((value) => [{ type: "keyDown", value }, { type: "keyUp", value }]);
    return this.call("/actions", { actions: [{ type: "key", id: "keys", actions }] });
  }

  async typeIn(selector, keys) {
    await this.run((it) => {
      document.querySelector(it).focus({ preventScroll: true });
      document.querySelector(it).select?.();
    }, selector);
    await this.type(keys);
  }
}
