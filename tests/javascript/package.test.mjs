import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { test } from "node:test";

import { PACKAGE, TOOLS, TOP } from "./support.mjs";

test("installed from `npm pack` outside the checkout, it type-checks, compiles and runs", (t) => {
  const cwd = mkdtempSync(`${tmpdir()}/libmpy-`);
  t.after(() => rmSync(cwd, { recursive: true }));
  const run = (program, ...words) => execFileSync(program, words, { cwd, encoding: "utf8" });

  writeFileSync(`${cwd}/package.json`, '{ "private": true }');
  const [{ filename }] = JSON.parse(run("npm", "pack", "--json", PACKAGE));
  run("npm", "install", "--offline", "--no-audit", "--no-fund", `./${filename}`);
  copyFileSync(`${TOP}/tests/javascript/usage.mts`, `${cwd}/usage.mts`);
  const options = ["--strict", "--target", "es2023", "--module", "nodenext"];
  run(`${TOOLS}/node_modules/.bin/tsc`, ...options, "usage.mts");
  assert.equal(run(process.execPath, "usage.mjs"), "price\n10\nlooping\nsteps\ntrue\n");
});
