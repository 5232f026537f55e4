import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { test } from "node:test";
import { setTimeout as delay } from "node:timers/promises";

import { load, TOP } from "./support.mjs";

const { blocking, createVM, MpyError, PyObject } = await load("vm");
const compiler = await (await load("compiler")).loadCompiler();

async function printingVM(options) {
  const pieces = [];
  const vm = await createVM({ stdout: (text) => pieces.push(text), ...options });
  return [vm, () => pieces.splice(0).join("")];
}

test("it runs source and .mpy files", async () => {
  const [vm, printed] = await printingVM({ stdin: "wörld\n" });
  vm.run("print('héllo', input())");
  vm.run(compiler.compile("print(2 ** 100)"));
  assert.equal(printed(), "héllo wörld\n1267650600228229401496703205376\n");
  assert.throws(() => vm.run(new Uint8Array([77, 6, 0])), { status: "damaged" });
});

test("it has the modules that stand on other libraries", async () => {
  const vm = await createVM({ dialect: "python" });
  vm.run("import hashlib, re, zlib");
  assert.deepEqual(vm.eval("re.findall(r'(?i)é\\w+', 'Été, éclair')"), ["Été", "éclair"]);
  assert.equal(vm.eval("zlib.decompress(zlib.compress(b'ab' * 500)) == b'ab' * 500"), true);
  assert.equal(vm.eval("hashlib.md5(b'').hexdigest()"), "d41d8cd98f00b204e9800998ecf8427e");
});

test("by default the console gets lines, and what is left at the end", async (t) => {
  const log = t.mock.method(console, "log", () => {});
  (await createVM()).run("print('a', 1)\nprint()\nprint('%s', end='')");
  assert.deepEqual(
    log.mock.calls.map((call) => call.arguments),
    [["a 1"], [""], ["%s"]],
  );
});

for (const gcStress of [false, true]) {
  test(`values go both ways${gcStress ? ", with a collection at every allocation" : ""}`, async () => {
    const vm = await createVM({ gcStress });
    vm.run("def same(x): return x");
    for (const [value, repr] of [
      [[null, true, false, 0, -1, 300, -70000], "[None, True, False, 0, -1, 300, -70000]"],
      [
        [2 ** 53 - 1, 1 - 2 ** 53, 2 ** 53],
        "[9007199254740991, -9007199254740991, 9007199254740992.0]",
      ],
      [[0.5, -0, Infinity, NaN], "[0.5, -0.0, inf, nan]"],
      [[2n ** 53n, -(2n ** 64n) - 1n], "[9007199254740992, -18446744073709551617]"],
      [["", "a\0é😀", new Uint8Array([0, 255])], String.raw`['', 'a\x00é😀', b'\x00\xff']`],
      [{ a: [[1], []], b: new Set([2]) }, "{'a': [[1], []], 'b': {2}}"],
      [new Map([[[1, 2], "x"]]), "{(1, 2): 'x'}"],
      [JSON.parse('{"__proto__": 1}'), "{'__proto__': 1}"],
    ]) {
      assert.equal(vm.call("repr", value), repr);
      assert.deepEqual(vm.call("same", value), value);
    }
    assert.equal(vm.call("same", "\ufeffx"), "\ufeffx");
    const copies = [[1], new Uint8Array([97]), new Set([3]), [1, 2], null];
    assert.deepEqual(vm.eval("(1,), bytearray(b'a'), frozenset([3]), 1 + 2j, None"), copies);
  });
}

test("values that cannot be copied are refused", async () => {
  const vm = await createVM({ copyLimit: 1 << 20 });
  const cycle = [];
  cycle.push(cycle);
  assert.throws(() => vm.set("x", cycle), RangeError);
  assert.throws(() => vm.set("x", new Date()), /no value for \[object Date\]/);
  vm.run("cycle = []\ncycle.append(cycle)\nbomb = []\nfor i in range(60): bomb = [bomb, bomb]");
  for (const name of ["cycle", "bomb"]) assert.throws(() => vm.get(name), { status: "range" });
});

