// The stack, variables, evaluating, and exceptions.
import assert from "node:assert/strict";

import { session, sessionInBothDialects } from "./session.mjs";

const SHAPES = `
  class Point:
      kind = "flat"
      def __init__(self): self.x, self.tags = 1, {"a": [2, (3,)], 4: {5}}
      def move(self): pass
      @property
      def double(self): return 2 * self.x
      @property
      def broken(self): raise KeyError
      def __repr__(self): return "Point"
  def show(point, count):
      print(point.x, point.tags, count, limit)
  limit = 9
  show(Point(), 3)`;

sessionInBothDialects("objects and containers expand", SHAPES, async (s, dialect) => {
  await s.start({ breakpoints: [11], dialect });
  await s.stop();
  const [point, count] = await s.children(await s.scope());
  assert.deepEqual([count.value, count.type, count.variablesReference], ["3", "int", 0]);
  const tags = "{'a': [2, (3,)], 4: {5}}";
  const attributes = { broken: "<KeyError>", double: "2", kind: "'flat'", tags, x: "1" };
  assert.deepEqual(await s.values(point), attributes);
  const [list, set] = await s.children((await s.children(point)).find((v) => v.name === "tags"));
  assert.deepEqual(
    [await s.values(list), await s.values(set)],
    [{ 0: "2", 1: "(3,)" }, { 0: "5" }],
  );
  assert.equal((await s.children(list))[1].evaluateName, "point.tags['a'][1]");
  assert.equal((await s.values(await s.scope("Globals"))).limit, "9");
  await s.go();
  await assert.rejects(s.children(point), /not running/);
});

sessionInBothDialects("the script sees what is set", SHAPES, async (s, dialect) => {
  await s.start({ breakpoints: [11], dialect });
  await s.stop();
  const [locals, tags] = [await s.scope(), await s.evaluate("point.tags")];
  const [list] = await s.children(tags);
  assert.equal(await s.set(locals, "count", "count * 2"), "6");
  await s.set(await s.scope("Globals"), "limit", "count + 1");
  await s.set(await s.evaluate("point"), "x", "'é'");
  await s.set(tags, "4", "None");
  await s.set(list, "0", "[]");
  await assert.rejects(s.set(locals, "count", "1 +"), /SyntaxError/);
  await assert.rejects(s.set(locals, "absent", "1"), /no such variable/);
  await assert.rejects(s.set(await s.evaluate("(1,)"), "0", "2"), /TypeError/);
  await s.go();
  assert.equal(s.output.stdout, "é {'a': [[], (3,)], 4: None} 6 7\n");
});

sessionInBothDialects("expressions and statements run in a frame", SHAPES, async (s, dialect) => {
  await s.start({ breakpoints: [6, 11], dialect });
  await s.stop();
  assert.equal(await s.value(" [point.double * n for n in range(count)]"), "[0, 2, 4]");
  await assert.rejects(s.value("count", { depth: 1 }), /NameError/);
  await assert.rejects(s.value("count = 0", { context: "hover" }), /SyntaxError/);
  await assert.rejects(s.value("__import__('sys').exit(3)"), /SystemExit: 3/);
  await assert.rejects(s.value("while True: pass"), /takes too long/);
  await s.value("for _ in 'ab':\n    count += 1\nprint('é', end='')");
  assert.equal(s.output.stdout, "é");
  assert.equal(await s.go(), "exit 0");
  assert.match(s.output.stdout, / 5 9\n$/);
});

session(
  "large containers come in pages",
  `
  from collections import deque
  numbers, text = list(range(100_000)), "x" * 100_000
  squares, queue = {n: n * n for n in range(2500)}, deque(range(2500))
  cycle = [1]; cycle.append(cycle)
  print()
  print()`,
  async (s) => {
    await s.start({ breakpoints: [5] });
    await s.stop();
    const all = Object.fromEntries((await s.children(await s.scope())).map((v) => [v.name, v]));
    assert.equal(all.numbers.indexedVariables, 100_000);
    assert.match(all.numbers.value, /^\[0, 1, .{0,200}, \.\.\.\]$/);
    assert.deepEqual([all.text.value.length, all.cycle.value], [205, "[1, [...]]"]);
    const page = (start) => ({ filter: "indexed", start, count: 2 });
    assert.deepEqual(await s.values(all.numbers, page(99_999)), { 99999: "99999" });
    assert.deepEqual(await s.values(all.squares, page(1200)), { 1200: "1440000", 1201: "1442401" });
    assert.deepEqual(await s.values(all.queue, page(7)), { 7: "7", 8: "8" });
    assert.deepEqual(await s.values(all.numbers, { filter: "named" }), {});
    const more = (await s.children(all.squares)).at(-1);
    const last = await s.children((await s.children(more)).at(-1));
    assert.deepEqual([more.value, last.length, last[0].name], ["1500 more", 500, "2000"]);
    await s.go("next");
    await assert.rejects(s.children(all.numbers), /not a valid reference/);
  },
);

