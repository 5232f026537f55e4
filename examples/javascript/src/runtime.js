// One instance of a WebAssembly module, and how to call libmpy's C functions in it.
import { MpyError } from "./error.js";

const STATUSES = [
  "ok", "memory", "invalid", "raised", "syntax", "damaged", "incompatible", "verify", "io",
  "notFound", "range", "type", "handle", "steps", "interrupted", "exit", "cannotWait",
];
export const OK = 0;
export const ERR_IO = STATUSES.indexOf("io");
export const statusCode = (error) => STATUSES.indexOf(error.status);

/** Stands for an output parameter among the arguments of Runtime.call(). */
export const OUT = Symbol("output");

const SLOT = 8; // The size of an output, and the alignment of everything.
const WASI_NOT_SUPPORTED = 52;
const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export const decodeText = (bytes) => decoder.decode(bytes);

/** The bytes of a buffer or of a view of one, or the UTF-8 of a string. */
export function toBytes(data) {
  if (typeof data === "string") return encoder.encode(data);
  if (ArrayBuffer.isView(data))
    return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (data instanceof ArrayBuffer) return new Uint8Array(data);
  throw new TypeError("expected a string or bytes");
}

/** Fills in the defaults, and refuses a misspelt option, which would otherwise lift a limit. */
export function withDefaults(options, defaults) {
  const given = Object.entries(options ?? {}).filter(([, value]) => value !== undefined);
  const unknown = given.find(([name]) => !Object.hasOwn(defaults, name));
  if (unknown) throw new TypeError(`there is no option ${unknown[0]}`);
  return { ...defaults, ...Object.fromEntries(given) };
}

export function checkInteger(name, value, least = 0, most = 2 ** 32 - 1) {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw new RangeError(`${name} must be an integer from ${least} to ${most}`);
}

export function checkString(name, value) {
  if (typeof value === "string") return value;
  throw new TypeError(`${name} must be a string`);
}

/** The number that C has for one of `choices`. */
export function choose(name, value, choices) {
  if (choices.includes(value)) return choices.indexOf(value);
  throw new RangeError(`${name} must be one of ${choices.join(", ")}`);
}

export const DIALECTS = ["micropython", "python"];

