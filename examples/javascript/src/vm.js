// The package's second entry point: the virtual machine. vm.d.ts is its manual.
import { Machine } from "./machine.js";
import {
  checkInteger,
  checkString,
  choose,
  DIALECTS,
  loadWasm,
  toBytes,
  withDefaults,
} from "./runtime.js";
import { byLines } from "./services.js";

export { MpyError } from "./error.js";
export { blocking } from "./functions.js";
export { PyObject } from "./machine.js";

const [SOURCE_FILE, SOURCE_EXPRESSION, SOURCE_ASYNC_FILE] = [0, 1, 3];
const MEBIBYTE = 1 << 20;
const LARGEST_SIZE = 2 ** 31 - 1; // The most memory that the module can have.

class VM {
  #machine;
  #consoles;

  constructor(machine, consoles) {
    this.#machine = machine;
    this.#consoles = consoles;
  }

  /** The function that runs source, or the bytes of a .mpy file. */
  #compile(program, path, kind) {
    const machine = this.#machine;
    if (typeof program === "string") {
      return machine.make("mpy_vm_compile", toBytes(program), checkString("path", path), kind);
    }
    return machine.runtime.withFile(program, (module) => machine.make("mpy_vm_load", module));
  }

  #global(name) {
    return this.#machine.make("mpy_vm_get_global", checkString("a name", name));
  }

  #flush() {
    for (const write of this.#consoles) write("");
  }

  #apply(findCallable, values = []) {
    try {
      return this.#machine.enter(() => this.#machine.apply(findCallable(), values));
    } finally {
      this.#flush();
    }
  }

  #applyAsync(findCallable, values, signal) {
    return this.#machine.tasks.run(findCallable, values, signal).finally(() => this.#flush());
  }

  run(program, options) {
    const { path } = withDefaults(options, { path: "<string>" });
    this.#apply(() => this.#compile(program, path, SOURCE_FILE));
  }

  async runAsync(program, options) {
    const { path, signal } = withDefaults(options, { path: "<string>", signal: undefined });
    await this.#applyAsync(() => this.#compile(program, path, SOURCE_ASYNC_FILE), [], signal);
  }

  eval(expression) {
    checkString("an expression", expression);
    return this.#apply(() => this.#compile(expression, "<string>", SOURCE_EXPRESSION));
  }

  async evalAsync(expression, options) {
    checkString("an expression", expression);
    const { signal } = withDefaults(options, { signal: undefined });
    const compile = () => this.#compile(expression, "<string>", SOURCE_EXPRESSION);
    return this.#applyAsync(compile, [], signal);
  }

  call(name, ...values) {
    return this.#apply(() => this.#global(name), values);
  }

  callAsync(name, ...values) {
    return this.#applyAsync(() => this.#global(name), values);
  }

  get(name) {
    return this.#machine.enter(() => this.#machine.toHost(this.#global(name)));
  }

  set(name, value) {
    const machine = this.#machine;
    checkString("a name", name);
    machine.enter(() => machine.call("mpy_vm_set_global", name, machine.toPython(value, name)));
  }

  defineModule(name, members) {
    const machine = this.#machine;
    machine.enter(() => {
      const values = Object.entries(members).map(([key, to]) => [key, machine.toPython(to, key)]);
      const module = machine.make("mpy_vm_define_module", checkString("a name", name));
      for (const [key, value] of values) machine.call("mpy_value_set_attr", module, key, value);
    });
  }

  #do(name, ...parameters) {
    this.#machine.enter(() => this.#machine.call(name, ...parameters), Infinity);
  }

  addFile(path, contents) {
    this.#do("mpy_vm_add_file", checkString("path", path), toBytes(contents));
  }

  addPath(directory) {
    this.#do("mpy_vm_add_path", checkString("directory", directory));
  }

  mountMemory(at, quota) {
    this.#do("mpy_vm_mount_memory", checkString("at", at), checkInteger("quota", quota));
  }

  /** The VM borrows the copy for as long as the instance lasts. */
  mountImage(at, image) {
    const [bytes, machine] = [toBytes(image), this.#machine];
    checkString("at", at);
    machine.enter(() => {
      const address = machine.runtime.allocate(bytes.length);
      machine.runtime.bytesAt(address, bytes.length).set(bytes);
      try {
        machine.call("mpy_vm_mount_image", at, address, bytes.length);
      } catch (error) {
        machine.runtime.exports.free(address);
        throw error;
      }
    }, Infinity);
  }

  get heapUsed() {
    return this.#machine.ask("mpy_vm_heap_used");
  }

  get stepsUsed() {
    return this.#machine.stepsUsed;
  }

  close() {
    this.#machine.close();
  }
}

function checked(options) {
  for (const name of ["stdout", "stderr"]) {
    if (typeof options[name] !== "function") throw new TypeError(`${name} must be a function`);
  }
  for (const name of ["heapLimit", "copyLimit"]) checkInteger(name, options[name], 1, LARGEST_SIZE);
  if (options.stepLimit !== Infinity) {
    checkInteger("stepLimit", options.stepLimit, 1, Number.MAX_SAFE_INTEGER);
  }
  return { ...options, dialect: choose("dialect", options.dialect, DIALECTS) };
}

export async function createVM(given) {
  const consoles = [byLines((line) => console.log(line)), byLines((line) => console.error(line))];
  const options = withDefaults(given, {
    heapLimit: 256 * MEBIBYTE,
    stepLimit: Infinity,
    copyLimit: 64 * MEBIBYTE,
    dialect: "micropython",
    stdin: "",
    stdout: consoles[0],
    stderr: consoles[1],
    clock: false,
    entropy: false,
    gcStress: false,
    wasm: new URL("../vm.wasm", import.meta.url),
  });
  const [machine, settings] = [new Machine(), checked(options)];
  await machine.start(await loadWasm(options.wasm), settings);
  return new VM(machine, consoles);
}
