// Compares the npm package with MicroPython's WebAssembly build and Pyodide, and prints Markdown:
//
//     npm install --prefix RIVALS pyodide @micropython/micropython-webassembly-pyscript
//     node tests/bench/javascript.mjs BUILD/examples/javascript RIVALS [ROUNDS [PROGRAM.py...]]
//
// Each run is a new process, and its output is checked. The best processor time counts, with that
// of the engine's compiler threads. Starting is timed apart. A ratio above 1 favours libmpy.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

const SELF = fileURLToPath(import.meta.url);
const HEAP = 256 << 20;
const [ours, rivals] = process.argv.slice(2, 4).map((folder) => resolve(folder));
const micropython = `${rivals}/node_modules/@micropython/micropython-webassembly-pyscript`;
const pyodide = `${rivals}/node_modules/pyodide`;
const load = (path) => import(pathToFileURL(path));
const within = (folder, names) => names.map((name) => `${folder}/${name}`);
const endingIn = (folder, end) =>
  within(
    folder,
    readdirSync(folder).filter((n) => n.endsWith(end)),
  );

// The files that a page downloads, and how to start it. That gives a function that runs source.
const ENGINES = {
  libmpy: {
    files: [`${ours}/vm.wasm`, ...endingIn(`${ours}/src`, ".js")],
    async start(stdout) {
      const vm = await (await load(`${ours}/src/vm.js`)).createVM({ heapLimit: HEAP, stdout });
      return (source) => vm.run(source);
    },
  },
  MicroPython: {
    files: within(micropython, ["micropython.mjs", "micropython.wasm"]),
    async start(write) {
      const { loadMicroPython } = await load(`${micropython}/micropython.mjs`);
      const python = await loadMicroPython({
        heapsize: HEAP,
        stdout: (line) => write(`${line}\n`),
      });
      return (source) => python.runPython(source);
    },
  },
  Pyodide: {
    files: within(pyodide, [
      "pyodide.mjs",
      "pyodide.asm.mjs",
      "pyodide.asm.wasm",
      "python_stdlib.zip",
    ]),
    async start(write) {
      const { loadPyodide } = await load(`${pyodide}/pyodide.mjs`);
      const python = await loadPyodide({ stdout: (line) => write(`${line}\n`) });
      return (source) => python.runPython(source);
    },
  },
};
const NAMES = Object.keys(ENGINES);

async function timed(work) {
  const before = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(before);
  return [(user + system) / 1000, result];
}

async function runHere(name, program) {
  let output = "";
  const [start, run] = await timed(() => ENGINES[name].start((text) => (output += text)));
  const [time] = await timed(() => run(readFileSync(program, "utf8")));
  console.log(JSON.stringify({ start, time, output }));
}

/** A rival that fails has no time. */
function runApart(name, program) {
  try {
    const command = [SELF, ours, rivals, "--one", name, program];
    const sample = JSON.parse(execFileSync(process.execPath, command, { stdio: "pipe" }));
    if (sample.output === readFileSync(program.replace(/py$/, "exp"), "utf8")) return sample;
    throw new Error(`${name} prints something else for ${program}`);
  } catch (error) {
    if (name === "libmpy") throw error;
    return { start: Infinity, time: Infinity };
  }
}

const printRow = (...cells) => console.log(`| ${cells.join(" | ")} |`);
const ratiosOf = ([own, ...others]) => others.map((other) => other / own);
const shown = (digits) => (figure) => (Number.isFinite(figure) ? figure.toFixed(digits) : "fails");

function printFigures(title, figures) {
  printRow(title, ...figures.map(shown(0)), ...ratiosOf(figures).map(shown(2)));
}

function printSizes(title, sizeOf) {
  const total = (files) => files.reduce((sum, file) => sum + sizeOf(readFileSync(file)), 0);
  printFigures(
    title,
    NAMES.map((name) => total(ENGINES[name].files) / 1000),
  );
}

function geometricMean(ratios) {
  const logarithms = ratios.filter(Number.isFinite).map(Math.log);
  return Math.exp(logarithms.reduce((a, b) => a + b) / logarithms.length);
}

function allPrograms() {
  const expected = [".", "apps"].flatMap((folder) => endingIn(resolve(SELF, "..", folder), ".exp"));
  return expected.map((path) => path.replace(/exp$/, "py"));
}

function compare(rounds, programs) {
  const [samples, ratios] = [[], []];
  const best = (rows, key) => NAMES.map((_, i) => Math.min(...rows.map((row) => row[i][key])));
  printRow("", ...NAMES, ...NAMES.slice(1).map((name) => `${name} / libmpy`));
  console.log(`|---|${"---:|".repeat(2 * NAMES.length - 1)}`);
  for (const program of programs) {
    const rows = Array.from({ length: rounds }, () => NAMES.map((name) => runApart(name, program)));
    samples.push(...rows);
    ratios.push(ratiosOf(best(rows, "time")));
    printFigures(`${basename(program, ".py")}, ms`, best(rows, "time"));
  }
  const means = NAMES.slice(1).map((_, i) => geometricMean(ratios.map((row) => row[i])));
  printRow("Geometric mean", ...NAMES.map(() => ""), ...means.map(shown(2)));
  printFigures("Starting, ms", best(samples, "start"));
  printSizes("Size, kB", (bytes) => bytes.length);
  printSizes("With gzip, kB", (bytes) => gzipSync(bytes).length);
}

const [rounds = "3", ...rest] = process.argv.slice(4);
if (rounds === "--one") await runHere(...rest);
else compare(Number(rounds), rest.length === 0 ? allPrograms() : rest);