async function compileFrom(source) {
  if (source instanceof WebAssembly.Module) return source;
  if (!(source instanceof URL) && typeof source !== "string") return WebAssembly.compile(source);
  const files = "node:fs/promises"; // In a variable, so that bundlers leave it alone.
  if (String(source).startsWith("file:")) {
    const { readFile } = await import(/* webpackIgnore: true */ /* @vite-ignore */ files);
    return WebAssembly.compile(await readFile(new URL(source)));
  }
  const response = await fetch(source);
  if (!response.ok) throw new Error(`cannot load ${source}: status ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

const compiled = new Map();

/** Compiles a module from bytes, or from a URL, which it does only once. */
export function loadWasm(source) {
  if (!(source instanceof URL) && typeof source !== "string") return compileFrom(source);
  const url = String(source);
  if (!compiled.has(url)) {
    compiled.set(url, compileFrom(source));
    compiled.get(url).catch(() => compiled.delete(url));
  }
  return compiled.get(url);
}

export class Runtime {
  #exports;
  #bytes = new Uint8Array();
  #view;
  #channels = [];
  #crash;

  /** `host` has the functions that bridge/ imports. None of them may throw. */
  async start(module, host) {
    const write = (channel, address, size) => this.#channels[channel](this.bytesAt(address, size));
    const provided = { host: { write, ...host }, wasi_snapshot_preview1: this.#system() };
    const imports = {};
    for (const { module: group, name } of WebAssembly.Module.imports(module)) {
      // The C library also links the calls behind grants that this package never gives.
      const refuse = () => (group === "env" ? -WASI_NOT_SUPPORTED : WASI_NOT_SUPPORTED);
      (imports[group] ??= {})[name] = provided[group]?.[name] ?? refuse;
    }
    this.#exports = (await WebAssembly.instantiate(module, imports)).exports;
    this.exports._initialize();
  }

  /** The collector times itself, and the C library starts with an empty environment. */
  #system() {
    return {
      clock_time_get: (_clock, _precision, time) => {
        this.view.setBigUint64(time, BigInt(Math.round(performance.now() * 1e6)), true);
        return 0;
      },
      random_get: (address, size) => (crypto.getRandomValues(this.bytesAt(address, size)), 0),
      environ_sizes_get: (count, size) => {
        for (const address of [count, size]) this.view.setUint32(address, 0, true);
        return 0;
      },
      environ_get: () => 0,
    };
  }

  get exports() {
    if (this.#crash) throw new Error("this instance has crashed", { cause: this.#crash });
    return this.#exports;
  }

  get hasCrashed() {
    return this.#crash !== undefined;
  }

  /** Growing the memory empties the views of it. */
  #refresh() {
    if (this.#bytes.length !== 0) return;
    this.#bytes = new Uint8Array(this.#exports.memory.buffer);
    this.#view = new DataView(this.#bytes.buffer);
  }

  get view() {
    this.#refresh();
    return this.#view;
  }

  /** Valid only until the next call into the module. */
  bytesAt(address, size) {
    this.#refresh();
    return this.#bytes.subarray(address, address + size);
  }

  stringAt(address) {
    this.#refresh();
    return decodeText(this.#bytes.subarray(address, this.#bytes.indexOf(0, address)));
  }

  allocate(size) {
    const address = size < 2 ** 31 ? this.exports.malloc(size) : 0;
    if (address === 0) throw new MpyError("MemoryError", "out of memory", { status: "memory" });
    return address;
  }

  /** Returns the user data with which the bridge's writer passes bytes to `receive`. */
  openChannel(receive) {
    return this.#channels.push(receive) - 1;
  }

  /** Calls a function whose last parameters are an mpy_write_fn, its user data and the error. */
  collect(name, ...parameters) {
    const pieces = [];
    const channel = this.openChannel((bytes) => (pieces.push(bytes.slice()), OK));
    try {
      this.call(name, ...parameters, this.exports.writer(), channel);
    } finally {
      this.#channels.pop();
    }
    const whole = new Uint8Array(pieces.reduce((size, piece) => size + piece.length, 0));
    pieces.reduce((offset, piece) => (whole.set(piece, offset), offset + piece.length), 0);
    return whole;
  }

  /**
   * Calls a function whose last parameter is the error, and throws that. A string is passed as a C
   * string, and a typed array as its address and length. Returns a BigInt for each OUT.
   */
  call(name, ...parameters) {
    const pieces = [...parameters, OUT].map(contentsOf);
    const room = (piece) => (piece ? Math.ceil((piece.byteLength + 1) / SLOT) * SLOT : 0);
    const block = this.allocate(pieces.reduce((size, piece) => size + room(piece), 0));
    const [passed, outputs] = [[], []];
    let address = block;
    [...parameters, OUT].forEach((parameter, index) => {
      passed.push(pieces[index] ? address : parameter);
      if (ArrayBuffer.isView(parameter)) passed.push(parameter.length);
      if (parameter === OUT) outputs.push(address);
      if (pieces[index]) this.bytesAt(address, pieces[index].length).set(pieces[index]);
      address += room(pieces[index]);
    });
    const status = this.#enter(name, passed);
    const values = outputs.map((output) => this.view.getBigUint64(output, true));
    this.exports.free(block);
    const error = Number(values.pop());
    if (status !== OK) throw this.#takeError(status, error);
    return values;
  }

  /** An exception of the engine's, such as its own stack overflow, leaves C in no known state. */
  #enter(name, parameters) {
    const entry = this.exports[name];
    try {
      return entry(...parameters);
    } catch (error) {
      this.#crash ??= error;
      throw error;
    }
  }

  #takeError(status, error) {
    const number = (field, index) => this.exports[`mpy_error_${field}`](error, index);
    const text = (field, index) => this.stringAt(number(field, index));
    const frames = Array.from({ length: number("frame_count") }, (_, index) => ({
      file: text("frame_file", index),
      function: text("frame_function", index),
      line: number("frame_line", index),
    }));
    const taken = new MpyError(text("kind"), text("message"), {
      status: STATUSES[status],
      report: text("report"),
      file: text("file"),
      line: number("line"),
      column: number("column"),
      endColumn: number("end_column"),
      exitCode: number("exit_code"),
      frames,
    });
    this.exports.mpy_error_free(error);
    return taken;
  }

  /** Gives `use` the mpy_module that a call makes, and frees it. */
  withModule(name, parameters, use) {
    const module = Number(this.call(name, ...parameters, OUT)[0]);
    try {
      return use(module);
    } finally {
      this.exports.mpy_module_free(module);
    }
  }

  withFile(mpy, use) {
    return this.withModule("mpy_module_read", [toBytes(mpy), 0], use);
  }
}

const EMPTY_SLOT = new Uint8Array(SLOT);

/** What a parameter needs in the module's memory, if anything. */
function contentsOf(parameter) {
  if (parameter === OUT) return EMPTY_SLOT;
  if (ArrayBuffer.isView(parameter)) return toBytes(parameter);
  if (typeof parameter !== "string") return undefined;
  if (parameter.includes("\0")) throw new TypeError("a name or path cannot contain NUL");
  return encoder.encode(`${parameter}\0`);
}
