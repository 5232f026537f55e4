// Requests that are malformed or out of place. Each gets an error reply, and the session goes on.
import assert from "node:assert/strict";
import { once } from "node:events";

import { session } from "./session.mjs";

const LIMIT = 1024 * 1024;

function framed(body) {
  const bytes = Buffer.from(body);
  return Buffer.concat([Buffer.from(`Content-Length: ${bytes.length}\r\n\r\n`), bytes]);
}

function request(fields) {
  return framed(JSON.stringify({ type: "request", seq: 9000, command: "threads", ...fields }));
}

/** The client drops a response that it has not asked for, so this reads the stream itself. */
async function replyTo(s, bytes) {
  const data = once(s.process.stdout, "data");
  s.process.stdin.write(bytes);
  return JSON.parse((await data).toString().split("\r\n\r\n")[1]);
}

const MALFORMED = [
  [framed(""), 0, /not JSON/],
  [framed('{"seq": 9000, "command":'), 9000, /not JSON/],
  [framed([0x22, 0xff, 0x22]), 0, /not JSON/],
  [framed("[".repeat(500_000)), 0, /not JSON/],
  [framed("[]"), 0, /must be an object/],
  [request({ seq: "1" }), 0, /'seq' must be an integer/],
  [request({ command: 3 }), 9000, /'command' must be a string/],
  [request({ command: "\ud800" }), 9000, /surrogate/],
  [request({ command: "fly" }), 9000, /'fly' is not supported/],
  [request({ type: "event" }), 9000, /'type'/],
  [request({ arguments: [] }), 9000, /'arguments' must be an object/],
  [request({ command: "x".repeat(3 * LIMIT) }), 9000, /over 1048576 bytes/],
  ["Content-Length: -1\r\n\r\n", 0, /Content-Length/],
  ["Content-Type: text\r\n\r\n", 0, /Content-Length/],
  ["x".repeat(5000), 0, /header is over 4096 bytes/],
];

for (const when of ["before the launch", "while running", "while stopped"]) {
  session(`malformed messages get error replies ${when}`, "while True: pass", async (s) => {
    if (when !== "before the launch") await s.start({ stopOnEntry: when === "while stopped" });
    if (when === "while stopped") await s.stop();
    for (const [bytes, seq, problem] of MALFORMED) {
      const reply = await replyTo(s, bytes);
      assert.deepEqual([reply.type, reply.success, reply.request_seq], ["response", false, seq]);
      assert.match(reply.message, problem);
      assert.equal((await s.ask("threads")).threads.length, 1);
    }
  });
}

session("a request may be as long as the limit", "", async (s) => {
  const body = JSON.stringify({ type: "request", seq: 9000, command: "threads" });
  assert.equal((await replyTo(s, framed(body.padEnd(LIMIT)))).success, true);
  assert.equal((await replyTo(s, framed(body.padEnd(LIMIT + 1)))).success, false);
});

session(
  "half a request does not hold up the script",
  "import time\nwhile True: print('tick'); time.sleep(0.02)",
  async (s) => {
    await s.start();
    const bytes = request({ command: "pause" });
    s.process.stdin.write(bytes.subarray(0, 30));
    await s.printed(s.output.stdout + "tick\n".repeat(3));
    s.process.stdin.write(bytes.subarray(30));
    assert.match(await s.stop(), /^pause/);
  },
);

session("wrong arguments get error replies", "x = 1", async (s) => {
  for (const command of ["continue", "next", "stackTrace", "pause"]) {
    await assert.rejects(s.ask(command, { threadId: 1 }), /not (stopped|running)/);
  }
  await s.start({ stopOnEntry: true });
  await s.stop();
  const source = { path: s.path("main.py") };
  for (const [command, args, problem] of [
    ["setBreakpoints", {}, /'source' must be an object/],
    ["setBreakpoints", { source, breakpoints: [1] }, /a breakpoint must be an object/],
    ["setBreakpoints", { source, breakpoints: [{ line: true }] }, /'line' must be an integer/],
    ["setExceptionBreakpoints", { filters: "raised" }, /'filters' must be an array/],
    ["stackTrace", { threadId: 7 }, /no thread 7/],
    ["stackTrace", { threadId: 1, levels: -1 }, /negative/],
    ["next", { threadId: 7 }, /no thread 7/],
    ["scopes", { frameId: 2 ** 60 }, /not a valid reference/],
    ["variables", { variablesReference: s.frames[0].id }, /not a valid reference/],
    ["evaluate", {}, /'expression' must be a string/],
  ]) {
    await assert.rejects(s.ask(command, args), problem);
  }
  assert.equal(await s.go(), "exit 0");
});
