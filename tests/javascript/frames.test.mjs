// tools/wasm/frames.mjs, on small modules that Binaryen's wasm-as assembles.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import { addFrames } from "../../tools/wasm/frames.mjs";

const STACK_BASE = 60_000;
const SECRET = 0x12345678;

function assemble(body) {
  const input = `(module
    (import "host" "collect" (func $collect (result i32)))
    (memory (export "memory") 1)
    (global $sp (mut i32) (i32.const ${STACK_BASE}))
    (tag $failure (param i32))
    (func (export "emscripten_stack_get_current") (result i32) (global.get $sp))
    (func $fail (drop (call $collect)) (throw $failure (i32.const 0)))
    (func $main (export "main") (param $p i32) (result i32) (local $x i32) (local $wide i64) ${body}))`;
  return execFileSync("wasm-as", ["--enable-exception-handling", "-o", "-", "-"], { input });
}

/** Runs `main`, and tells for each collection whether `wanted` was on the stack. */
function run(bytes, wanted) {
  const seen = [];
  const collect = () => {
    const top = exports.emscripten_stack_get_current();
    seen.push(new Int32Array(exports.memory.buffer, top, (STACK_BASE - top) / 4).includes(wanted));
    return 0;
  };
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(bytes), {
    host: { collect },
  });
  const result = exports.main(SECRET);
  assert.equal(exports.emscripten_stack_get_current(), STACK_BASE);
  return { result, seen };
}

const NEXT = "(i32.add (local.get $p) (i32.const 1))";
const COLLECT = "(drop (call $collect))";
const CASES = {
  "a local": `(local.set $x ${NEXT}) ${COLLECT} (local.get $x)`,
  "a 64-bit local": `(local.set $wide (i64.extend_i32_u ${NEXT})) ${COLLECT}
    (i32.wrap_i64 (local.get $wide))`,
  "a parameter that has changed": `(local.set $p ${NEXT}) ${COLLECT} (return (local.get $p))`,
  "an operand": `(i32.add ${NEXT} (call $collect))`,
  "an operand outside the block": `(i32.add ${NEXT} (block (result i32)
    (br_if 0 (call $collect) (local.get $p))))`,
  "the result of a block": `(i32.add (if (result i32) (local.get $p) (then ${NEXT}) (else (i32.const 0)))
    (call $collect))`,
  "a local that only a handler reads": `(local.set $x ${NEXT})
    (local.set $p (global.get $sp)) (try (do (call $fail) (unreachable))
    (catch $failure (drop (pop i32)) (global.set $sp (local.get $p)))) (local.get $x)`,
  "a local that changes in a loop": `(local.set $x (local.get $p)) (loop $again ${COLLECT}
    (if (i32.eq (local.get $x) (local.get $p)) (then (local.set $x ${NEXT}) (br $again)))) (local.get $x)`,
};

for (const [name, body] of Object.entries(CASES)) {
  test(`${name} is on the stack during a call`, () => {
    const plain = assemble(body);
    const [before, after] = [plain, addFrames(plain)].map((bytes) => run(bytes, SECRET + 1));
    assert.deepEqual([before.result, before.seen.at(-1)], [SECRET + 1, false]);
    assert.deepEqual([after.result, after.seen.at(-1)], [SECRET + 1, true]);
  });
}

test("a local that is not read again is not stored", () => {
  const framed = addFrames(assemble(`(local.set $x ${NEXT}) ${COLLECT} (i32.const 0)`));
  assert.deepEqual(run(framed, SECRET + 1).seen, [false]);
});

test("recursion uses the stack", () => {
  const framed = addFrames(
    assemble(`(if (result i32) (i32.lt_u (local.get $p) (i32.const ${SECRET + 100}))
      (then (call $main ${NEXT})) (else (global.get $sp)))`),
    { hasRoots: false },
  );
  assert.ok(run(framed).result < STACK_BASE - 100 * 48);
  assert.equal(addFrames(framed), framed);
});
