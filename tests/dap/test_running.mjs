// Launching, output, breakpoints, steps, pausing and ending.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";

import { session } from "./session.mjs";

const SUMS = `
  def add(a, b):
      total = a + b
      return total

  n = 0
  for i in range(6):
      n = add(n, i)
  print(n)`;

session("the client's own recipe reaches a breakpoint", SUMS, async (s) => {
  await s.client.hitBreakpoint(
    { program: s.path("main.py") },
    { path: s.path("main.py"), line: 2 },
  );
});

session(
  "a launch gives the arguments, the directory, the environment and the dialect",
  {
    "app/show.py": `
      import os, sys
      print(sys.argv, os.listdir(), os.getenv("WHO"), sys.implementation.name, repr(sys.stdin.read()))
      sys.exit(7)`,
  },
  async (s) => {
    const args = ["-i", 'é "x"'];
    await s.start({ module: "show", cwd: "app", args, env: { WHO: "me" }, dialect: "python" });
    assert.equal(await s.stop(), "exit 7");
    assert.equal(s.output.stdout, `['show', '-i', 'é "x"'] ['show.py'] me libmpy ''\n`);
  },
);

session(
  "a launch that fails says why, and can be repeated",
  { "main.py": SUMS, "a/b": "" },
  async (s) => {
    for (const [launch, problem] of [
      [{}, /either 'program' or 'module'/],
      [{ program: "main.py", cwd: "a" }, /main.py: No such file/],
      [{ program: "main.py", cwd: "absent" }, /absent: No such file/],
      [{ program: "a" }, /Is a directory/],
      [{ program: "main.py", args: [1] }, /'args' must be a string/],
      [{ program: "main.py", args: ["a\0b"] }, /NUL/],
      [{ program: "main.py", dialect: "ruby" }, /'dialect'/],
    ]) {
      await assert.rejects(s.ask("launch", launch), problem);
    }
    await s.start();
    await assert.rejects(s.ask("launch", { program: "main.py" }), /one program/);
    assert.equal(await s.stop(), "exit 0");
  },
);

session("noDebug stops for nothing", "print(1)\n1 / 0", async (s) => {
  await s.breakAt([1]);
  await s.ask("launch", { program: "main.py", noDebug: true, stopOnEntry: true });
  assert.equal(await s.stop(), "exit 1");
  assert.match(s.output.stderr, /line 2.*ZeroDivisionError/s);
});

session("a syntax error is output", "x = (", async (s) => {
  const [breakpoint] = await s.breakAt([1]);
  assert.deepEqual(
    [breakpoint.verified, /does not compile/.test(breakpoint.message)],
    [false, true],
  );
  await s.start();
  assert.equal(await s.stop(), "exit 1");
  assert.match(s.output.stderr, /SyntaxError/);
});

session(
  "output stays text, and in order",
  String.raw`
    import sys
    print('"\\\0\x1b\u2028😀', end="")
    for byte in "é€".encode():
        sys.stdout.buffer.write(bytes([byte]))
        sys.stdout.flush()
    print("error", end="", file=sys.stderr)
    sys.stdout.buffer.write(b"\xff\r\n\r\nContent-Length: 2\r\n\r\n{}")
    print("€" * 100_000, end="")
    sys.stdout.buffer.write(b"\xe2\x82")
    sys.exit("goodbye")`,
  async (s) => {
    let all = "";
    s.client.on("output", ({ body }) => (all += body.output));
    await s.start();
    assert.equal(await s.stop(), "exit 1");
    const middle = "error\ufffd\r\n\r\nContent-Length: 2\r\n\r\n{}";
    assert.equal(all, `"\\\0\x1b\u2028😀é€${middle}${"€".repeat(100_000)}goodbye\n\ufffd`);
    assert.equal(s.output.stderr, "errorgoodbye\n");
  },
);

session("steps go into, over and out", SUMS, async (s) => {
  await s.start({ stopOnEntry: true });
  const stops = [await s.stop()];
  for (const step of ["next", "next", "next", "stepIn", "next", "stepOut", "next", "next"]) {
    stops.push(await s.go(step));
  }
  const lines = ["<module>:5", "<module>:6", "<module>:7", "add:2", "add:3", "<module>:6"];
  const steps = [...lines, "<module>:7", "<module>:6"].map((each) => `step ${each}`);
  assert.deepEqual(stops, ["entry <module>:1", ...steps]);
  assert.equal(await s.go(), "exit 0");
});