test("other objects are held", async () => {
  const [vm, other] = [await createVM(), await createVM()];
  vm.run("class Counter:\n def add(self, n): self.total += n\n def __str__(self): return 'one'");
  const counter = vm.call("Counter");
  assert.ok(counter instanceof PyObject);
  counter.set("total", 2);
  counter.get("add").call(3);
  assert.deepEqual([vm.call("getattr", counter, "total"), `${counter}`], [5, "one"]);
  assert.throws(() => other.set("x", counter), /another VM/);
  counter.release();
  assert.throws(() => counter.get("total"), /released/);
});

test("an exception has its traceback, and the VM goes on", async () => {
  const vm = await createVM();
  const frames = [
    { file: "a.py", function: "<module>", line: 3 },
    { file: "a.py", function: "f", line: 2 },
  ];
  const run = () => vm.run("def f():\n  1 // 0\nf()", { path: "a.py" });
  assert.throws(run, { status: "raised", kind: "ZeroDivisionError", line: 2, frames });
  assert.throws(() => vm.run("raise SystemExit(3)"), { status: "exit", exitCode: 3 });
  assert.equal(vm.eval("6 * 7"), 42);
});

test("each call has the whole step limit, and cannot catch its end", async () => {
  const vm = await createVM({ stepLimit: 100_000 });
  const forever = "while True:\n try:\n  while True: pass\n except BaseException: pass";
  assert.throws(() => vm.run(forever), { status: "steps" });
  await assert.rejects(vm.runAsync(forever), { status: "steps" });
  for (let i = 0; i < 5; i++) vm.run("for i in range(60000): pass");
  vm.set("again", () => vm.run("for i in range(60000): pass"));
  assert.throws(() => vm.run("again(); again()"), { status: "steps" });
  await assert.rejects(createVM({ steplimit: 1 }), /no option/);
});

test("the heap limit holds within one call, and garbage does not count", async () => {
  const vm = await createVM({ heapLimit: 256 << 10 });
  assert.equal(vm.eval("sum(len(str(i) * 1000) for i in range(10000))"), 38_890_000);
  assert.throws(() => vm.eval("[[i] for i in range(10 ** 6)]"), { status: "memory" });
  assert.ok(vm.heapUsed <= 256 << 10);
  assert.equal(vm.eval("len([0] * 1000)"), 1000);
});

test("recursion in C ends in an exception, and not the engine's stack overflow", async () => {
  const vm = await createVM({ dialect: "python" });
  vm.set("through_host", (func) => func.call());
  vm.run("deep = []\nfor i in range(100000): deep = [deep]\nimport json");
  vm.run("def by_key(x): sorted([1], key=by_key)\ndef by_host(): through_host(by_host)");
  const sources = [
    "repr(deep)",
    "json.dumps(deep)",
    "json.loads('[' * 99999)",
    "by_key(0)",
    "by_host()",
  ];
  for (const source of sources)
    assert.throws(() => vm.run(source), { kind: "RecursionError" }, source);
});

test("the clock, entropy and files are absent until they are given", async () => {
  const [bare, vm] = [await createVM(), await createVM({ clock: true, entropy: true })];
  for (const source of [
    "import time; time.time()",
    "import os; os.urandom(1)",
    "open('/x', 'w')",
  ]) {
    assert.throws(() => bare.run(source), { status: "raised" }, source);
  }
  vm.run("import os, time\ntime.sleep(0.001)");
  assert.ok(Math.abs(vm.eval("time.time()") - Date.now() / 1000) < 600);
  assert.notDeepEqual(vm.eval("os.urandom(1000)"), vm.eval("os.urandom(1000)"));
});

test("scripts import from files, images and modules of the host's", async () => {
  const vm = await createVM();
  vm.addFile("first.py", "a = 1");
  vm.mountImage("/rom", compiler.buildImage({ "second.mpy": compiler.compile("b = 2") }));
  vm.addPath("/rom");
  vm.defineModule("third", { c: 3, twice: (x) => 2 * x });
  vm.mountMemory("/tmp", 4096);
  vm.run("import first, second, third\nwith open('/tmp/f', 'w') as f: f.write('text')");
  const values = vm.eval("first.a, second.b, third.twice(third.c), open('/tmp/f').read()");
  assert.deepEqual(values, [1, 2, 6, "text"]);
});

