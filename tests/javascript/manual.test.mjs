import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { PACKAGE, TOP } from "./support.mjs";

for (const path of ["doc/javascript.md", "examples/javascript/README.md"]) {
  test(`the examples of ${path} print what their comments say`, () => {
    const examples = [...readFileSync(`${TOP}/${path}`, "utf8").matchAll(/^```js\n([^]*?)^```/gm)];
    assert.notEqual(examples.length, 0);
    for (const [, input] of examples) {
      // Inside the package's folder, its name stands for itself.
      const options = { input, cwd: PACKAGE, encoding: "utf8" };
      const output = execFileSync(process.execPath, ["--input-type=module"], options);
      const promised = [...input.matchAll(/^console\.log.*\/\/ (.*\n)/gm)].map(([, line]) => line);
      assert.ok(output.endsWith(promised.join("")), output);
    }
  });
}