session(
  "a step over an await stays in its coroutine",
  `
  import asyncio
  async def count(name):
      await asyncio.sleep(0.01)
      print(name)
  async def main():
      await asyncio.gather(count("a"), count("b"))
  asyncio.run(main())`,
  async (s) => {
    await s.start({ breakpoints: [{ line: 3, condition: "name == 'b'" }] });
    assert.equal(await s.stop(), "breakpoint count:3");
    assert.ok(s.frames.every((frame) => frame.source.path === s.path("main.py")));
    assert.equal(await s.go("next"), "step count:4");
    assert.deepEqual([await s.value("name"), s.output.stdout], ["'b'", "a\n"]);
  },
);

session("a breakpoint moves down to code, or says why it cannot", SUMS, async (s) => {
  const placed = await s.breakAt([4, 99, { line: 2, hitCondition: "often" }]);
  const summary = placed.map((each) => [each.verified, each.line]);
  assert.deepEqual(summary, [
    [true, 5],
    [false, 99],
    [false, 2],
  ]);
  assert.match((await s.breakAt([1], "absent.py"))[0].message, /No such file/);
  await s.start();
  assert.deepEqual((await s.halt()).hitBreakpointIds, [placed[0].id]);
  await s.breakAt([3]);
  assert.equal(await s.go(), "breakpoint add:3");
  await s.breakAt([]);
  assert.equal(await s.go(), "exit 0");
});

session(
  "a breakpoint is verified once its file exists and is imported",
  `
  with open("made.py", "w") as file: file.write("\\nx = 1\\n")
  import made`,
  async (s) => {
    const [{ id, verified }] = await s.breakAt([1], "made.py");
    const changed = once(s.client, "breakpoint");
    await s.start();
    assert.deepEqual([verified, await s.stop()], [false, "breakpoint <module>:2"]);
    assert.deepEqual((await changed)[0].body.breakpoint, { id, verified: true, line: 2 });
  },
);

for (const [breakpoint, expected] of [
  [{ condition: "b % 2" }, ["1", "3", "5"]],
  [{ hitCondition: "3" }, ["2"]],
  [{ hitCondition: ">= 5" }, ["4", "5"]],
  [{ hitCondition: "%2", condition: "b > 0" }, ["2", "4"]],
]) {
  session(`a breakpoint heeds ${JSON.stringify(breakpoint)}`, SUMS, async (s) => {
    await s.start({ breakpoints: [{ line: 2, ...breakpoint }] });
    const seen = [];
    for (let stop = await s.stop(); stop !== "exit 0"; stop = await s.go()) {
      seen.push(await s.value("b"));
    }
    assert.deepEqual(seen, expected);
  });
}

session("a condition that fails stops, and says so", SUMS, async (s) => {
  await s.start({ breakpoints: [{ line: 2, condition: "all(iter(lambda: 1, 0))" }] });
  assert.equal(await s.stop(), "breakpoint add:2");
  assert.match(s.output.console, /failed: it takes too long/);
});

session("a log point prints, and neither it nor a false condition ends a step", SUMS, async (s) => {
  const logMessage = "}{a}+{ {'b': b}['b'] } {oops} {";
  await s.start({
    breakpoints: [
      5,
      { line: 2, logMessage },
      { line: 3, condition: "0" },
      { line: 7, condition: "0" },
    ],
  });
  await s.stop();
  const stops = [await s.go("next"), await s.go("next"), await s.go("next")];
  assert.deepEqual(stops, ["step <module>:6", "step <module>:7", "step <module>:6"]);
  assert.match(s.output.console, /^}0\+0 <NameError: .*oops.*> {\n$/);
});

session(
  "a file is found however the import and the client spell it",
  {
    "main.py": `
      import os, sys
      sys.path.insert(0, "./lib/../lib")
      import shapes
      os.chdir("lib")
      shapes.area()
      del sys.modules["shapes"]
      sys.path[0] = "../link"
      import shapes
      shapes.area()`,
    "lib/shapes.py": "def area():\n    return 1\n",
  },
  async (s) => {
    fs.symlinkSync("lib", s.path("link"));
    await s.start({ breakpoints: [5] });
    await s.stop();
    await s.breakAt([2], "link/shapes.py");
    assert.deepEqual([await s.go(), await s.go()], ["breakpoint area:2", "breakpoint area:2"]);
    assert.deepEqual(s.frames[0].source, { name: "shapes.py", path: s.path("link/shapes.py") });
  },
);