test("host functions get arguments and keywords, and their errors are exceptions", async () => {
  const vm = await createVM({ gcStress: true });
  vm.set("echo", (...values) => values);
  assert.deepEqual(vm.eval("echo(1, 'a', k=[2])"), [1, "a", { k: [2] }]);
  vm.run("def caught(f):\n try: f()\n except Exception as e: return type(e).__name__, str(e)");
  const caught = (error) =>
    vm.call("caught", () => {
      throw error;
    });
  assert.deepEqual(caught(new Error("no")), ["RuntimeError", "no"]);
  assert.deepEqual(caught(new RangeError("far")), ["ValueError", "far"]);
  assert.deepEqual(caught(new MpyError("OSError", "gone")), ["OSError", "gone"]);
  assert.deepEqual(caught(new MpyError("Unheard", "of")), ["RuntimeError", "of"]);
  vm.run("class Own(Exception): pass\ndef fail(): raise Own('mine')");
  assert.deepEqual(
    vm.call("caught", () => vm.call("fail")),
    ["Own", "mine"],
  );
});

test("a promise is an awaitable, and several can be pending", async () => {
  const vm = await createVM();
  const pending = [];
  vm.set(
    "fetch",
    (name) =>
      new Promise((resolve) => {
        if (pending.push(() => resolve(name.toUpperCase())) === 2)
          pending.forEach((answer) => answer());
      }),
  );
  vm.set("refuse", () => Promise.reject(new TypeError("refused")));
  await vm.runAsync("import asyncio\nboth = await asyncio.gather(fetch('a'), fetch('b'))");
  assert.deepEqual(vm.get("both"), ["A", "B"]);
  await assert.rejects(vm.runAsync("await refuse()"), { kind: "TypeError", message: "refused" });
});

test("a blocking function is a plain call, in a task only", async () => {
  const vm = await createVM({ gcStress: true });
  vm.set(
    "slow",
    blocking((x) => delay(1, x * 2)),
  );
  vm.run("def total(n): return sum([slow(i) for i in range(n)])");
  assert.deepEqual(
    await Promise.all([vm.callAsync("total", 4), vm.get("total").callAsync(3)]),
    [12, 6],
  );
  assert.throws(() => vm.eval("slow(1)"), MpyError);
});

test("a task sleeps and loops without holding up the event loop", async () => {
  const [vm, printed] = await printingVM({ clock: true });
  setTimeout(() => vm.set("is_set", true), 1);
  await vm.runAsync(
    "import time\nwhile 'is_set' not in globals(): pass\ntime.sleep(0.01)\nprint('on')",
  );
  assert.equal(printed(), "on\n");
});

test("a signal ends a task after its finally clauses, and closing ends them all", async () => {
  const [vm, printed] = await printingVM();
  const controller = new AbortController();
  vm.set("started", () => void setTimeout(() => controller.abort(new Error("enough")), 1));
  const source = "try:\n started()\n while True: pass\nfinally: print('tidy')";
  await assert.rejects(vm.runAsync(source, { signal: controller.signal }), /enough/);
  assert.equal(printed(), "tidy\n");
  vm.set("never", () => new Promise(() => {}));
  const waiting = vm.runAsync("await never()");
  await delay(1);
  vm.close();
  await assert.rejects(waiting, /closed/);
  assert.throws(() => vm.eval("1"), /closed/);
});

// The programs of tests/programs run on mpyrun, which is linked in another way.
test("the package's own module passes programs with a collection at every allocation", async () => {
  const folder = `${TOP}/tests/programs`;
  const sources = readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(".py"))
    .map((path) => [path, readFileSync(`${folder}/${path}`, "utf8")])
    .filter(
      ([, source]) => !/^# (no gcstress|needs|heap)|\b(import|open|__file__)\b/m.test(source),
    );
  assert.ok(sources.length >= 30);
  for (const [path, source] of sources) {
    const dialect = /^# dialect: python$/m.test(source) ? "python" : "micropython";
    const [vm, printed] = await printingVM({ gcStress: true, dialect });
    vm.run(source, { path: basename(path) });
    assert.equal(printed(), readFileSync(`${folder}/${path.replace(/py$/, "exp")}`, "utf8"), path);
  }
});
