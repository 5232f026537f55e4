// A session with `mpyrun --dap` in a folder of its own, through the client of VS Code's own tests.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";

const require = createRequire(new URL("../../tools/node/", import.meta.url));
const { DebugClient } = require("@vscode/debugadapter-testsupport");

const TIMEOUT = 120_000;

/** Takes the indentation of the first line off a template literal that opens with a newline. */
function dedent(text) {
  const margin = /^\n */.exec(text);
  return margin ? text.replaceAll(margin[0], "\n").slice(1).trimEnd() + "\n" : text;
}

class Session {
  output = { stdout: "", stderr: "", console: "" };
  #stops = [];
  #wake = () => {};

  constructor(files, options) {
    this.folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "mpyrun-dap-")));
    for (const [name, source] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
      fs.writeFileSync(this.path(name), dedent(source));
    }
    this.process = spawn(process.env.MPYRUN, [...options, "--dap"], { cwd: this.folder });
    this.closed = once(this.process, "close");
    this.complaints = "";
    this.process.stderr.on("data", (data) => (this.complaints += data));
    this.client = new DebugClient("", "", "mpyrun");
    this.client.defaultTimeout = TIMEOUT;
    this.client.connect(this.process.stdout, this.process.stdin);
    this.client.on("output", ({ body }) => (this.output[body.category] += body.output));
    for (const name of ["stopped", "exited"]) {
      this.client.on(name, ({ body }) => {
        this.#stops.push(body);
        this.#wake();
      });
    }
  }

  path(name) {
    return path.join(this.folder, name);
  }

  /** The body of the response. It rejects with the message of an error reply. */
  async ask(command, args) {
    return (await this.client.send(command, args)).body;
  }

  /** Each breakpoint is a line or an object. */
  async breakAt(breakpoints, name = "main.py") {
    const reply = await this.ask("setBreakpoints", {
      source: { path: this.path(name) },
      breakpoints: breakpoints.map((each) => (typeof each === "number" ? { line: each } : each)),
    });
    return reply.breakpoints;
  }

  /** Launches main.py unless `launch` says otherwise, and stops at `breakpoints` in that file. */
  async start({ breakpoints, filters, ...launch } = {}) {
    await this.client.initializeRequest();
    await this.ask("launch", launch.module ? launch : { program: "main.py", ...launch });
    if (breakpoints) await this.breakAt(breakpoints);
    if (filters) await this.ask("setExceptionBreakpoints", { filters });
    await this.ask("configurationDone");
  }

  /** The body of the next `stopped` or `exited` event. */
  async halt() {
    while (this.#stops.length === 0) await new Promise((resolve) => (this.#wake = resolve));
    return this.#stops.shift();
  }

  /** Waits for a stop, and describes it as "REASON FUNCTION:LINE". */
  async stop() {
    const { reason, threadId, exitCode } = await this.halt();
    if (exitCode !== undefined) return `exit ${exitCode}`;
    this.threadId = threadId;
    this.frames = (await this.ask("stackTrace", { threadId })).stackFrames;
    return `${reason} ${this.frames[0].name}:${this.frames[0].line}`;
  }

  async go(command = "continue") {
    await this.ask(command, { threadId: this.threadId });
    return this.stop();
  }

  async printed(text) {
    while (!this.output.stdout.includes(text)) await once(this.client, "output");
  }

  evaluate(expression, { depth = 0, context = "repl" } = {}) {
    return this.ask("evaluate", { expression, frameId: this.frames[depth].id, context });
  }

  async value(expression, options) {
    return (await this.evaluate(expression, options)).result;
  }

  async scope(name = "Locals", depth = 0) {
    const { scopes } = await this.ask("scopes", { frameId: this.frames[depth].id });
    return scopes.find((each) => each.name === name);
  }

  async children({ variablesReference }, page = {}) {
    return (await this.ask("variables", { variablesReference, ...page })).variables;
  }

  /** The children of a scope or variable, as an object from their names to their values. */
  async values(parent, page) {
    const children = await this.children(parent, page);
    return Object.fromEntries(children.map((each) => [each.name, each.value]));
  }

  async set({ variablesReference }, name, value) {
    return (await this.ask("setVariable", { variablesReference, name, value })).value;
  }

  /** Every session must end cleanly, wherever its script is. */
  async close() {
    if (this.process.stdin.writable) await this.ask("disconnect");
    assert.deepEqual([...(await this.closed), this.complaints], [0, null, ""]);
  }
}

/** Defines a test. `files` is the source of main.py, or an object from paths to sources. */
export function session(title, files, body, options = []) {
  test(title, { timeout: TIMEOUT }, async (context) => {
    const s = new Session(typeof files === "string" ? { "main.py": files } : files, options);
    context.after(() => {
      s.process.kill("SIGKILL");
      fs.rmSync(s.folder, { recursive: true });
    });
    const crash = s.closed.then(([status]) => status === 0 || assert.fail(s.complaints));
    await Promise.all([crash, body(s).then(() => s.close())]);
  });
}

/** The same test in each dialect, which `body` gets as its second argument. */
export function sessionInBothDialects(title, files, body) {
  for (const dialect of ["micropython", "python"]) {
    session(`${title} (${dialect})`, files, (s) => body(s, dialect));
  }
}