session("a .mpy file stops in the source beside it", { "app/sums.py": SUMS }, async (s) => {
  execFileSync(process.env.MPYC, ["-g", "sums.py"], { cwd: s.path("app") });
  await s.breakAt([3], "app/sums.py");
  await s.start({ program: "app/sums.mpy" });
  assert.equal(await s.stop(), "breakpoint add:3");
  assert.deepEqual(await s.values(await s.scope()), { a: "0", b: "0", total: "0" });
});

session("lines can be counted from 0", SUMS, async (s) => {
  await s.ask("initialize", { adapterID: "mpyrun", linesStartAt1: false, columnsStartAt1: false });
  await s.breakAt([1]);
  await s.ask("launch", { program: "main.py" });
  await s.ask("configurationDone");
  assert.deepEqual([await s.stop(), s.frames[0].column], ["breakpoint add:1", 0]);
  assert.deepEqual(await s.values(await s.scope()), { a: "0", b: "0" });
});

for (const wait of [
  "while True: pass",
  "time.sleep(1000)",
  "asyncio.run(asyncio.sleep(1000))",
  "select.poll().poll()",
]) {
  const source = `import asyncio, select, time\nprint(end="go")\n${wait}`;
  session(`it can pause in ${wait}`, source, async (s) => {
    await s.start();
    await s.printed("go");
    await assert.rejects(s.ask("stackTrace", { threadId: 1 }), /not stopped/);
    assert.equal((await s.ask("evaluate", { expression: "time.__name__" })).result, "'time'");
    await s.ask("pause", { threadId: 1 });
    assert.match(await s.stop(), /^pause <module>:[23]$/);
    await s.ask("continue", { threadId: 1 });
  });
}

session(
  "each thread has its name and its stack",
  `
  import threading
  def work(job):
      print(job)
  def main():
      worker = threading.Thread(target=work, args=("sweep",), name="sweeper")
      worker.start(); worker.join()
  main()`,
  async (s) => {
    await s.start({ breakpoints: [3] });
    assert.deepEqual([await s.stop(), await s.value("job")], ["breakpoint work:3", "'sweep'"]);
    const threads = [
      { id: 1, name: "MainThread" },
      { id: s.threadId, name: "sweeper" },
    ];
    assert.deepEqual(await s.ask("threads"), { threads });
    const { stackFrames } = await s.ask("stackTrace", { threadId: 1 });
    assert.deepEqual(
      stackFrames.map((frame) => frame.line),
      [6, 7],
    );
    assert.equal(await s.go(), "exit 0");
  },
);

const STUBBORN = `
  while True:
      try:
          print("looping")
          while True: pass
      except KeyboardInterrupt:
          print("declined")`;

session("a script can catch the first terminate, but not the second", STUBBORN, async (s) => {
  await s.start({ breakpoints: [{ line: 4, hitCondition: "1" }], filters: ["raised"] });
  await s.stop();
  await s.ask("terminate");
  await s.printed("declined");
  const terminated = once(s.client, "terminated");
  await s.ask("terminate");
  assert.equal(await s.stop(), "exit 1");
  await terminated;
});

for (const breakpoints of [[], [4]]) {
  session(
    `it ends when the client goes, with breakpoints [${breakpoints}]`,
    STUBBORN,
    async (s) => {
      await s.start({ breakpoints });
      await s.printed("looping");
      s.process.stdin.end();
    },
  );
}

session(
  "the debugger spends none of the script's steps, and coverage works beside it",
  SUMS,
  async (s) => {
    await s.start({ breakpoints: [8] });
    await s.stop();
    assert.equal(await s.value("sum(i for i in range(5000))"), "12497500");
    assert.equal(await s.go(), "exit 0");
    assert.match(fs.readFileSync(s.path("lcov.info"), "utf8"), /^DA:2,6$/m);
  },
  ["-X", "sandbox", "-X", "steps=3000", "-X", "coverage=lcov.info"],
);