sessionInBothDialects(
  "objects that misbehave cost only their own text",
  String.raw`
  import time
  def stubborn(self):
      while True:
          try: time.sleep(1000)
          except BaseException: pass
  def having(name, **methods): return type(name, (), methods)()
  def leave(self): raise SystemExit
  def main():
      loops = [having("Loops", __repr__=stubborn)] * 5000
      exits = having("Exits", __repr__=leave, slow=property(stubborn), fine=1)
      recurses = having("Recurses", __repr__=lambda self: repr(self))
      surrogate = having("Surrogate", __repr__=lambda self: 'a"' + chr(0xD800))
      print("done")
  main()`,
  async (s, dialect) => {
    await s.start({ breakpoints: [13], filters: ["raised"], dialect });
    await s.stop();
    const [loops, exits, recurses, surrogate] = await s.children(await s.scope());
    assert.match(loops.value, /^\[<Loops, whose repr\(\) failed: it takes too long>, /);
    assert.equal((await s.children(loops)).length, 1001);
    assert.equal(exits.value, "<Exits, whose repr() failed: SystemExit>");
    assert.deepEqual(await s.values(exits), { fine: "1", slow: "<it takes too long>" });
    assert.match(recurses.value, /recursion/);
    assert.equal(surrogate.value, 'a"\\ud800');
    assert.deepEqual([await s.go(), s.output.stdout], ["exit 0", "done\n"]);
  },
);

const FAILS = `
  def parse(text):
      digits = text.strip()
      return int(digits)
  def load(text):
      try:
          return parse(text)
      finally:
          for _ in range(40):
              try: next(iter(()))
              except StopIteration: pass
  try:
      load("a")
  except ValueError as error:
      load(" b ")`;

sessionInBothDialects("an uncaught exception stops with its frames", FAILS, async (s, dialect) => {
  await s.start({ dialect });
  assert.equal(await s.stop(), "exception parse:3");
  assert.deepEqual(
    s.frames.map((frame) => frame.line),
    [3, 6, 14],
  );
  assert.deepEqual(await s.values(await s.scope()), { text: "' b '", digits: "'b'" });
  assert.equal(await s.value("text * 2", { depth: 1 }), "' b  b '");
  const info = await s.ask("exceptionInfo", { threadId: 1 });
  assert.deepEqual([info.exceptionId, info.breakMode], ["ValueError", "unhandled"]);
  assert.match(info.description, /'b'/);
  assert.match(info.details.innerException[0].message, /'a'/);
  assert.match(info.details.stackTrace, /line 14, in <module>.*line 3, in parse\n$/s);
  assert.equal(await s.go("next"), "exit 1");
  assert.match(s.output.stderr, /^Traceback.*ValueError/s);
});

session("a raised exception stops once, where it starts", FAILS, async (s) => {
  await s.start({ filters: ["raised"] });
  assert.deepEqual([await s.stop(), await s.value("text")], ["exception parse:3", "'a'"]);
  assert.equal((await s.ask("exceptionInfo", { threadId: 1 })).breakMode, "always");
  assert.equal(await s.go("next"), "step load:8");
  await assert.rejects(s.ask("exceptionInfo", { threadId: 1 }), /not stopped for an exception/);
  assert.deepEqual([await s.go(), await s.value("text")], ["exception parse:3", "' b '"]);
  assert.equal(await s.go(), "exit 1");
});

session(
  "an exception from a coroutine stops in that coroutine",
  `
  import asyncio
  async def fetch(key):
      await asyncio.sleep(0)
      return {}[key]
  async def main():
      await asyncio.create_task(fetch("k"))
  asyncio.run(main())`,
  async (s) => {
    await s.start();
    assert.deepEqual([await s.stop(), await s.value("key")], ["exception fetch:4", "'k'"]);
    assert.deepEqual(
      s.frames.map((frame) => frame.line),
      [4, 6, 7],
    );
  },
);

session("it stops at the limit of recursion", "def f(n):\n  f(n + 1)\nf(0)", async (s) => {
  await s.start({ filters: ["raised", "uncaught"] });
  for (let stops = 0; stops < 2; stops++) {
    await s.halt();
    const page = await s.ask("stackTrace", { threadId: 1, startFrame: 1, levels: 2 });
    s.frames = page.stackFrames;
    assert.deepEqual([s.frames.length, await s.value("n")], [2, `${page.totalFrames - 3}`]);
    await s.ask("continue", { threadId: 1 });
  }
  assert.equal(await s.stop(), "exit 1");
});

session(
  "it stops while the heap is locked",
  `
  import micropython
  def f(items):
      micropython.heap_lock()
      items[0] = 2
      micropython.heap_unlock()
  f([1])`,
  async (s) => {
    await s.start({ breakpoints: [4] });
    assert.deepEqual([await s.stop(), await s.value("items * 2")], ["breakpoint f:4", "[1, 1]"]);
    assert.equal(await s.go(), "exit 0");
  },
);
