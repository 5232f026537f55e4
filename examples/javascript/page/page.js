// Compiles as you type, and runs on request. Text only ever reaches the page as text nodes.
import { loadCompiler, MpyError } from "../src/compiler.js";
import { createVM } from "../src/vm.js";

const PATH = "main.py";
const LIMITS = { heapLimit: 64 << 20, stepLimit: 500_000_000 };
const LONGEST_OUTPUT = 100_000;

const page = Object.fromEntries([...document.querySelectorAll("[id]")].map((e) => [e.id, e]));
let compiler;
let mpy;
let running;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Marks the columns at fault, or else the whole line. */
function markError({ line, column, endColumn }) {
  const lines = page.source.value.split("\n");
  const characters = [...(lines[line - 1] ?? "")];
  const start = Math.max(column - 1, 0);
  const end = column === 0 ? characters.length : Math.max(endColumn - 1, column);
  page.marks.replaceChildren(
    [...lines.slice(0, line - 1), characters.slice(0, start).join("")].join("\n"),
    element("mark", {}, characters.slice(start, end).join("") || " "),
    [characters.slice(end).join(""), ...lines.slice(line), "\n"].join("\n"),
  );
  followScrolling();
}

function followScrolling() {
  page.marks.scrollTo(page.source.scrollLeft, page.source.scrollTop);
}

function showProblem(error, place = error) {
  const where = place.line ? `Line ${place.line}: ` : "";
  page.problem.textContent = where + [error.kind, error.message].filter(Boolean).join(": ");
  if (place.line) markError({ column: 0, ...place });
}

function clearProblem() {
  page.problem.replaceChildren();
  page.marks.replaceChildren();
}

function showModule() {
  const { size, sizes } = mpy ? compiler.inspect(mpy) : { size: "", sizes: {} };
  const row = ([part, bytes]) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, part.replace("_", " ")),
      element("td", {}, String(bytes)),
      element("td", {}, element("meter", { max: size, value: bytes, ariaLabel: part })),
    );
  page.size.textContent = size;
  page.sizes.replaceChildren(
    ...Object.entries(sizes)
      .filter(([, bytes]) => bytes !== 0)
      .map(row),
  );
  page.disassembly.textContent = mpy ? compiler.disassemble(mpy) : "";
  page.download.disabled = !mpy;
}

function compile() {
  const arch = page.arch.value;
  const options = { path: PATH, arch, emit: arch === "none" ? "bytecode" : "native" };
  clearProblem();
  try {
    mpy = compiler.compile(page.source.value, options);
  } catch (error) {
    mpy = undefined;
    showProblem(error);
  }
  showModule();
}

/** Returns a function that adds to the output, which is painted at most once a frame. */
function startOutput() {
  let [text, isPending] = ["", false];
  page.output.replaceChildren();
  const paint = () => {
    isPending = false;
    page.output.textContent = text = text.slice(-LONGEST_OUTPUT);
    page.output.scrollTop = page.output.scrollHeight;
  };
  return (more) => {
    text = (text.length > 2 * LONGEST_OUTPUT ? text.slice(-LONGEST_OUTPUT) : text) + more;
    if (!isPending) requestAnimationFrame(paint);
    isPending = true;
  };
}

function setRunning(controller) {
  running = controller;
  page.run.disabled = Boolean(running);
  page.stop.disabled = !running;
}

async function run() {
  const [source, write] = [page.source.value, startOutput()];
  let vm;
  setRunning(new AbortController());
  compile();
  try {
    vm = await createVM({ ...LIMITS, stdout: write, stderr: write, clock: true, entropy: true });
    await vm.runAsync(source, { path: PATH, signal: running.signal });
  } catch (error) {
    write(running.signal.aborted ? "Stopped.\n" : (error.report ?? `${error}\n`));
    const frame = error instanceof MpyError && error.frames.findLast(({ file }) => file === PATH);
    if (frame && source === page.source.value) showProblem(error, frame);
  }
  vm?.close();
  setRunning(undefined);
}

function download() {
  const href = URL.createObjectURL(new Blob([mpy]));
  element("a", { href, download: "main.mpy" }).click();
  URL.revokeObjectURL(href);
}

try {
  compiler = await loadCompiler();
  page.source.addEventListener("input", compile);
  page.source.addEventListener("scroll", followScrolling);
  page.arch.addEventListener("change", compile);
  page.run.addEventListener("click", run);
  page.stop.addEventListener("click", () => running.abort());
  page.download.addEventListener("click", download);
  compile();
  setRunning(undefined);
} catch (error) {
  showProblem(error);
}
