import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { test } from "node:test";

import { load, NATIVE_MPYC, PACKAGE, TOP } from "./support.mjs";

const { loadCompiler, MpyError } = await load("compiler");
const compiler = await loadCompiler();
const SOURCE = "import os\ndef area(width, height):\n    return width * height * 1.5\n";
const ESP32 = 6 | (3 << 8) | (10 << 10);
const RP2040 = 6 | (3 << 8) | (4 << 10);

for (const [flags, options] of [
  [[], {}],
  [["-O3", "-msmall-int-bits=63"], { optLevel: 3, smallIntBits: 63 }],
  [["--dialect=python"], { dialect: "python" }],
  [["--for-libmpy"], { forLibmpy: true }],
  [["-X", "emit=native", "-march=armv7emsp"], { emit: "native", arch: "armv7emsp" }],
  [["--target=517"], { target: 517 }],
]) {
  test(`it writes the bytes of the native mpyc ${flags.join(" ")}`, (t) => {
    const [cwd, output] = [`${TOP}/tests/bench`, mkdtempSync(`${tmpdir()}/libmpy-`)];
    t.after(() => rmSync(output, { recursive: true }));
    const names = readdirSync(cwd).filter((name) => name.endsWith(".exp"));
    assert.ok(names.length > 10);
    for (const path of names.map((name) => name.replace(".exp", ".py"))) {
      execFileSync(NATIVE_MPYC, [...flags, "-o", `${output}/expected.mpy`, path], { cwd });
      const actual = compiler.compile(readFileSync(`${cwd}/${path}`), { ...options, path });
      assert.deepEqual(Buffer.from(actual), readFileSync(`${output}/expected.mpy`), path);
    }
  });
}

test("a BOM and CRLF change nothing", () => {
  const windows = `\ufeff${SOURCE.trimEnd().replaceAll("\n", "\r\n")}`;
  assert.deepEqual(compiler.compile(windows), compiler.compile(SOURCE));
});

test("a syntax error has its place, in code points", () => {
  const compile = () => compiler.compile("x = 1\ny = '😀' + $\n", { path: "é.py" });
  assert.throws(compile, MpyError);
  assert.throws(compile, {
    status: "syntax",
    kind: "SyntaxError",
    file: "é.py",
    line: 2,
    column: 11,
  });
});

test("source that is nested too deeply is an error, and not the engine's stack overflow", () => {
  const depth = 100_000;
  for (const source of [
    "(".repeat(depth),
    `${"-".repeat(depth)}x`,
    `${"lambda:".repeat(depth)}0`,
  ]) {
    assert.throws(() => compiler.compile(source), { status: "syntax" });
  }
  compiler.verify(compiler.compile(`x = ${"[".repeat(100)}${"]".repeat(100)}`));
});

test("bad options are refused", () => {
  assert.throws(() => compiler.compile("", { optlevel: 1 }), /no option optlevel/);
  assert.throws(() => compiler.compile("", { arch: "z80" }), /one of none, x86/);
  assert.throws(() => compiler.compile("", { smallIntBits: 1.5 }), RangeError);
  assert.throws(() => compiler.compile("", { path: "a\0b" }), TypeError);
  assert.throws(() => compiler.compile(7), TypeError);
});

test("inspect and disassemble describe the file", () => {
  const mpy = compiler.compile(SOURCE, { sourceName: "shapes.py" });
  const { source, sizes, imports, code } = compiler.inspect(mpy);
  assert.equal(source, "shapes.py");
  assert.equal(
    Object.values(sizes).reduce((a, b) => a + b),
    mpy.length,
  );
  assert.deepEqual(
    imports.map(({ name }) => name),
    ["os"],
  );
  assert.deepEqual(code.children[0].parameters, ["width", "height"]);
  assert.match(compiler.disassemble(mpy), /IMPORT_NAME.*os/);
});

test("every truncation of a file is refused", () => {
  const mpy = compiler.compile(SOURCE);
  for (let size = 0; size < mpy.length; size++) {
    assert.throws(() => compiler.inspect(mpy.subarray(0, size)), MpyError);
  }
});

test("machine code suits only its own board", () => {
  const mpy = compiler.compile(SOURCE, { emit: "native", target: ESP32 });
  compiler.checkTarget(mpy, ESP32);
  assert.throws(() => compiler.checkTarget(mpy, RP2040), {
    status: "incompatible",
    message: /armv6m/,
  });
});

test("an image holds its files", () => {
  const files = {
    "lib/shapes.mpy": compiler.compile(SOURCE),
    big: new Uint8Array(5 << 20).fill(7),
  };
  const image = compiler.buildImage(files);
  assert.deepEqual(compiler.readImage(image), new Map(Object.entries(files)));
  assert.deepEqual(compiler.buildImage(new Map(Object.entries(files))), image);
  assert.throws(() => compiler.buildImage({ "../x": "" }), { status: "invalid" });
  assert.throws(() => compiler.readImage(image.subarray(0, 100)), { status: "damaged" });
});

test("the module can be given as bytes", async () => {
  const other = await loadCompiler({ wasm: readFileSync(`${PACKAGE}/compiler.wasm`) });
  assert.equal(other.version, JSON.parse(readFileSync(`${PACKAGE}/package.json`)).version);
});
