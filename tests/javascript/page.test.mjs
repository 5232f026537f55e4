// Drives the page in Chromium, which is on PATH or named by CHROMIUM.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { delimiter, extname, join } from "node:path";
import { after, before, test } from "node:test";

import { load, PACKAGE, TOOLS } from "./support.mjs";

const { chromium } = createRequire(`${TOOLS}/`)("playwright-core");
const compiler = await (await load("compiler")).loadCompiler();
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
const PATIENCE = 180_000;

const server = createServer((request, response) => {
  const path = PACKAGE + new URL(request.url, "http://localhost").pathname;
  if (!existsSync(path)) return response.writeHead(404).end();
  response.setHeader("content-type", TYPES[extname(path)] ?? "application/wasm");
  response.end(readFileSync(path));
});
const pageErrors = [];
let browser;
let page;

before(async () => {
  await once(server.listen(0, "127.0.0.1"), "listening");
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert.ok(executablePath, "chromium is not on PATH");
  browser = await chromium.launch({ executablePath, args: ["--disable-gpu"], timeout: PATIENCE });
  page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE);
  page.on("pageerror", (error) => pageErrors.push(error));
  await page.goto(`http://127.0.0.1:${server.address().port}/page/index.html`);
  await page.waitForSelector("#run:enabled");
});

after(async () => {
  await browser?.close();
  server.close();
  assert.deepEqual(pageErrors, []);
});

async function run(source, lastWords) {
  if (source) await page.fill("#source", source);
  await page.click("#run");
  await page.locator("#output", { hasText: lastWords }).waitFor();
  return page.textContent("#output");
}

test("it opens with a program, its disassembly and its sizes, and runs it", async () => {
  assert.match(await page.textContent("#disassembly"), /MAKE_FUNCTION/);
  const sizes = await page.locator("#sizes td:nth-child(2)").allTextContents();
  assert.equal(
    sizes.reduce((sum, size) => sum + Number(size), 0),
    Number(await page.textContent("#size")),
  );
  assert.match(await run(undefined, "]"), /^Primes: \[2, 3, 5, .* 37\]\n$/);
});

test("errors are marked in place", async () => {
  await page.fill("#source", "x = 1\ny = '😀' + $ + 2\n");
  assert.match(await page.textContent("#problem"), /^Line 2: SyntaxError/);
  assert.equal(await page.textContent("#marks mark"), "$");
  assert.ok(await page.isDisabled("#download"));
  await run("x = 0\ny = 1 / x\n", "ZeroDivisionError");
  assert.equal(await page.textContent("#marks mark"), "y = 1 / x");
});

test("markup in a program stays text", async () => {
  const output = await run("print('<i>one</i>')\nraise ValueError('<i>two</i>')", "ValueError");
  assert.match(output, /<i>one<\/i>[^]*<i>two<\/i>/);
  assert.match(await page.textContent("#disassembly"), /<i>one<\/i>/);
  assert.equal(await page.locator("i").count(), 0);
});

test("a program that never ends can be stopped", async () => {
  await run("import time\nprint('going')\nwhile True: time.sleep(0.01)", "going");
  await page.click("#stop");
  await page.locator("#output", { hasText: "Stopped." }).waitFor();
  assert.ok(await page.isEnabled("#run"));
});

test("the download is the module for the chosen board", async () => {
  await page.fill("#source", "print(1)");
  await page.selectOption("#arch", "armv6m");
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  const expected = compiler.compile("print(1)", {
    path: "main.py",
    emit: "native",
    arch: "armv6m",
  });
  assert.equal(download.suggestedFilename(), "main.mpy");
  assert.deepEqual(readFileSync(await download.path()), Buffer.from(expected));
});
